"""How large a file may be. docs/files.md states the same figures."""

from romulus.errors import UserError
from romulus.errors import gettext as _

MEGABYTE = 1 << 20
FILE_BYTES = 4096 * MEGABYTE
# A spreadsheet is unpacked whole in memory, as a rectangle that includes its empty cells.
UNPACKED_BYTES = 512 * MEGABYTE
SHEET_CELLS = 20_000_000  # in all the sheets together
CELL_CHARACTERS = 32_767  # Excel's own
# Tables pack to a tenth or so. A small file may do better, through repetition.
INFLATION, ALWAYS_INFLATED_BYTES = 200, 128 * MEGABYTE
ROWS = 2_000_000
COLUMNS = 2_000
ROW_CHARACTERS = 32_000_000
NESTING = 40


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise UserError(_("The file is larger than %(limit)d MB: split it.") % {"limit": FILE_BYTES // MEGABYTE})
    if not size:
        raise UserError(_("The file is empty."))


def check_inflation(size: int, packed: int) -> None:
    if size > (limit := min(FILE_BYTES, max(ALWAYS_INFLATED_BYTES, INFLATION * packed))):
        message = _("The file unpacks to more than %(limit)d MB: unpack it first, or split it.")
        raise UserError(message % {"limit": limit // MEGABYTE})


def check_rows(count: int) -> None:
    if count > ROWS:
        raise UserError(_("The file has more than %(limit)d rows: split it.") % {"limit": ROWS})


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise UserError(_("The file has more than %(limit)d columns.") % {"limit": COLUMNS})


def check_row_length(characters: int) -> None:
    if characters > ROW_CHARACTERS:
        raise UserError(_("A row is longer than %(limit)d characters.") % {"limit": ROW_CHARACTERS})


def check_nesting(depth: int) -> None:
    if depth > NESTING:
        raise too_deep()


def too_deep() -> UserError:
    return UserError(_("The file is nested more than %(limit)d levels deep.") % {"limit": NESTING})
