"""A file read as offers, each row giving a record or a rejection."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from typing import IO, NamedTuple

from django.utils.translation import gettext as _

from offers.reading.cells import plain_id, plain_text, rome_codes
from offers.reading.mapping import column_list, resolve
from offers.reading.names import score_names
from offers.records import OFFER_FIELDS, OfferText
from romulus.errors import UserError
from romulus.tables import Expectation, Row, read_table

FIELD_CHARACTERS = 200_000
TITLE_CHARACTERS = 2_000
ID_CHARACTERS = 255
_LETTER = re.compile(r"[^\W\d_]")


class OfferRecord(NamedTuple):
    row: Row
    id: str  # the file's own, or else a hash of the text
    text: OfferText
    codes: tuple[str, ...]  # as written, not yet checked against an edition
    posted_on: date | None = None


class Rejection(NamedTuple):
    row: Row
    id: str  # the file's own, if it has one
    reason: str


class OfferFile:
    """Iterate once, while the file is open. `chosen` overrides the recognition of columns, field by field."""

    def __init__(self, file: IO[bytes], chosen: Mapping[str, Sequence[str]] | None = None) -> None:
        named = {name for names in (chosen or {}).values() for name in names}

        def score(names: Collection[str]) -> int:
            return score_names(names) + 20 * len(named.intersection(names))

        self.table = read_table(file, Expectation(score, json_ld_type="JobPosting"))
        if not any(any(row.cells.values()) for row in self.table.sample):
            raise UserError(next((row.problem for row in self.table.sample), "") or _("The file holds no offer."))
        self.header = tuple(self.table.columns)
        self.choose(chosen or {})

    def choose(self, chosen: Mapping[str, Sequence[str]]) -> None:
        self.mapping = resolve(chosen, self.table.columns, self.table.sample)
        self._chosen, self._mapped_columns = chosen, len(self.table.columns)

    @property
    def is_recognised(self) -> bool:
        return bool(self.mapping["title"] or self.mapping["description"])

    def check_recognised(self) -> None:
        if not self.is_recognised:
            message = _(
                "Cannot tell which column holds the title or the description: name it, as in --map title=COLUMN. "
                "The columns are: %(columns)s."
            )
            raise UserError(message % {"columns": column_list(self.table.columns)})

    def check_has_codes(self) -> None:
        if not self.mapping["codes"]:
            message = _(
                "Cannot tell which column holds the ROME codes: name it, as in --map codes=COLUMN. "
                "The columns are: %(columns)s."
            )
            raise UserError(message % {"columns": column_list(self.table.columns)})

    def __iter__(self) -> Iterator[OfferRecord | Rejection]:
        self.check_recognised()
        return map(self.read, self.table)

    def read(self, row: Row) -> OfferRecord | Rejection:
        if len(self.table.columns) > self._mapped_columns:
            self.choose(self._chosen)
        cells = {field: [row.cells.get(name, "") for name in names] for field, names in self.mapping.items()}
        identifier = "-".join(filter(None, map(plain_id, cells["id"])))
        if len(identifier) > ID_CHARACTERS:
            return Rejection(row, "", _("Its id is longer than %(limit)d characters.") % {"limit": ID_CHARACTERS})
        if row.problem:
            return Rejection(row, identifier, row.problem)
        try:
            text = clean_text({field: cells[field] for field in OFFER_FIELDS})
        except UserError as error:
            return Rejection(row, identifier, str(error))
        if not _LETTER.search(text.title) and not _LETTER.search(text.description):
            return Rejection(row, identifier, _("It has neither a title nor a description."))
        codes = tuple(dict.fromkeys(code for cell in cells["codes"] for code in rome_codes(cell)))
        return OfferRecord(row, identifier or text.digest(), text, codes)


def clean_text(cells: Mapping[str, Sequence[str]]) -> OfferText:
    """Join each field's cells as plain text. Raises UserError for a field past its limit."""
    fields = {}
    for field, parts in cells.items():
        limit = TITLE_CHARACTERS if field == "title" else FIELD_CHARACTERS
        if sum(map(len, parts)) > limit:
            raise UserError(_("Its %(field)s is longer than %(limit)d characters.") % {"field": field, "limit": limit})
        fields[field] = "\n\n".join(dict.fromkeys(plain for part in parts if part and (plain := plain_text(part))))
    return OfferText(**fields)._replace(title=" ".join(fields.get("title", "").split()))
