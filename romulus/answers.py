"""The row that answers for an offer or for a taxonomy's leaf, and the ways such rows leave Romulus."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple, Self

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from romulus.errors import UserError
from romulus.tables import CONTENT_TYPES, format_of, save_table, table_chunks
from romulus.tables.writing import WRITTEN_FORMATS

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


def add_output_arguments(parser: ArgumentParser, *, positional: bool = False) -> None:
    where = ".jsonl, .csv, .xlsx or .parquet" + (", or - for stdout" if positional else " (default: stdout)")
    parser.add_argument("output" if positional else "--output", metavar="OUT", help=where)
    parser.add_argument("--format", choices=WRITTEN_FORMATS, help="default: as OUT is named, or JSON Lines on stdout")
    parser.add_argument(
        "--separator",
        choices=(";", ","),
        metavar="SIGN",
        help="in CSV: ';' with decimal commas, for French Excel (default), or ',' with decimal points",
    )


class Output(NamedTuple):
    """Where and how a command writes its table."""

    path: str | None = None  # None: standard output
    file_format: str = "jsonl"
    separator: str = ""
    warn: Callable[[str], None] = lambda message: None

    @classmethod
    def of(cls, options: Mapping[str, Any], warn: Callable[[str], None] = lambda message: None) -> Self:
        """From `add_output_arguments`. Call it before the work, so that a wrong name is refused at once."""
        path, separator = None if options["output"] == "-" else options["output"], options.get("separator") or ""
        file_format = options.get("format") or (format_of(path) if path else "csv" if separator else "jsonl")
        if not path and file_format in ("xlsx", "parquet") and sys.stdout.isatty():
            raise UserError(f"A terminal cannot show {file_format}: name a file to write.")
        return cls(path, file_format, separator, warn)

    def write(self, columns: Sequence[str], rows: Iterable[Row]) -> int | None:
        """Returns the number of rows that went to a file."""
        options: dict[str, Any] = {"separator": self.separator or ";", "warn": self.warn}
        if self.path:
            return save_table(self.path, columns, rows, file_format=self.file_format, **options)
        # As bytes, so that the output is UTF-8 whatever the locale.
        sys.stdout.buffer.writelines(table_chunks(self.file_format, columns, rows, **options))
        sys.stdout.flush()
        return None


def write_answers(output: Output | str | None, rows: Iterable[Row], columns: Sequence[str] = ANSWER_COLUMNS) -> None:
    """Write to a file, or else as JSON Lines on standard output."""
    output = output if isinstance(output, Output) else Output.of({"output": output})
    output.write(columns, for_format(rows, output.file_format))


def download(name: str, file_format: str, columns: Sequence[str], rows: Iterable[Row]) -> StreamingHttpResponse:
    return send_file(name, file_format, table_chunks(file_format, columns, rows))


def send_file(name: str, file_format: str, chunks: Iterator[bytes]) -> StreamingHttpResponse:
    """Its beginning is written before the response starts, so that an early failure is an error and no file."""
    beginning = bytearray()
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
