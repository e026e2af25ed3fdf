"""What every format is read into."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import limits

SAMPLE_ROWS = 100


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it; the line in JSON Lines; else the record's position, from 1
    cells: dict[str, str]  # nested names are joined by dots, and repeated values by line breaks
    problem: str = ""  # why the cells cannot be trusted


class Expectation(NamedTuple):
    """What the caller is looking for, which tells the header from a title, and the records from their wrapping."""

    score: Callable[[Collection[str]], int] = lambda names: 0  # higher for likelier column names, 0 for unknown ones
    json_ld_type: str = ""


class Table:
    """Rows that can be iterated once. In JSON and XML, `columns` grows as later rows bring new names."""

    def __init__(self, rows: Iterable[Row], columns: Iterable[str] = (), notes: Iterable[str] = ()) -> None:
        self.columns = list(columns)
        self.notes = list(notes)
        self._rest = self._counted(rows)
        self.sample = list(islice(self._rest, SAMPLE_ROWS))

    def __iter__(self) -> Iterator[Row]:
        return chain(self.sample, self._rest)

    def _counted(self, rows: Iterable[Row]) -> Iterator[Row]:
        known = set(self.columns)
        for count, row in enumerate(rows, 1):
            if count > limits.ROWS:
                raise UserError(_("The file has more than %(limit)d rows: split it.") % {"limit": limits.ROWS})
            if not known.issuperset(row.cells):
                self.columns += [name for name in row.cells if name not in known]
                known.update(row.cells)
                limits.check_columns(len(known))
            yield row
