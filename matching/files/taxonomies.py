"""Read a taxonomy: one row per item with its parent, or one column per level."""

from itertools import islice
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from matching.files.columns import Columns
from matching.files.items import MOST_ROWS, Item
from matching.files.levels import leaves_by_levels
from matching.files.parents import leaves_by_parents
from romulus.errors import UserError
from romulus.tables import Expectation, open_file, read_table


def read_taxonomy(file: IO[bytes]) -> list[Item]:
    """Give the leaves, in the file's order."""
    table = read_table(file, Expectation(lambda names: Columns.of(names).recognised))
    rows = list(islice(table, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise UserError(_("A taxonomy can have at most %(limit)d rows.") % {"limit": MOST_ROWS})
    columns = Columns.of(table.columns)
    if not (columns.own.label or columns.levels):
        message = _("No column of labels among: %(columns)s. Name them code, label and parent, or level 1, level 2…")
        raise UserError(message % {"columns": ", ".join(table.columns[:12])})
    if not rows:
        raise UserError(_("The file has a header but no item."))
    read = leaves_by_parents if columns.own.label and columns.names_parents else leaves_by_levels
    return read(rows, columns)


def read_named(file: IO[bytes], name: str) -> list[Item]:
    """Where two files are read together, a message says which one is at fault."""
    try:
        return read_taxonomy(file)
    except UserError as error:
        raise UserError(f"{name}: {error}") from None


def load_taxonomy(path: Path) -> list[Item]:
    with open_file(path) as file:
        return read_named(file, str(path))
