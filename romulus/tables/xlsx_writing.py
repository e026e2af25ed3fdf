"""Write an xlsx workbook, in which a cell that came from one keeps its type, its format and its link."""

import math
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from romulus.tables import limits
from romulus.tables.rows import Cell
from romulus.tables.trees import text_of

SHEET_ROWS = 1_048_575
SHEET_LINKS, LINK_CHARACTERS = 65_530, 2_079  # Excel's limits
CUT_MARK = " [… cut at 32,767 characters]"
_DATE_FORMATS = {datetime: 22, date: 14, time: 21, timedelta: 46}  # built in, so shown in the reader's locale
_SAFE_LINK = re.compile(r"(?:https?://|mailto:)[^\s\x00-\x1f\ufffe\uffff]+", re.IGNORECASE)
_LOOKS: dict[str, dict[str, Any]] = {"": {}, "header": {"bold": True}, "link": {"underline": 1, "color": "#0563C1"}}


def xlsx_chunks(columns: Sequence[str], rows: Iterable[list[Any]], warn: Callable[[str], None]) -> Iterator[bytes]:
    """Nothing comes before the last row is in."""
    import xlsxwriter

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True, "remove_timezone": True}
        with xlsxwriter.Workbook(file, options) as workbook:
            writer = _Writer(workbook, columns)
            for index, values in enumerate(rows):
                if index and not index % SHEET_ROWS:
                    writer.add_sheet()
                writer.write_row(index % SHEET_ROWS + 1, values)
        if writer.cut:
            message = _("Cells cut at %(limit)d characters, the most that a spreadsheet holds: %(count)d.")
            warn(message % {"limit": limits.CELL_CHARACTERS, "count": writer.cut})
        file.seek(0)
        yield from iter(lambda: file.read(limits.MEGABYTE), b"")


class _Writer:
    def __init__(self, workbook: Any, columns: Sequence[str]) -> None:
        self.workbook, self.columns = workbook, columns
        self.styles: dict[tuple[str | int, str], Any] = {("", ""): None}
        self.cut = 0
        self.add_sheet()

    def add_sheet(self) -> None:
        self.sheet, self.links = self.workbook.add_worksheet(), 0
        self.sheet.freeze_panes(1, 0)
        self.sheet.set_column(0, len(self.columns), 22)
        self.write_row(0, self.columns, "header")

    def write_row(self, row: int, values: Sequence[Any], look: str = "") -> None:
        for column, value in enumerate(values):
            if value is not None and value != "":
                self._write(row, column, value, look)

    def _write(self, row: int, column: int, value: Any, look: str) -> None:
        number_format: str | int = ""
        if isinstance(value, bool):  # as in the other formats; a spreadsheet's own would be shown translated
            value = text_of(value)
        elif isinstance(value, Cell):
            if _SAFE_LINK.fullmatch(value.link) and len(value.link) <= LINK_CHARACTERS and self.links < SHEET_LINKS:
                self.sheet.write_url(row, column, value.link)
                self.links, look = self.links + 1, "link"
            value, number_format = value.value, value.number_format
        if isinstance(value, bool):
            self.sheet.write_boolean(row, column, value)
        elif isinstance(value, date | time | timedelta):
            usual = next(number for kind, number in _DATE_FORMATS.items() if isinstance(value, kind))
            self.sheet.write_datetime(row, column, value, self._style(number_format or usual, look))
        elif _fits_a_number(value):
            self.sheet.write_number(row, column, value, self._style(number_format, look))
        else:
            self.sheet.write_string(row, column, self._text(text_of(value)), self._style("", look))

    def _style(self, number_format: str | int, look: str) -> Any:
        if (number_format, look) not in self.styles:
            self.styles[number_format, look] = self.workbook.add_format(
                {"num_format": number_format or "General"} | _LOOKS[look]
            )
        return self.styles[number_format, look]

    def _text(self, text: str) -> str:
        # Excel counts UTF-16 units, of which an emoji has two. JSON input can hold half of a pair.
        units = text.encode("utf-16-le", "replace")
        if len(units) > 2 * limits.CELL_CHARACTERS:
            self.cut += 1
            return units[: 2 * (limits.CELL_CHARACTERS - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK
        # XlsxWriter copies a string wrapped in <r>…</r> into the sheet as raw XML.
        return units.decode("utf-16-le") + " " * text.endswith("</r>")


def _fits_a_number(value: Any) -> bool:
    """A spreadsheet keeps 15 digits, so a longer id must be text."""
    return (
        abs(value) < 10**15 if isinstance(value, int) else isinstance(value, float | Decimal) and math.isfinite(value)
    )
