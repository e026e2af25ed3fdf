"""Write rows as CSV for French Excel, xlsx or JSON Lines. No cell becomes a formula."""

import codecs
import csv
import io
import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import xlsxwriter
from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import formulas

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl; charset=utf-8",
}
CHUNK = 1 << 16
SHEET_ROWS = 1_048_575

Rows = Iterable[Mapping[str, Any]]


def format_of(path: str | Path) -> str:
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension not in CONTENT_TYPES:
        raise UserError(_("Cannot write %(path)s: its name must end in .csv, .xlsx or .jsonl.") % {"path": path})
    return extension


def table_chunks(file_format: str, columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """The file's bytes, piece by piece. JSON Lines keeps each row whole; the others keep `columns`."""
    if file_format == "jsonl":
        return (_encode(json.dumps(row, ensure_ascii=False, default=str) + "\n") for row in rows)
    return _csv_chunks(columns, rows) if file_format == "csv" else _xlsx_chunks(columns, rows)


def save_table(path: str | Path, columns: Sequence[str], rows: Rows) -> int:
    """Write in the format that the name asks for, and count the rows. A failure leaves any earlier file as it was."""
    path = Path(path)
    written = count()
    chunks = table_chunks(format_of(path), columns, (row for row, _position in zip(rows, written, strict=False)))
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(chunks)
        draft.replace(path)
    except OSError as error:
        raise UserError(_("Cannot write %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}) from None
    finally:
        if draft.exists():
            draft.unlink()
    return next(written)


def _encode(text: str) -> bytes:
    # JSON input can hold half of a surrogate pair, which UTF-8 cannot.
    return text.encode(errors="replace")


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _csv_cell(value: Any) -> str:
    return str(value).replace(".", ",") if isinstance(value, float) else formulas.defuse(_text(value))


def _csv_chunks(columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    # French Excel wants semicolons and decimal commas, and reads UTF-8 only after a byte-order mark.
    yield codecs.BOM_UTF8
    buffer = io.StringIO()
    # Quoting everything keeps "a,=1+1" in one cell even where the spreadsheet splits on commas too.
    writer = csv.writer(buffer, delimiter=";", quoting=csv.QUOTE_ALL)
    writer.writerow(map(_csv_cell, columns))
    for row in rows:
        writer.writerow(_csv_cell(row.get(column)) for column in columns)
        if buffer.tell() > CHUNK:
            yield _encode(buffer.getvalue())
            buffer.seek(0)
            buffer.truncate()
    yield _encode(buffer.getvalue())


def _xlsx_chunks(columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook:
            bold = workbook.add_format({"bold": True})

            def add_sheet() -> Any:
                sheet = workbook.add_worksheet()
                sheet.freeze_panes(1, 0)
                sheet.set_column(0, len(columns), 22)
                for position, column in enumerate(columns):
                    _write_cell(sheet, 0, position, column, bold)
                return sheet

            sheet = add_sheet()
            for index, row in enumerate(rows):
                if index and not index % SHEET_ROWS:
                    sheet = add_sheet()
                for position, column in enumerate(columns):
                    _write_cell(sheet, index % SHEET_ROWS + 1, position, row.get(column))
        file.seek(0)
        yield from iter(lambda: file.read(CHUNK), b"")


def _write_cell(sheet: Any, row: int, column: int, value: Any, style: Any = None) -> None:
    if type(value) in (int, float):
        sheet.write_number(row, column, value)
    elif text := _encode(_text(value)).decode():
        # XlsxWriter copies a string wrapped in <r>…</r> into the sheet as raw XML.
        sheet.write_string(row, column, f"{text} " if text.endswith("</r>") else text, style)
