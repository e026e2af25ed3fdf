"""Read JSON, JSON Lines and JSON-LD."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import ijson
from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import limits, trees
from romulus.tables.rows import SAMPLE_ROWS, Expectation, Row, Table
from romulus.tables.text import BLOCK, Text

# Numbers stay as they were written; NaN, which pandas writes for an empty cell, is one.
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=lambda name: None)
_BETWEEN_DOCUMENTS = re.compile(r"[\s,]*")


def read_json(text: Text, expected: Expectation) -> Table:
    return Table(_rows(text, expected))


def _rows(text: Text, expected: Expectation) -> Iterator[Row]:
    try:
        values = _line_values(text) if _is_json_lines(text) else enumerate(_document_values(text), 1)
        top = list(islice(values, SAMPLE_ROWS))
        sample = [value for _line, value in top if not isinstance(value, Row)]
        typed = any(_of_type(sample, expected.json_ld_type))
        path = () if typed else trees.find_records(sample, expected)
        number = 0
        for line, value in chain(top, values):
            if isinstance(value, Row):
                number = max(number + 1, line)
                yield value._replace(number=number)
                continue
            for record in _of_type(value, expected.json_ld_type) if typed else trees.records_at(value, path):
                number = max(number + 1, line)
                yield Row(number, trees.flatten(record)) if isinstance(record, dict) else _unreadable(number, record)
    except RecursionError:
        raise limits.too_deep() from None


def _unreadable(number: int, content: object) -> Row:
    return Row(number, {}, _("Not a JSON object: %(content)s") % {"content": repr(str(content).strip()[:80])})


def _is_json_lines(text: Text) -> bool:
    """Go by the first lines, whatever the file is called; one of them may be damaged."""
    lines = [line.rstrip() for line in text.head().split("\n") if line.strip()]
    for line in lines[:3]:
        if line.startswith("[") or line.endswith(("[", "{")):
            break
        with suppress(ValueError):
            return isinstance(_DECODER.decode(line.rstrip(",")), dict) and len(lines) > 1
    return False


def _line_values(text: Text) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.lines(), 1):
        if line.strip():
            try:
                yield number, _DECODER.decode(line.rstrip().rstrip(","))
            except ValueError:
                yield number, _unreadable(number, line)


def _document_values(text: Text) -> Iterator[Any]:
    text.rewind()
    content = text.read(limits.ROW_CHARACTERS)
    try:
        yield from _streamed_items(text) if len(content) == limits.ROW_CHARACTERS else _documents(content)
    except json.JSONDecodeError as error:
        message = _("The JSON is damaged at line %(line)d, column %(column)d.")
        raise UserError(message % {"line": error.lineno, "column": error.colno}) from None
    except ijson.JSONError:
        raise UserError(_("The JSON is damaged or cut short.")) from None


def _documents(content: str) -> Iterator[Any]:
    """Usually one; saved API pages follow one another."""
    end = 0
    while (gap := _BETWEEN_DOCUMENTS.match(content, end)) and gap.end() < len(content):
        document, end = _DECODER.raw_decode(content, gap.end())
        # Some scrapers encode twice, which leaves the whole document inside one string.
        yield _as_records(_DECODER.decode(document) if isinstance(document, str) else document)


def _as_records(document: Any) -> Any:
    """Undo the layouts of data frames: records under their ids, or columns of values under row numbers."""
    if not (document and isinstance(document, dict) and all(isinstance(item, dict) for item in document.values())):
        return document
    if all(re.search(r"\d", key) for key in document):
        return list(document.values())
    numbers = dict.fromkeys(chain.from_iterable(document.values()))
    if numbers and all(map(str.isdigit, numbers)):
        return [{name: column.get(number) for name, column in document.items()} for number in numbers]
    return document


def _streamed_items(text: Text) -> Iterator[Any]:
    """The items of the main array, in a document too large to hold in memory."""
    since_item = 0

    def blocks() -> Iterator[bytes]:
        nonlocal since_item
        text.rewind()
        while block := text.read(BLOCK):
            since_item += len(block)
            limits.check_row_length(since_item)
            yield block.encode()

    arrays: Counter[str] = Counter()
    for prefix, _event, _value in ijson.parse(ijson.from_iter(islice(blocks(), 8)), multiple_values=True):
        limits.check_nesting(prefix.count("."))
        if array := re.match(r"(?:[^.]*\.)*?item\b", prefix):
            arrays[array[0]] += 1
        if arrays.total() > 1000:
            break
    for item in ijson.items(ijson.from_iter(blocks()), max(arrays, key=arrays.__getitem__), multiple_values=True):
        since_item = 0
        yield item


def _of_type(value: Any, json_ld_type: str) -> Iterator[dict[str, Any]]:
    """The objects of that type, wherever they are: alone, in an array, in @graph or in an ItemList."""
    if isinstance(value, dict):
        if json_ld_type and json_ld_type in str(value.get("@type")):
            yield value
            return
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _of_type(item, json_ld_type)
