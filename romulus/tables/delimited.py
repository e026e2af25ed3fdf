"""Read CSV and TSV, whatever the separator."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from itertools import count, islice

from django.utils.translation import gettext as _

from romulus.tables import formulas, limits
from romulus.tables.grids import HEADER_SEARCH_ROWS, Line, find_header, grid_table, without_blanks
from romulus.tables.rows import Expectation, Table
from romulus.tables.text import Text

SEPARATORS = ";,\t|"

csv.field_size_limit(limits.ROW_CHARACTERS)


def read_delimited(text: Text, expected: Expectation) -> Table:
    head = text.head()
    separator = max(SEPARATORS, key=lambda separator: _fit(head, separator, expected))
    return grid_table(_lines(text.lines(), separator), expected)


def _fit(head: str, separator: str, expected: Expectation) -> tuple[float, ...]:
    """csv.Sniffer is misled by prose and by a title above the header, so each separator is tried."""
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    lines = (Line(0, cells[: limits.COLUMNS]) for cells in reader)
    top = list(islice(without_blanks(lines), HEADER_SEARCH_ROWS))
    if not top:
        return ()
    header = find_header(top, expected)
    widths = [len(line.cells) for line in top[header.position :]]
    regularity = widths.count(widths[0]) / len(widths)
    return header.score, widths[0] > 1 and regularity > 0.5, widths[0] > 1 and header.score > 0, regularity, widths[0]


def _lines(source: Iterator[str], separator: str) -> Iterator[Line]:
    taken: list[str] = []
    returned: deque[str] = deque()

    def take() -> str:
        taken.append(returned.popleft() if returned else next(source))
        return taken[-1]

    def parse(lines: Iterator[str], strict: bool) -> list[str]:
        cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict))
        return [formulas.restore(cell) for cell in cells]

    width = 0
    for number in count(1):
        taken.clear()
        try:
            cells = parse(iter(take, None), strict=True)
        except StopIteration:
            return
        except csv.Error:
            # A stray quote must not swallow the rows below it.
            if len(taken) > 1 and taken[1].count(separator) >= width - 1:
                returned.extendleft(reversed(taken[1:]))
                del taken[1:]
            limits.check_row_length(sum(map(len, taken)))
            cells = parse(iter(taken), strict=False)
            unclosed = len(taken) > 1 or taken[0].count('"') % 2
            yield Line(number, cells, _("A quote is opened and not closed.") if unclosed else "")
        else:
            width = len(cells) or width
            yield Line(number, cells)
