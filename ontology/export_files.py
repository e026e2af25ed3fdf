"""The CSV tables of a France Travail export, from a zip or a folder."""

import csv
import io
import re
import zipfile
import zlib
from pathlib import Path

import charset_normalizer

from romulus.errors import UserError

MAX_TABLE_BYTES = 100 * 2**20  # the largest table of v461 is 3.5 MB
TABLE_NAME = re.compile(r"unix_(?P<table>.+)_(?P<version>v\d+)_utf8\.csv", re.IGNORECASE)
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


class ExportFiles:
    def __init__(self, path: Path) -> None:
        self.path = path
        if path.is_dir():
            names = [str(file.relative_to(path)) for pattern in ("*", "*/*") for file in path.glob(pattern)]
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                names = archive.namelist()
        else:
            raise UserError(f"{path} is not a zip or a folder." if path.exists() else f"{path} does not exist.")
        found = {name: match for name in names if (match := TABLE_NAME.fullmatch(Path(name).name))}
        versions = sorted({match["version"].lower() for match in found.values()})
        if not versions:
            raise UserError(f"{path} is not a ROME CSV export: it has no file like unix_cr_gd_dp_v461_utf8.csv.")
        if len(versions) > 1:
            raise UserError(f"{path} mixes several ROME exports ({', '.join(versions)}): name one of them.")
        self.version = versions[0]
        self._tables = {match["table"].lower(): name for name, match in found.items()}
        self._notice = next((name for name in names if Path(name).name.lower() == "version.txt"), None)

    def has(self, table: str) -> bool:
        return table in self._tables

    def rows(self, table: str, *columns: str) -> list[tuple[str, ...]]:
        if not self.has(table):
            raise UserError(f"The ROME export lacks unix_{table}_{self.version}_utf8.csv.")
        name = self._tables[table]
        reader = csv.DictReader(io.StringIO(self._text(name), newline=""), restval="")
        try:
            if missing := [column for column in columns if column not in (reader.fieldnames or ())]:
                raise UserError(f"{name} has no column {missing[0]}: load the export as France Travail publishes it.")
            rows = [tuple(" ".join(row[column].replace("''", "'").split()) for column in columns) for row in reader]
        except csv.Error as error:
            raise UserError(f"{name} is damaged: {error}.") from error
        return [row for row in rows if any(row)]

    def published(self) -> str:
        return " ".join(self._text(self._notice).split())[:200] if self._notice else ""

    def _text(self, name: str) -> str:
        text = charset_normalizer.from_bytes(self._bytes(name), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if text is None:
            raise UserError(f"{name} is not a text file.")
        return CONTROL_CHARACTERS.sub(" ", str(text))

    def _bytes(self, name: str) -> bytes:
        member = self.path / name if self.path.is_dir() else zipfile.Path(self.path, name)
        try:
            with member.open("rb") as stream:
                raw = stream.read(MAX_TABLE_BYTES + 1)
        except (zipfile.BadZipFile, zlib.error) as error:
            raise UserError(f"{name} is damaged: {error}.") from error
        if len(raw) > MAX_TABLE_BYTES:
            raise UserError(f"{name} is over the limit of {MAX_TABLE_BYTES >> 20} MB for a ROME table.")
        return raw
