"""Read xlsx, xls and ods workbooks, each cell as it is shown and with what it takes to write it back."""

import heapq
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count, islice
from typing import IO, Any

from django.utils.translation import gettext as _
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from romulus.errors import UserError
from romulus.tables import limits
from romulus.tables.cell_styles import Ods, Style, Xls, Xlsx
from romulus.tables.grids import HEADER_SEARCH_ROWS, Line, best_names, grid_table, without_blanks
from romulus.tables.rows import Cell, Expectation, Table

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PROTECTED = "EncryptedPackage".encode("utf-16-le")
_FORMAT_PART = re.compile(r'"[^"]*"|\\.|\[[^]]*]|.')


def read_spreadsheet(file: IO[bytes], expected: Expectation) -> Table:
    """Read the sheet with the likeliest header; among equals, the longest."""
    with _reporting_damage():
        details = _inspect(file)
        if details.cells_spanned() > limits.SHEET_CELLS:
            message = _("The workbook spans more than %(limit)d cells: clear its far cells, or save it as CSV.")
            raise UserError(message % {"limit": limits.SHEET_CELLS})
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        filled: list[str] = []

        def merit(sheet: CalamineSheet) -> tuple[int, int]:
            filled.extend([sheet.name] if sheet.height else [])
            return (_score(sheet, expected), sheet.height) if sheet.height else (-2, 0)

        best = max(map(workbook.get_sheet_by_name, names), key=merit, default=None)  # no more than two in memory
        if best is None or not filled:
            raise UserError(_("The file is empty."))
        styles = heapq.merge(*details.styles(best.name), key=lambda style: style.row)
    others = ", ".join(name for name in filled if name != best.name)
    note = _("Only the sheet “%(sheet)s” was read, not: %(others)s.") % {"sheet": best.name, "others": others}
    notes = [note] if others else []
    return grid_table(_noting_cuts(_lines(best, styles), notes), expected, notes)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (UserError, MemoryError):
        raise
    except PasswordError:
        raise _protected() from None
    except Exception as error:  # four parsers read a workbook, and each fails in ways of its own
        raise UserError(_("The file is a damaged workbook, or another kind of archive: unpack it first.")) from error


def _protected() -> UserError:
    return UserError(_("The workbook is protected by a password: save a copy without one."))


def _inspect(file: IO[bytes]) -> Xlsx | Ods | Xls:
    """Refuse what would exhaust memory before calamine loads it."""
    file.seek(0)
    if file.read(2) == b"PK":
        archive = zipfile.ZipFile(file)
        _check_unpacked(sum(member.file_size for member in archive.infolist()))
        return Ods(archive) if "content.xml" in archive.namelist() else Xlsx(archive)
    _check_unpacked(file.seek(0, 2))
    try:
        return Xls(file)
    except Exception as error:
        file.seek(0)
        if "encrypted" in str(error) or _PROTECTED in file.read():
            raise _protected() from None
        raise


def _check_unpacked(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        message = _("The workbook unpacks to more than %(limit)d MB: save it as CSV.")
        raise UserError(message % {"limit": limits.UNPACKED_BYTES // limits.MEGABYTE})


def _score(sheet: CalamineSheet, expected: Expectation) -> int:
    top: list[Line] = []
    with suppress(UserError):  # a fault matters only in the sheet that is read
        top += islice(without_blanks(_lines(sheet, iter(()))), HEADER_SEARCH_ROWS)
    return best_names(top, expected).score if top else -1


def _lines(sheet: CalamineSheet, styles: Iterator[Style]) -> Iterator[Line]:
    rows, first_column = sheet.iter_rows(), (sheet.start or (0, 0))[1]
    with _reporting_damage():
        style = next(styles, None)
        for number in count(1):
            if (values := _next_row(rows, number)) is None:
                return
            if values.count("") == len(values):
                continue
            formats, links = {}, {}
            while style and style.row <= number:
                if style.row == number and style.number_format:
                    formats[style.column] = style.number_format
                if style.row == number and style.link:
                    links[style.column] = style.link
                style = next(styles, None)
            cells = [
                value
                if type(value) is str and at not in links
                else _cell(value, formats.get(at, ""), links.get(at, ""))
                for at, value in enumerate(values, first_column)
            ]
            yield Line(number, cells)


def _next_row(rows: Iterator[list[Any]], number: int) -> list[Any] | None:
    try:
        return next(rows, None)
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        if not isinstance(error, OverflowError | ValueError) and type(error).__name__ != "PanicException":
            raise
        message = _("Row %(number)d holds a date or a duration that is out of range: correct or clear it.")
        raise UserError(message % {"number": number}) from None


def _cell(value: Any, number_format: str | int, link: str) -> Cell:
    # Workbooks keep every number as a float, ids included.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        value = int(value)
    text = str(value)
    if type(value) in (int, float) and isinstance(number_format, str):
        if number_format.endswith("%") and not number_format.endswith("\\%"):
            text = f"{100 * value:.12g}%"
        elif type(value) is int and value >= 0 and (mask := _mask(number_format)):
            text = _masked(text, mask)
    return Cell.of(text, value, number_format, link)


@lru_cache(maxsize=256)
def _mask(number_format: str) -> list[str]:
    """The parts of a format that pads an id, a postcode or a telephone number with zeros; else nothing."""
    parts = [part for part in _FORMAT_PART.findall(number_format.rpartition(";")[2]) if not part.startswith("[")]
    places = [part for part in parts if part in ("0", "#")]
    plain = all(len(part) > 1 or part in "0# -/()" for part in parts)
    return parts if plain and len(places) > 1 and places[0] == "0" else []


def _masked(digits: str, mask: list[str]) -> str:
    places = sum(part in ("0", "#") for part in mask)
    digits = digits.zfill(places)
    spare = len(digits) - places
    shares = iter([digits[: spare + 1], *digits[spare + 1 :]])
    return "".join(next(shares) if part in ("0", "#") else part.removeprefix("\\").strip('"') for part in mask)


def _noting_cuts(lines: Iterable[Line], notes: list[str]) -> Iterator[Line]:
    noted = False
    for line in lines:
        if not noted and limits.CELL_CHARACTERS in map(len, line.cells):
            message = _("Row %(number)d has a cell of %(limit)d characters, where spreadsheets cut longer texts.")
            notes.append(message % {"number": line.number, "limit": limits.CELL_CHARACTERS})
            noted = True
        yield line
