"""The row that answers for an offer or for a taxonomy's leaf, and the ways such rows leave Romulus."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from romulus.tables import CONTENT_TYPES, format_of, save_table, table_chunks

SUGGESTIONS = 5
ANSWER_COLUMNS = ("id", "title", "code", "label", "correctness", "decision", "model", "suggestions")
HELD_BACK = 1 << 16  # bytes
CUT_SHORT = b'"ERROR: this download failed, and the file is incomplete.'  # its open quote is neither CSV nor JSON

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
    """Its beginning is written before the response starts, so that an early failure is an error and no file."""
    chunks, beginning = table_chunks(file_format, columns, rows), bytearray()
    while len(beginning) < HELD_BACK and (chunk := next(chunks, None)) is not None:
        beginning += chunk
    content = chain([bytes(beginning)], _marking_failure(chunks))
    response = StreamingHttpResponse(content, content_type=CONTENT_TYPES[file_format])
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.{file_format}") or ""
    return response


def _marking_failure(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Raising breaks the transfer, but a proxy may hide that, and curl keeps what it got: so spoil the file too."""
    try:
        yield from chunks
    except Exception:
        yield CUT_SHORT
        raise
