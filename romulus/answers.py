"""The row that answers for an offer or for a taxonomy's leaf, and the ways such rows leave Romulus."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from romulus.tables import CONTENT_TYPES, format_of, save_table, table_chunks

SUGGESTIONS = 5
ANSWER_COLUMNS = ("id", "title", "code", "label", "correctness", "decision", "model", "suggestions")

Row = dict[str, Any]


def for_format(rows: Iterable[Row], file_format: str) -> Iterable[Row]:
    """In a spreadsheet, the suggestions share one cell."""
    if file_format == "jsonl":
        return rows
    return (row | {"suggestions": " | ".join(f"{s['code']} {s['label']}" for s in row["suggestions"])} for row in rows)


def write_answers(output: str | None, rows: Iterable[Row]) -> None:
    """Write to a file, or else as JSON Lines on standard output."""
    if output:
        save_table(output, ANSWER_COLUMNS, for_format(rows, format_of(output)))
    else:
        # As bytes, so that the output is UTF-8 whatever the locale.
        sys.stdout.buffer.writelines(table_chunks("jsonl", ANSWER_COLUMNS, rows))
        sys.stdout.flush()


def download(name: str, file_format: str, columns: Sequence[str], rows: Iterable[Row]) -> StreamingHttpResponse:
    response = StreamingHttpResponse(table_chunks(file_format, columns, rows), content_type=CONTENT_TYPES[file_format])
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.{file_format}") or ""
    return response
