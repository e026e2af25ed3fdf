"""Find the header in a grid of cells, and name the cells under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_low
from typing import NamedTuple

from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import limits
from romulus.tables.rows import Expectation, Grid, Row, Table
from romulus.tables.text import mend_accents

HEADER_SEARCH_ROWS = 30
LONGEST_NAME = 120
SPARE_COLUMNS = 50
ADDED_PREFIX = "romulus_"  # of the columns that downloads add to a user's own
_DIGITS = re.compile(r"\d+")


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
    absent: bool = False  # the line at `position` is the first row of data


def without_blanks(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if any(map(str.strip, line.cells)))


def best_names(top: Sequence[Line], expected: Expectation) -> Header:
    """The line with the likeliest names; failing that, the first that is about as wide as the table."""
    return next(_named(top, expected), Header(0, _first_wide(top)))


def find_header(top: Sequence[Line], expected: Expectation) -> Header:
    """As `best_names`, but no row of data is taken for the header, whatever words it holds."""
    first = _first_wide(top)
    if any(cell.startswith(ADDED_PREFIX) for cell in top[0].cells):
        return Header(expected.sure_score, 0)
    for header in _named(top, expected):
        sure = header.score >= expected.sure_score
        if sure and header.position <= first:
            return header
        # Only sure names make a preamble of several lines that look like a table.
        if (sure or header.position <= first + 1) and not _is_data(top, header.position, expected):
            return header
    if not _is_data(top, first, expected):
        return Header(0, first)
    return Header(0, next(row for row in range(first + 1) if row == first or _is_data(top, row, expected)), True)


def _named(top: Sequence[Line], expected: Expectation) -> Iterator[Header]:
    """The lines that hold known names, the likeliest first."""
    limits.check_columns(max(len(line.cells) for line in top))
    scores = [expected.score([mend_accents(cell) for cell in line.cells if len(cell) <= LONGEST_NAME]) for line in top]
    # "Title: March export" above a wider table is no header, however much it looks like one.
    widths = [line.width for line in top]
    named = [row for row, score in enumerate(scores) if score and widths[row] >= median_low(widths[row:])]
    named.sort(key=lambda row: (-scores[row], -top[row].filled))
    return (Header(scores[row], row) for row in named)


def _first_wide(top: Sequence[Line]) -> int:
    widest = max(line.filled for line in top if not line.problem or line is top[0])
    return next(position for position, line in enumerate(top) if line.filled > 0.6 * widest)


def _is_data(top: Sequence[Line], position: int, expected: Expectation) -> bool:
    """A header differs from its columns: it does not come back in them, and has no number or date where they do."""
    cells = top[position].cells
    above = [line for line in top[_first_wide(top) + 1 : position] if line.width == top[position].width]
    others = [line.cells for line in (*top[position + 1 :], *above) if line.cells != cells]
    votes = 0
    for column, cell in enumerate(map(str.strip, cells)):
        values = [value for row in others if column < len(row) and (value := row[column].strip())]
        if cell and values:
            shapes = [_DIGITS.sub("0", value) for value in values if _DIGITS.search(value)]
            if _DIGITS.search(cell):
                votes += _DIGITS.sub("0", cell) in shapes or len(cell) > LONGEST_NAME
            elif len(shapes) == len(values) > 1 and len(set(shapes)) == 1:
                votes -= 2
            else:
                votes += cell in values or len(cell) > LONGEST_NAME
    return votes > 0 or (votes == 0 and expected.is_data(cells, others))


def grid_table(lines: Iterable[Line], expected: Expectation, notes: Iterable[str] = (), separator: str = "") -> Table:
    lines = without_blanks(lines)
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    if not top:
        raise UserError(_("The file is empty."))
    if expected.header_row is None:
        found = find_header(top, expected)
    else:
        while top[-1].number < expected.header_row and (line := next(lines, None)):
            top.append(line)
        found = _chosen_header(top, expected.header_row)
    above, first, below = top[: found.position], top[found.position], top[found.position + 1 :]
    if found.absent:
        names = distinct_names([""] * max(line.width for line in (first, *below)))
        body: Iterable[Line] = chain([first], below, lines)
    else:
        names = distinct_names(first.cells)
        # Files that were joined end to end repeat their header.
        body = (line for line in chain(below, lines) if line.cells != first.cells)
    table = Table((_row(line, names) for line in body), names, notes)
    skipped = [(line.number, " | ".join(filter(str.strip, line.cells))[:LONGEST_NAME]) for line in above]
    table.grid = Grid(0 if found.absent else first.number, skipped, separator)
    if expected.header_row is None:
        table.notes.extend(_doubts(found, first, table.grid))
    return table


def _chosen_header(top: Sequence[Line], number: int) -> Header:
    numbers = [line.number for line in top]
    if number and number not in numbers:
        raise UserError(_("Row %(number)d is empty, so it cannot be the header.") % {"number": number})
    return Header(0, numbers.index(number)) if number else Header(0, 0, True)


def _doubts(found: Header, first: Line, grid: Grid) -> Iterator[str]:
    """No row is left out without a word."""
    if grid.skipped:
        message = _("Rows above the table were not read: %(count)d, starting with “%(text)s”.")
        yield message % {"count": len(grid.skipped), "text": grid.skipped[0][1]}
    if found.absent:
        yield _("No header was found, so row %(number)d is read as data.") % {"number": first.number}
    elif not found.score:
        message = _("Row %(number)d (“%(text)s”) was taken as the header. If there is none, set the header row to 0.")
        yield message % {"number": first.number, "text": " | ".join(first.cells)[:LONGEST_NAME]}


def distinct_names(header: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(mend_accents(cell).replace("\0", "").split()) or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def _row(line: Line, names: list[str]) -> Row:
    if any(map(str.strip, line.cells[len(names) :])):
        # The cells stay apart, to be mended. Hundreds of them are one text, and must not get the file refused.
        kept = min(line.width, len(names) + SPARE_COLUMNS)
        values = [*line.cells[: kept - 1], " ".join(line.cells[kept - 1 :]).rstrip()]
        cells = dict(zip(distinct_names([*names, *[""] * (kept - len(names))]), values, strict=True))
        problem = _("The row has more cells than the header: put quotes around text that holds the separator.")
        return Row(line.number, cells, line.problem or problem)
    return Row(line.number, dict(zip(names, line.cells, strict=False)), line.problem)
