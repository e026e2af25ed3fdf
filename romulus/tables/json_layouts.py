"""Turn the other ways in which JSON holds a table, those of pandas among them, into a list of records."""

import re
from itertools import chain, zip_longest
from typing import Any

from romulus.tables.grids import Line, distinct_names, grid_table
from romulus.tables.rows import Expectation
from romulus.tables.trees import text_of

# These have no whole record before their end, so they cannot be streamed.
BY_COLUMNS = re.compile(r'\s*\{\s*(?:"columns"\s*:\s*\[\s*["\d]|"[^"]*"\s*:\s*\{\s*"\d+"\s*:\s*[^\s{])')
GRID = re.compile(r"\s*\[\s*\[\s*[^\s\[\]{]")
KEY = "record key"
_DIGIT = re.compile(r"\d")


def as_records(document: Any, expected: Expectation, depth: int = 0) -> Any:
    if not document or not isinstance(document, list | dict):
        return document
    if isinstance(document, list):
        if all(isinstance(item, list) and _are_plain(item) for item in document):
            lines = (Line(number, list(map(text_of, row))) for number, row in enumerate(document, 1))
            return [row.cells for row in grid_table(lines, expected)]
        return list(map(listed_record, document)) if not depth and _are_plain(document) else document
    if isinstance(document.get("data"), list) and document.keys() & {"columns", "index", "schema"}:
        return _data_frame(document, expected)
    members = list(document.values())
    if all(isinstance(member, dict) for member in members) and (records := _from_objects(document, expected, depth)):
        return records
    if not depth and _are_plain(members) and all(map(_DIGIT.search, document)) and not expected.score(document):
        return [keyed_record(position, *member) for position, member in enumerate(document.items())]
    if not depth and all(isinstance(member, list) and _are_plain(member) for member in members):
        if len(members) == 1 and not expected.score(document):
            return list(map(listed_record, members[0]))
        return [dict(zip(document, values, strict=True)) for values in zip_longest(*members)]
    # A wrapper may hold the table, but a record's own lists and objects must be left as they are.
    if depth < 2 and expected.score(document) < expected.sure_score:
        return {key: as_records(member, expected, depth + 1) for key, member in document.items()}
    return document


def listed_record(item: Any) -> Any:
    """A plain list is one of titles."""
    return item if isinstance(item, dict | list) else {"title": item}


def keyed_record(position: int, key: str, record: Any) -> Any:
    """The key may be the record's only id. A row number is none."""
    record = listed_record(record)
    return record | {KEY: key} if isinstance(record, dict) and key != str(position) else record


def _are_plain(values: list[Any]) -> bool:
    return not any(isinstance(value, dict | list) for value in values)


def _data_frame(document: dict[str, Any], expected: Expectation) -> Any:
    """The "split" and "table" layouts."""
    rows, columns = document["data"], document.get("columns")
    if isinstance(columns, list) and all(isinstance(row, list) for row in rows):
        names = distinct_names(text_of(name.get("name") if isinstance(name, dict) else name) for name in columns)
        return [dict(zip(names, row, strict=False)) for row in rows]
    return as_records(rows, expected)


def _from_objects(document: dict[str, dict[str, Any]], expected: Expectation, depth: int) -> list[Any]:
    """Records under their ids, or columns of values under row labels."""
    inner = dict.fromkeys(chain.from_iterable(document.values()))
    alike = len(document) > 1 and all(member.keys() == inner.keys() for member in document.values())
    numbered = all(map(str.isdigit, inner)) and all(_are_plain(list(member.values())) for member in document.values())
    named_outside = alike and expected.score(document) >= expected.sure_score > expected.score(inner)
    if not depth and (numbered or named_outside):
        return [{name: column.get(label) for name, column in document.items()} for label in inner]
    if all(map(_DIGIT.search, document)) or (alike and not expected.score(document) and not depth):
        return [keyed_record(position, *member) for position, member in enumerate(document.items())]
    return []
