"""What every format is read into."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain, islice
from typing import Any, NamedTuple, Self

from romulus.tables import limits

SAMPLE_ROWS = 100
_REVIVERS: dict[str, Callable[[Any], Any]] = {
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda seconds: timedelta(seconds=seconds),
}


class Cell(str):
    """The text of a cell that is more than text, with what it takes to write it back as it was."""

    value: Any  # a number, a boolean, a date, a time or a duration; for a link, its text
    number_format: str | int  # a spreadsheet's code, or the number of a built-in one
    link: str

    @classmethod
    def of(cls, text: str, value: Any, number_format: str | int = "", link: str = "") -> Self:
        cell = cls(text)
        cell.value, cell.number_format, cell.link = value, number_format, link
        return cell

    @property
    def is_padded(self) -> bool:
        """Such as 01001: outside a spreadsheet, only its text can say so."""
        return type(self.value) is int and self != str(self.value) and not self.endswith("%")

    def to_json(self) -> list[Any]:
        kind, value = type(self.value).__name__, self.value
        if isinstance(value, timedelta):
            value = value.total_seconds()
        elif isinstance(value, date | time):
            kind, value = "datetime" if isinstance(value, datetime) else kind, value.isoformat()
        elif not isinstance(value, int | float):
            value = float(value) if isinstance(value, Decimal) else str(self)
        return [str(self), kind, value, self.number_format, self.link]

    @classmethod
    def from_json(cls, stored: list[Any]) -> Self:
        text, kind, value, number_format, link = stored
        return cls.of(text, _REVIVERS[kind](value) if kind in _REVIVERS else value, number_format, link)


def typed_value(value: Any) -> Any:
    """What to write in a format that has types, but no number formats."""
    if isinstance(value, Cell):
        return str(value) if value.is_padded else value.value
    return value


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it; the line in JSON Lines; else the record's position, from 1
    cells: dict[str, str]  # nested names are joined by dots, and repeated values by line breaks
    problem: str = ""  # why the cells cannot be trusted
    record: dict[str, Any] | None = None  # from JSON or Parquet, before it was flattened


class Expectation(NamedTuple):
    """What the caller is looking for, which tells the header from a title, and the records from their wrapping."""

    score: Callable[[Collection[str]], int] = lambda names: 0  # higher for likelier column names, 0 for unknown ones
    json_ld_type: str = ""
    sure_score: int = 1  # a lower one may be a row of data that happens to hold a telling word
    # Whether a line holds the same kind of values as the lines below it. Only asked when names leave a doubt.
    is_data: Callable[[Sequence[str], Sequence[Sequence[str]]], bool] = lambda cells, below: False
    header_row: int | None = None  # the user's word on it: a row's number, or 0 for none
    nested: bool = False  # records may hold others of their kind: give the outermost, each with its `record`


class Grid(NamedTuple):
    """How a CSV file or a sheet was laid out."""

    header_row: int  # 0: it has none
    skipped: list[tuple[int, str]]  # the number and the text of each row above the table
    separator: str = ""


class Table:
    """Rows that can be iterated once. `columns` grows as later rows bring new names, and `notes` may too."""

    grid: Grid | None = None

    def __init__(self, rows: Iterable[Row], columns: Iterable[str] = (), notes: Iterable[str] = ()) -> None:
        self.columns = list(columns)
        self.notes = notes if isinstance(notes, list) else list(notes)  # the reader may add to its own list
        named = tuple(self.columns)
        self.rest = self._counted(rows)
        self.sample = list(islice(self.rest, SAMPLE_ROWS))
        sound = (name for row in self.sample if not row.problem for name in row.cells)
        self.header = named or tuple(dict.fromkeys(sound))  # without what only faulty rows bring

    def __iter__(self) -> Iterator[Row]:
        return chain(self.sample, self.rest)

    def _counted(self, rows: Iterable[Row]) -> Iterator[Row]:
        known = set(self.columns)
        for count, row in enumerate(rows, 1):
            limits.check_rows(count)
            if not known.issuperset(row.cells):
                self.columns += [name for name in row.cells if name not in known]
                known.update(row.cells)
                limits.check_columns(len(known))
            yield row
