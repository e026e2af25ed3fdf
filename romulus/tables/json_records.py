"""Read JSON, JSON Lines and JSON-LD."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any

import ijson
from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import json_layouts, limits, trees
from romulus.tables.grids import Line, grid_table
from romulus.tables.rows import SAMPLE_ROWS, Expectation, Row, Table
from romulus.tables.text import BLOCK, Text


class Number(str):
    """A number as it was written: an id of 1.10 is not 1.1."""


# pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(strict=False, parse_int=Number, parse_float=Number, parse_constant=lambda name: None)
_NOT_A_NUMBER = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity')  # strings are matched to be left alone
_BETWEEN_DOCUMENTS = re.compile(r"[\s,]*")


def as_loaded(value: Any) -> Any:
    """A row's record with its numbers as numbers again."""
    if isinstance(value, dict):
        return {key: as_loaded(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(as_loaded, value))
    return json.loads(value) if isinstance(value, Number) else value


def read_json(text: Text, expected: Expectation) -> Table:
    if json_layouts.GRID.match(text.head()):
        return grid_table(_grid_lines(text), expected)
    return Table(_rows(text, expected))


def _grid_lines(text: Text) -> Iterator[Line]:
    """An array of arrays is laid out like a CSV file, with or without a header."""
    with _reporting_damage():
        for number, row in enumerate(_streamed_records(text), 1):
            values = row if isinstance(row, list) else [row]
            yield Line(number, ["\n".join(trees.flatten({"cell": value}).values()) for value in values])


def _rows(text: Text, expected: Expectation) -> Iterator[Row]:
    try:
        is_lines = _is_json_lines(text)
        values = _line_values(text, expected) if is_lines else enumerate(_document_values(text, expected), 1)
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
                is_object = isinstance(record, dict)
                yield Row(number, trees.flatten(record), "", record) if is_object else _unreadable(number, record)
    except RecursionError:
        raise limits.too_deep() from None


def _unreadable(number: int, content: object) -> Row:
    text = trees.text_of(content).strip()
    return Row(number, {"unreadable": text}, _("Not a JSON object: %(content)s") % {"content": repr(text[:80])})


def _is_json_lines(text: Text) -> bool:
    """Go by the first lines, whatever the file is called; one of them may be damaged."""
    lines = [line.rstrip() for line in text.head().split("\n") if line.strip()]
    for line in lines[:3]:
        if line.startswith("[") or line.endswith(("[", "{")):
            break
        with suppress(ValueError):
            return isinstance(_DECODER.decode(line.rstrip(",")), dict) and len(lines) > 1
    return False


def _line_values(text: Text, expected: Expectation) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.lines(), 1):
        if line.strip():
            try:
                yield number, json_layouts.unkeyed(_DECODER.decode(line.rstrip().rstrip(",")), expected)
            except ValueError:
                yield number, _unreadable(number, line)


def _document_values(text: Text, expected: Expectation) -> Iterator[Any]:
    by_columns = json_layouts.BY_COLUMNS.match(text.head())
    limit = limits.UNPACKED_BYTES if by_columns else limits.ROW_CHARACTERS
    text.rewind()
    content = text.read(limit)
    with _reporting_damage():
        if len(content) < limit:
            yield from (json_layouts.as_records(document, expected) for document in _documents(content))
        elif by_columns:
            message = _("A data frame saved by columns is limited to %(limit)d MB: save it as JSON Lines.")
            raise UserError(message % {"limit": limit // limits.MEGABYTE})
        else:
            yield from _streamed_records(text)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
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
        yield _DECODER.decode(document) if type(document) is str else document


def _streamed_records(text: Text) -> Iterator[Any]:
    """The members of the main array or object, in a document too large to hold in memory."""
    since_record = 0

    def blocks() -> Iterator[str]:
        nonlocal since_record
        text.rewind()
        held = ""
        while more := text.read(BLOCK):
            since_record += len(more)
            limits.check_row_length(since_record)
            block, comma, held = (held + more).rpartition(",")  # so that no NaN is cut in two
            if comma:
                yield block + comma
        yield held

    def members() -> Iterator[Any]:
        nonlocal since_record
        source = ijson.from_iter(_with_nulls(blocks()))
        for member in (ijson.kvitems if keyed else ijson.items)(source, prefix, multiple_values=True):
            since_record = 0
            yield member

    prefix, keyed = _main_collection(_with_nulls(islice(blocks(), 8)))
    since_record = 0
    if keyed:
        yield from json_layouts.keyed_records(member for member in members() if isinstance(member[1], dict | list))
    else:
        yield from map(json_layouts.listed_record, members())


def _with_nulls(blocks: Iterator[str]) -> Iterator[bytes]:
    """ijson refuses NaN."""
    quote = ""  # that of a string which an earlier block left open
    for block in blocks:
        if "NaN" in block or "Infinity" in block:
            block = _NOT_A_NUMBER.sub(lambda found: found[1] or "null", quote + block).removeprefix(quote)
        quote = '"' * ((len(quote) + block.replace("\\\\", "").replace('\\"', "").count('"')) % 2)
        yield block.encode()


def _main_collection(beginning: Iterator[bytes]) -> tuple[str, bool]:
    """ijson's prefix for it, and whether it is an object."""
    arrays: Counter[str] = Counter()
    objects: Counter[str] = Counter()
    parent = None
    with suppress(ijson.JSONError):  # the beginning alone is cut short
        for prefix, event, _value in islice(ijson.parse(ijson.from_iter(beginning), multiple_values=True), 20_000):
            limits.check_nesting(prefix.count("."))
            if array := re.match(r"(?:[^.]*\.)*?item\b", prefix):
                arrays[array[0]] += 1
            elif event == "start_map" and parent is not None:
                objects[parent] += 1
            parent = prefix if event == "map_key" else None
    for prefix, members in objects.most_common(1):
        if members >= 10 or not arrays:
            return prefix, True
    return max(arrays, key=arrays.__getitem__, default=""), False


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
