"""Which columns feed which field, for offers and taxonomies alike: the user's word on it, and the line that says it."""

import re
from argparse import ArgumentParser
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from django.utils.text import slugify

from romulus.errors import UserError
from romulus.errors import gettext as _
from romulus.tables.rows import Row

ColumnMap = dict[str, list[str]]
LISTED_COLUMNS = 60
LAST_HEADER_ROW = 1000
NAMED_SCORE = 20  # a line that holds a name given by the user is the header


def row_number(typed: str) -> int:
    if not 0 <= int(typed) <= LAST_HEADER_ROW:
        raise ValueError(typed)
    return int(typed)


def add_column_arguments(parser: ArgumentParser, fields: Collection[str], prefix: str = "", of: str = "") -> None:
    parser.add_argument(
        f"--{prefix}map",
        metavar="FIELD=COLUMN",
        nargs="+",
        action="extend",
        default=[],
        help=f"read a field{of} ({', '.join(fields)}) from this column; name a field again to add a column",
    )
    parser.add_argument(
        f"--{prefix}header-row", type=row_number, metavar="N", help=f"the row that names the columns{of}, or 0 for none"
    )


def parse_map(options: Iterable[str], fields: Collection[str], field_of: Callable[[str], str | None]) -> ColumnMap:
    """Read `--map FIELD=COLUMN` options. Naming a field again adds a column, and `FIELD=` leaves it empty."""
    chosen: ColumnMap = {}
    for option in options:
        name, equals, column = option.partition("=")
        if not equals or (field := field_of(name)) is None or field not in fields:
            message = _("“%(option)s” should be FIELD=COLUMN, where FIELD is one of: %(fields)s.")
            raise UserError(message % {"option": option, "fields": ", ".join(fields)})
        chosen.setdefault(field, []).extend([column.strip()] if column.strip() else [])
    return chosen


def find_chosen(chosen: Mapping[str, Sequence[str]], columns: Sequence[str]) -> ColumnMap:
    return {field: [found for name in names for found in _find(name, columns)] for field, names in chosen.items()}


def score_chosen(chosen: Mapping[str, Sequence[str]], names: Collection[str]) -> int:
    wanted = {_plain(name) for columns in chosen.values() for name in columns} - {""}
    return NAMED_SCORE * len(wanted.intersection(map(_plain, names))) if wanted else 0


def column_list(columns: Sequence[str]) -> str:
    return ", ".join(column[:60] for column in columns[:LISTED_COLUMNS]) + (", …" if columns[LISTED_COLUMNS:] else "")


def describe(mapping: Mapping[str, Sequence[str]]) -> str:
    """As `--map` would take it."""
    return ", ".join(f"{field}={'+'.join(columns)}" for field, columns in mapping.items() if columns)


def filled_values(rows: Iterable[Row], column: str) -> list[str]:
    return [cell for row in rows if not row.problem and (cell := row.cells.get(column, "").strip())]


def _find(name: str, columns: Sequence[str]) -> list[str]:
    """The column that a user means: exactly, or but for case and accents, or without its parents; or "A+B"."""
    if name in columns:
        return [name]
    for candidates in (columns, [column.rpartition(".")[2] for column in columns]):
        for column, candidate in zip(columns, candidates, strict=True):
            if _plain(candidate) == _plain(name) != "":
                return [column]
    if f"column {name}" in columns:
        return [f"column {name}"]
    if len(parts := re.split(r"\s*[+,]\s*", name)) > 1:
        return [found for part in parts for found in _find(part, columns)]
    message = _("The file has no column “%(column)s”. Its columns are: %(columns)s.")
    raise UserError(message % {"column": name, "columns": column_list(columns)})


def _plain(name: str) -> str:
    return slugify(re.sub(r"[_.'’/]", " ", name))
