"""Texts and rows of cells, each stored once however many offers and files hold it, and the tables that find them."""

import hashlib
import io
import json
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping

from django.db import models

from offers.models.bulk import Among, insert_rows
from offers.records import OfferText
from romulus.tables.rows import Cell

# The first byte of packed cells.
ALONE, AGAINST_TEXT = b"\x01", b"\x02"


def pack_cells(cells: Mapping[str, str], text: OfferText | None = None) -> bytes:
    """With the text as zlib's dictionary, the cells that it was read from cost little more than their markup."""
    typed = {name: cell.to_json() for name, cell in cells.items() if isinstance(cell, Cell)}
    if not text:
        return ALONE + zlib.compress(_joined([json.dumps({**cells, **typed}, ensure_ascii=False)]), 1)
    # A line of JSON gives each plain cell's length, and they follow as they are: escaping them would double the time.
    layout = json.dumps({name: len(cell) for name, cell in cells.items()} | typed)
    plain = (cell for name, cell in cells.items() if name not in typed)
    packer = zlib.compressobj(1, zdict=_joined(text))
    return AGAINST_TEXT + packer.compress(_joined([layout, "\n", *plain])) + packer.flush()


def unpack_cells(packed: bytes | memoryview, text: OfferText | None = None) -> dict[str, str]:
    if bytes(packed[:1]) == ALONE:
        cells = json.loads(zlib.decompress(packed[1:]))
    else:
        layout, _, rest = zlib.decompressobj(zdict=_joined(text or ())).decompress(packed[1:]).partition(b"\n")
        plain = io.StringIO(rest.decode(errors="surrogatepass"))
        cells = {name: plain.read(cell) if isinstance(cell, int) else cell for name, cell in json.loads(layout).items()}
    return {name: Cell.from_json(cell) if isinstance(cell, list) else cell for name, cell in cells.items()}


def _joined(parts: Iterable[str]) -> bytes:
    return "".join(parts).encode(errors="surrogatepass")


class StoredText(models.Model):
    """Never changed. It goes with the last offer or row that holds it."""

    digest = models.UUIDField(unique=True)  # `OfferText.digest`, in 16 bytes
    title = models.TextField(blank=True)
    description = models.TextField(blank=True)
    profile = models.TextField(blank=True)
    company_description = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.title

    @property
    def text(self) -> OfferText:
        return OfferText(self.title, self.description, self.profile, self.company_description)


class RowContent(models.Model):
    """The cells of a row, and the text that was read from them. Never changed."""

    digest = models.UUIDField(unique=True)
    body = models.ForeignKey(StoredText, models.PROTECT, null=True, related_name="contents")  # None: rejected
    packed_cells = models.BinaryField()

    def __str__(self) -> str:
        return self.digest.hex

    @property
    def cells(self) -> dict[str, str]:
        return unpack_cells(self.packed_cells, self.body.text if self.body else None)


def store_once(
    model: type[StoredText | RowContent], digests: Collection[str], build: Callable[[str], dict]
) -> dict[str, int]:
    """The id that goes with each digest, under `lock_texts`. `build` gives the fields of those that are new."""
    stored = model.objects.filter(Among("digest", digests)).values_list("digest", "pk")
    ids = {digest.hex: pk for digest, pk in stored}
    # In one order, so that two imports of the same texts wait for each other instead of deadlocking.
    new = sorted(set(digests) - ids.keys())
    return ids | dict(zip(new, insert_rows(model, [build(digest) | {"digest": digest} for digest in new]), strict=True))


def content_digest(body_id: int | None, packed_cells: bytes) -> str:
    return hashlib.blake2b(f"{body_id} ".encode() + packed_cells, digest_size=16).hexdigest()


class TitleWords(models.Model):
    """An offer's title, folded for searching. On PostgreSQL, a migration adds a full-text index."""

    offer = models.OneToOneField("offers.Offer", models.CASCADE, primary_key=True, related_name="title_words")
    words = models.TextField()  # each after a space

    def __str__(self) -> str:
        return self.words


class GroupFingerprint(models.Model):
    """The fingerprint of the first offer in a group of reposts."""

    group = models.BigIntegerField(primary_key=True)
    key_0 = models.BigIntegerField(db_index=True)
    key_1 = models.BigIntegerField(db_index=True)
    key_2 = models.BigIntegerField(db_index=True)
    signature = models.BinaryField()

    def __str__(self) -> str:
        return f"fingerprint of group {self.group}"
