"""Read xlsx, xls and ods workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import IO

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from romulus.errors import UserError
from romulus.tables import limits
from romulus.tables.grids import HEADER_SEARCH_ROWS, Line, find_header, grid_table, without_blanks
from romulus.tables.rows import Expectation, Table

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,10})["'][^<>/]*>""")
_FILLED_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d{1,12})"[^<>/]*>(?=(?:<[^<>]*>){0,3}?<text:p)')


def read_spreadsheet(file: IO[bytes], expected: Expectation) -> Table:
    """Read the sheet with the likeliest header; among equals, the longest."""
    try:
        if zipfile.is_zipfile(file):
            _check_archive(file)
        _check_unpacked(file.seek(0, 2))
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [sheet for sheet in map(workbook.get_sheet_by_name, names) if sheet.height]
    except PasswordError:
        raise UserError(_("The workbook is protected by a password: save a copy without one.")) from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise UserError(_("The file is a damaged workbook, or another kind of archive: unpack it first.")) from None
    if not sheets:
        raise UserError(_("The file is empty."))
    best = max(sheets, key=lambda sheet: (_score(sheet, expected), sheet.height))
    others = ", ".join(sheet.name for sheet in sheets if sheet is not best)
    note = _("Only the sheet “%(sheet)s” was read, not: %(others)s.") % {"sheet": best.name, "others": others}
    return grid_table(_lines(best), expected, [note] if others else [])


def _score(sheet: CalamineSheet, expected: Expectation) -> int:
    top = list(islice(without_blanks(_lines(sheet)), HEADER_SEARCH_ROWS))
    return find_header(top, expected).score if top else -1


def _lines(sheet: CalamineSheet) -> Iterator[Line]:
    for number, values in enumerate(sheet.iter_rows(), 1):
        yield Line(number, [_cell(value) for value in values])


def _cell(value: object) -> str:
    # Workbooks keep every number as a float, ids included.
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _check_unpacked(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        message = _("The workbook unpacks to more than %(limit)d MB: save it as CSV.")
        raise UserError(message % {"limit": limits.UNPACKED_BYTES // limits.MEGABYTE})


def _check_archive(file: IO[bytes]) -> None:
    """Refuse what would exhaust memory. Reading each part also proves its declared size, through its checksum."""
    with zipfile.ZipFile(file) as archive:
        _check_unpacked(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            with archive.open(member) as part:
                if _cells_spanned(part) > limits.SHEET_CELLS:
                    message = _("A sheet spans more than %(limit)d cells: clear its far cells, or save it as CSV.")
                    raise UserError(message % {"limit": limits.SHEET_CELLS})


def _cells_spanned(part: IO[bytes]) -> int:
    """Two filled cells far apart (xlsx), or one repeated (ods), make a huge rectangle out of a tiny file."""
    height = width = 0
    repeats = [1, 1]
    block = b""
    while more := part.read(limits.MEGABYTE):
        block = block[-200:] + more
        if cells := _FILLED_CELL.findall(block):
            letters, numbers = map(set, zip(*cells, strict=True))
            height = max(height, *map(int, numbers))
            width = max(width, *(xl_cell_to_rowcol(f"{column.decode()}1")[1] + 1 for column in letters))
        repeats = sorted([*repeats, *map(int, _FILLED_REPEATS.findall(block))])[-2:]
    return max(height * width, repeats[0] * repeats[1])
