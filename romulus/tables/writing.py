"""Write rows as CSV, xlsx, JSON Lines or Parquet. No cell becomes a formula."""

import codecs
import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import formulas
from romulus.tables.parquet import parquet_chunks, require_pyarrow
from romulus.tables.rows import Cell, typed_value
from romulus.tables.trees import text_of
from romulus.tables.xlsx_writing import xlsx_chunks

# What a browser or the API can download.
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl; charset=utf-8",
}
WRITTEN_FORMATS = (*CONTENT_TYPES, "parquet")
CHUNK = 1 << 16

Rows = Iterable[Mapping[str, Any]]


def format_of(path: str | Path) -> str:
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension not in WRITTEN_FORMATS:
        message = _("Cannot write %(path)s: its name must end in .csv, .xlsx, .jsonl or .parquet.")
        raise UserError(message % {"path": path})
    if extension == "parquet":
        require_pyarrow()
    return extension


def table_chunks(
    file_format: str,
    columns: Sequence[str],
    rows: Rows,
    *,
    separator: str = ";",
    warn: Callable[[str], None] = lambda message: None,
) -> Iterator[bytes]:
    """The file's bytes, piece by piece. JSON Lines keeps each row whole; the others keep `columns`."""
    if file_format == "jsonl":
        return (_encode(json.dumps(row, ensure_ascii=False, default=str) + "\n") for row in rows)
    if file_format == "parquet":
        return parquet_chunks(columns, rows)
    cells = ([_joined(row.get(column)) for column in columns] for row in rows)
    return _csv_chunks(columns, cells, separator) if file_format == "csv" else xlsx_chunks(columns, cells, warn)


def save_table(path: str | Path, columns: Sequence[str], rows: Rows, *, file_format: str = "", **options: Any) -> int:
    """Write in the format that the name asks for, and count the rows. A failure leaves any earlier file as it was."""
    path = Path(path)
    written = count()
    counted = (row for row, _position in zip(rows, written, strict=False))
    chunks = table_chunks(file_format or format_of(path), columns, counted, **options)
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


def _joined(value: Any) -> Any:
    return ", ".join(map(text_of, value)) if isinstance(value, list | tuple) else value


def _csv_chunks(columns: Sequence[str], rows: Iterable[list[Any]], separator: str) -> Iterator[bytes]:
    # French Excel wants semicolons and decimal commas, and reads UTF-8 only after a byte-order mark. Programs do not.
    for_excel = separator == ";"

    def cell(value: Any) -> str:
        if isinstance(value, Cell) and not value.endswith("%"):
            value = typed_value(value)
        if isinstance(value, float):
            return str(value).replace(".", ",") if for_excel else str(value)
        return formulas.defuse(text_of(value))

    yield codecs.BOM_UTF8 if for_excel else b""
    buffer = io.StringIO()
    # Quoting everything keeps "a,=1+1" in one cell even where the spreadsheet splits on commas too.
    writer = csv.writer(buffer, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerow(map(cell, columns))
    for row in rows:
        writer.writerow(map(cell, row))
        if buffer.tell() > CHUNK:
            yield _encode(buffer.getvalue())
            buffer.seek(0)
            buffer.truncate()
    yield _encode(buffer.getvalue())
