"""Find the header in a grid of cells, and name the cells under it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_low
from typing import NamedTuple

from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import limits
from romulus.tables.rows import Expectation, Row, Table

HEADER_SEARCH_ROWS = 30
LONGEST_NAME = 120


class Line(NamedTuple):
    number: int
    cells: list[str]
    problem: str = ""

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def width(self) -> int:
        return max(position for position, cell in enumerate(self.cells, 1) if cell.strip())


class Header(NamedTuple):
    score: int
    position: int


def without_blanks(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if any(map(str.strip, line.cells)))


def find_header(top: Sequence[Line], expected: Expectation) -> Header:
    """The line with the likeliest names; failing that, the first that is about as wide as the table."""
    limits.check_columns(max(len(line.cells) for line in top))
    scores = [expected.score([cell for cell in line.cells if len(cell) <= LONGEST_NAME]) for line in top]
    widest = max(line.filled for line in top)
    wide = [position for position, line in enumerate(top) if line.filled > 0.6 * widest]
    # "Title: March export" above a wider table is no header, however much it looks like one.
    widths = [line.width for line in top]
    named = [row for row, score in enumerate(scores) if score and widths[row] >= median_low(widths[row:])]
    position = max(named, key=lambda position: (scores[position], top[position].filled), default=wide[0])
    return Header(scores[position], position)


def grid_table(lines: Iterable[Line], expected: Expectation, notes: Iterable[str] = ()) -> Table:
    lines = without_blanks(lines)
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    if not top:
        raise UserError(_("The file is empty."))
    position = find_header(top, expected).position
    header = top[position].cells
    names = distinct_names(header)
    # Files that were joined end to end repeat their header.
    body = (line for line in chain(top[position + 1 :], lines) if line.cells != header)
    return Table((_row(line, names) for line in body), names, notes)


def distinct_names(header: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.replace("\0", "").split()) or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def _row(line: Line, names: list[str]) -> Row:
    cells = dict(zip(names, line.cells, strict=False))
    if any(map(str.strip, line.cells[len(names) :])):
        cells[names[-1]] = " ".join(line.cells[len(names) - 1 :])
        problem = _("The row has more cells than the header: put quotes around text that holds the separator.")
        return Row(line.number, cells, line.problem or problem)
    return Row(line.number, cells, line.problem)
