"""Read CSV and TSV, whatever the separator."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import count, islice

from django.utils.translation import gettext as _

from romulus.tables import formulas, limits
from romulus.tables.grids import HEADER_SEARCH_ROWS, Line, best_names, grid_table, without_blanks
from romulus.tables.rows import Expectation, Table
from romulus.tables.text import Text

SEPARATORS = ";,\t|"
_MARKUP = re.compile(r"&#?\w+;|<[^<>]*>")

csv.field_size_limit(limits.ROW_CHARACTERS)


def read_delimited(text: Text, expected: Expectation) -> Table:
    head = text.head()
    separator = max(SEPARATORS, key=lambda separator: _fit(head, separator, expected))
    notes: list[str] = []
    return grid_table(
        _noting_merged_rows(_lines(text.lines(), separator), separator, notes), expected, notes, separator
    )


def _noting_merged_rows(lines: Iterator[Line], separator: str, notes: list[str]) -> Iterator[Line]:
    """Two stray quotes around short rows make valid CSV: only the user can tell, from the first such cell."""
    between_cells = re.compile(rf"[{separator}][^\s\d]|\D[{separator}]\d")  # not as in prose, nor in 12,50
    for line in lines:
        yield line
        for cell in line.cells:
            if "\n" in cell and separator in cell and not line.problem:
                below = list(filter(str.strip, cell.split("\n")[1:]))
                if 2 * sum(bool(between_cells.search(_MARKUP.sub("", each))) for each in below) > len(below):
                    message = _("Row %(number)d has a cell whose lines look like rows: check it for a stray quote.")
                    notes.append(message % {"number": line.number})
                    yield from lines
                    return


def _fit(head: str, separator: str, expected: Expectation) -> tuple[float, ...]:
    """csv.Sniffer is misled by prose and by a title above the header, so each separator is tried."""
    lines = _lines(io.StringIO(head, newline=""), separator)
    top = [
        line._replace(cells=line.cells[: limits.COLUMNS]) for line in islice(without_blanks(lines), HEADER_SEARCH_ROWS)
    ]
    if not top:
        return ()
    header = best_names(top, expected)
    score = header.score if header.score >= expected.sure_score else 0
    widths = [len(line.cells) for line in top[header.position :]]
    regularity = widths.count(widths[0]) / len(widths)
    # In a plain list, some titles hold a comma: "Vendeur, vendeuse".
    in_prose = head.count(separator) == head.count(f"{separator} ") and regularity < 1
    is_table = widths[0] > 1 and regularity > 0.5 and not in_prose
    return score, is_table, header.score, widths[0] > 1 and header.score > 0, regularity, widths[0]


def _lines(source: Iterator[str], separator: str) -> Iterator[Line]:
    """A stray quote spoils its own row, and must not swallow those below it."""
    taken: list[str] = []
    returned: deque[str] = deque()

    def take() -> str:
        taken.append(returned.popleft() if returned else next(source))
        return taken[-1]

    def parse(lines: Iterator[str], strict: bool) -> list[str]:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict))

    width = 0
    for number in count(1):
        taken.clear()
        try:
            cells = parse(iter(take, None), strict=True)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if len(taken) > 1 and _swallowed_rows(taken, separator, width, closed=cells is not None):
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = None
        problem = ""
        if cells is None:
            limits.check_row_length(sum(map(len, taken)))
            cells = parse(iter(taken), strict=False)
            if len(taken) > 1:
                problem = _("A quote is not closed, so this row takes in %(count)d lines.") % {"count": len(taken)}
            elif taken[0].count('"') % 2:
                cells, problem = _split(taken[0], separator), _("A quote is opened and not closed.")
        else:
            width = max(width, len(cells))
        yield Line(number, list(map(formulas.restore, cells)), problem)


def _swallowed_rows(lines: list[str], separator: str, width: int, closed: bool) -> bool:
    """Whether the lines that a quote took in are rows of their own, rather than the rest of a cell."""
    if not closed:
        opens_a_cell = re.match(rf'(?:[^"]*[{separator}])?"[^\s{separator}]', lines[-1])
        has_rows = any(line.count(separator) >= width - 1 for line in lines[1:])
        return '"' not in lines[-1] or bool(opens_a_cell) or has_rows
    # Two stray quotes make valid CSV, in which each of the lines between them is as full as a row.
    if lines[0].count('"') > 1 or not _is_row(lines[0], separator, width):
        return False
    filled = [line for line in lines[1:] if line.strip()]
    rows = sum(_is_row(line, separator, width) for line in filled)
    return rows > 0.6 * len(filled) and (rows > 1 or width > 3)


def _is_row(line: str, separator: str, width: int) -> bool:
    """Prose has separators too, but before a space, at the end of a line, or in markup."""
    line = _MARKUP.sub("", line).replace(f"{separator} ", "").rstrip("\r\n")
    return line.count(separator) == width - 1 and separator in line.rstrip(f'{separator}"')


def _split(line: str, separator: str) -> list[str]:
    """The cells as they were typed, the stray quote among them."""
    cell = rf'[{separator}](?:"((?:[^"]|"")*)"(?=[{separator}]|$)|([^{separator}]*))'
    return [quoted.replace('""', '"') or plain for quoted, plain in re.findall(cell, separator + line.rstrip("\r\n"))]
