"""Stores a tree of records as a zip of JSON and NumPy arrays. Nothing is pickled, and only listed types load."""

import io
import json
import zipfile
import zlib
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from correctness.estimators import Estimator, load_estimator
from ranking.vectors import TfIdf, Vocabulary

# The stored form is the records' class and field names: renaming one calls for a new number.
# Format 2 added the text model and the lexicon, in fields that have defaults, so format 1 reads the same way.
FORMAT = 2
MANIFEST = "manifest.json"
FORMER_NAMES = {"Catalogue": "CategoryIndex"}


class UnreadableModel(ValueError):
    """The bytes are damaged, or were written in another format."""


def pack(root: object) -> bytes:
    arrays: list[np.ndarray] = []
    seen: dict[int, int] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return {"array": len(arrays) - 1}
        if isinstance(value, csr_array):
            return {"sparse": encode((value.data, value.indices, value.indptr)), "shape": list(map(int, value.shape))}
        if isinstance(value, Vocabulary):
            return {"vocabulary": value.terms}
        if isinstance(value, TfIdf):
            return {"tf-idf": encode((value.vocabulary, value.idf))}
        if isinstance(value, Estimator):
            return {"estimator": value.to_json()}
        if is_dataclass(value):
            if id(value) in seen:
                return {"same": seen[id(value)]}
            members = {field.name: encode(getattr(value, field.name)) for field in fields(value)}
            seen[id(value)] = len(seen)
            return {"record": type(value).__name__, "fields": members}
        return [encode(item) for item in value] if isinstance(value, tuple) else value

    manifest = json.dumps({"format": FORMAT, "root": encode(root)}, ensure_ascii=False)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # A bare ZipInfo has a fixed date, so equal models give equal bytes.
        archive.writestr(zipfile.ZipInfo(MANIFEST), manifest, zipfile.ZIP_DEFLATED, 3)
        for number, array in enumerate(arrays):
            np.save(content := io.BytesIO(), array, allow_pickle=False)
            # Unsigned arrays are hashes and packed vectors, which would take long to compress and not shrink.
            method = zipfile.ZIP_STORED if array.dtype.kind == "u" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(f"{number}.npy"), content.getvalue(), method, 3)
    return buffer.getvalue()


def unpack(raw: bytes, types: tuple[type, ...]) -> Any:
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] not in range(1, FORMAT + 1):
                raise UnreadableModel(f"This model is in format {manifest['format']}; this Romulus stops at {FORMAT}.")
            return _Reader(archive, types).decode(manifest["root"])
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise UnreadableModel("This is not a stored model, or it is damaged.") from error


class _Reader:
    def __init__(self, archive: zipfile.ZipFile, types: tuple[type, ...]) -> None:
        self.archive = archive
        self.types = {kind.__name__: kind for kind in types}
        self.records: list[object] = []

    def decode(self, node: Any) -> Any:
        match node:
            case str():
                return node
            case list():
                return tuple(map(self.decode, node))
            case {"array": number}:
                return np.load(io.BytesIO(self.archive.read(f"{number}.npy")), allow_pickle=False)
            case {"sparse": parts, "shape": shape}:
                return csr_array(self.decode(parts), shape=tuple(shape))
            case {"vocabulary": terms}:
                return Vocabulary(terms)
            case {"tf-idf": parts}:
                return TfIdf(*self.decode(parts))
            case {"estimator": stored}:
                return load_estimator(stored)
            case {"same": number}:
                return self.records[number]
            case {"record": kind, "fields": members}:
                values = {name: self.decode(item) for name, item in members.items()}
                self.records.append(self.types[FORMER_NAMES.get(kind, kind)](**values))
                return self.records[-1]
        return node
