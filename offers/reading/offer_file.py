"""A file read as offers, each row giving a record or a rejection."""

import re
from argparse import ArgumentParser
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from typing import IO, NamedTuple

from offers.reading.cells import plain_id, plain_text, rome_codes
from offers.reading.dates import Dates
from offers.reading.mapping import FIELDS, ROME_CODE, resolve
from offers.reading.names import SURE_SCORE, Strength, meaning, score_names
from offers.reading.titles import starts_the_titles
from offers.records import OFFER_FIELDS, OfferText
from romulus.errors import UserError
from romulus.errors import gettext as _
from romulus.tables import Expectation, Row, Table, read_table
from romulus.tables.columns import ColumnMap, add_column_arguments, column_list, filled_values, score_chosen
from romulus.tables.reading import FORMATS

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
    """Iterate once, while the file is open. `chosen` overrides the recognition of columns, field by field.

    `header_row` is a row's number, or 0 for none, and `date_order` is "dmy" or "mdy". By default both are recognised.
    `empty` is what to say of a file with no row.
    """

    def __init__(
        self,
        file: IO[bytes] | Table,
        chosen: Mapping[str, Sequence[str]] | None = None,
        *,
        header_row: int | None = None,
        date_order: str = "",
        empty: str = "",
    ) -> None:
        def score(names: Collection[str]) -> int:
            return score_names(names) + score_chosen(chosen or {}, names)

        expected = Expectation(score, "JobPosting", SURE_SCORE, starts_the_titles, header_row)
        self.table = file if isinstance(file, Table) else read_table(file, expected)
        if self.table is not file and not any(any(row.cells.values()) for row in self.table.sample if not row.problem):
            problem = next((row.problem for row in self.table.sample), "")
            raise UserError(problem or empty or _("The file holds no offer."))
        self.header = self.table.header
        self.dates = Dates(date_order)
        self.mapping: ColumnMap = {}
        self.choose(chosen or {})

    def choose(self, chosen: Mapping[str, Sequence[str]]) -> None:
        earlier, self.mapping = self.mapping, resolve(chosen, self.table.columns, self.table.sample)
        self._chosen, self._mapped_columns = chosen, len(self.table.columns)
        # Feeds give the full text of some items only.
        fuller = any(meaning(name) == ("description", Strength.FULLER) for name in self.mapping["description"])
        unread = [name for name in self.header if not any(name in names for names in self.mapping.values())]
        self._teasers = [name for name in unread if fuller and meaning(name) == ("description", Strength.SURE)]
        if self.mapping["date"] != earlier.get("date"):
            self.dates = Dates(self.dates.given)
            self.dates.study(map(self._date, self.table.sample))

    @property
    def notes(self) -> list[str]:
        """What the user should know of how the texts were read. `dates` has notes of its own."""
        if not self.is_recognised or any(filled_values(self.table.sample, name) for name in self.mapping["title"]):
            return list(self.table.notes)
        warning = _("No column of job titles was found. Without titles, far fewer offers get the right category.")
        return [warning, *self.table.notes]

    @property
    def has_header(self) -> bool:
        return not self.table.grid or self.table.grid.header_row > 0

    def scan(self) -> int:
        """Go through the rows to count them, and to learn what only later ones show: columns, the order of dates."""
        count = 0
        for row in self.table:
            count += 1
            self._follow_columns()
            if cell := self._date(row):
                self.dates.study([cell])
                self.dates.read(cell)
        return count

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
        self._follow_columns()
        cells = {field: [row.cells.get(name, "") for name in names] for field, names in self.mapping.items()}
        if self._teasers and not any(cells["description"]):
            cells["description"] = [row.cells.get(self._teasers[0], "")]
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
        codes = tuple(dict.fromkeys(code for name in self.mapping["codes"] for code in _codes(row, name)))
        return OfferRecord(row, identifier or text.digest(), text, codes, self.dates.read(self._date(row)))

    def _follow_columns(self) -> None:
        if len(self.table.columns) > self._mapped_columns:
            self.choose(self._chosen)

    def _date(self, row: Row) -> str:
        return next(filter(None, (row.cells.get(name, "").strip() for name in self.mapping["date"])), "")


def add_file_arguments(parser: ArgumentParser) -> None:
    """For every command that reads a file of offers."""
    parser.add_argument("file", metavar="FILE", help=f"{FORMATS}; - for standard input")
    add_column_arguments(parser, FIELDS)


def _codes(row: Row, column: str) -> list[str]:
    codes = rome_codes(row.cells.get(column, ""))
    # schema.org lists the codes of several classifications together.
    return list(filter(ROME_CODE.fullmatch, codes)) if "occupational" in column.lower() else codes


def clean_text(cells: Mapping[str, Sequence[str]]) -> OfferText:
    """Join each field's cells as plain text. Raises UserError for a field past its limit."""
    fields = {}
    for field, parts in cells.items():
        limit = TITLE_CHARACTERS if field == "title" else FIELD_CHARACTERS
        if sum(map(len, parts)) > limit:
            raise UserError(_("Its %(field)s is longer than %(limit)d characters.") % {"field": field, "limit": limit})
        fields[field] = "\n\n".join(dict.fromkeys(plain for part in parts if part and (plain := plain_text(part))))
    return OfferText(**fields)._replace(title=" ".join(fields.get("title", "").split()))
