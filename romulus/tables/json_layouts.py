"""Turn the other ways in which JSON holds a table, those of pandas among them, into a list of records."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any

from romulus.tables.grids import Line, distinct_names, grid_table
from romulus.tables.rows import SAMPLE_ROWS, Expectation
from romulus.tables.trees import LISTS, MAYBE_LISTS, PARTS, text_of

# These have no whole record before their end, so they cannot be streamed.
BY_COLUMNS = re.compile(r'\s*\{\s*(?:"columns"\s*:\s*\[\s*["\d]|"[^"]*"\s*:\s*\{\s*"\d+"\s*:\s*[^\s{])')
GRID = re.compile(r"\s*\[\s*\[\s*[^\s\[\]{]")
KEY = "record key"
_DIGIT = re.compile(r"\d")
_NO_IDS = {*LISTS, *MAYBE_LISTS, "fr", "fr-fr", "fr_fr"}  # wrappers, and one record in several languages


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
        return list(keyed_records(document.items()))
    if not depth and expected.nested and (items := _outline(document, expected)):
        return items
    if not depth and all(isinstance(member, list) and _are_plain(member) for member in members):
        if len(members) == 1 and not expected.score(document):
            return list(map(listed_record, members[0]))
        return [dict(zip(document, values, strict=True)) for values in zip_longest(*members)]
    # A wrapper may hold the table, but a record's own lists and objects must be left as they are.
    if depth < 2 and expected.score(document) < expected.sure_score:
        document = {key: as_records(member, expected, depth + 1) for key, member in document.items()}
    return document if depth else unkeyed(document, expected)


def listed_record(item: Any) -> Any:
    """A plain list is one of titles."""
    return item if isinstance(item, dict | list) else {"title": item}


def keyed_records(members: Iterable[tuple[str, Any]]) -> Iterator[Any]:
    """The keys may be the records' only ids. Row numbers are none."""
    members = iter(members)
    top = list(islice(members, SAMPLE_ROWS))
    numbered = all(key == str(position) for position, (key, _member) in enumerate(top))
    for key, member in chain(top, members):
        record = listed_record(member)
        yield record | {KEY: key} if isinstance(record, dict) and not numbered else record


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
        return list(keyed_records(document.items()))
    return []


def unkeyed(value: Any, expected: Expectation) -> Any:
    """Make a list of each object that holds records under their ids, beside a total or under any wrapping."""
    if not isinstance(value, dict):
        return value
    objects = {key: member for key, member in value.items() if isinstance(member, dict)}
    is_record = expected.score(value.keys() - objects.keys()) > 0
    has_list = any(isinstance(member, list) and not _are_plain(member) for member in value.values())
    if not is_record and not has_list and _are_records(objects, expected):
        return list(keyed_records(objects.items()))
    if not is_record and not expected.nested and (grouped := _grouped_records(value, expected)):
        return grouped
    inside = (key for key in objects if key.lower() in LISTS or expected.nested or not is_record)
    return value | {key: unkeyed(value[key], expected) for key in inside if key.lower() not in PARTS}


def _grouped_records(value: dict[str, Any], expected: Expectation) -> list[Any]:
    """Lists of one kind of record, under the names of towns or teams."""
    groups = [member for member in value.values() if isinstance(member, list) and not _are_plain(member)]
    records = [[item for item in group[:SAMPLE_ROWS] if isinstance(item, dict)] for group in groups]
    names = [set(chain.from_iterable(sample)) for sample in records]
    if len(groups) < 2 or not _NO_IDS.isdisjoint(map(str.lower, value)):
        return []
    alike = expected.score(set.intersection(*names)) == expected.score(set.union(*names)) >= expected.sure_score
    return list(chain.from_iterable(groups)) if alike else []


def _are_records(objects: dict[str, dict[str, Any]], expected: Expectation) -> bool:
    """Most records have the likeliest name among theirs, unlike a job, its company and its place."""
    sample = dict(islice(objects.items(), SAMPLE_ROWS))
    names = Counter(chain.from_iterable(sample.values()))
    score, holders = max(((expected.score([name]), count) for name, count in names.items()), default=(0, 0))
    are_ids = _NO_IDS.isdisjoint(map(str.lower, sample)) and 2 * _known(sample, expected) < len(sample)
    return are_ids and score > 0 and holders > max(1, len(sample) / 2)


def _known(keys: Collection[str], expected: Expectation) -> int:
    return sum(expected.score([key]) > 0 for key in keys)


def _outline(document: dict[str, Any], expected: Expectation) -> list[Any]:
    """A tree with no field names: groups are keys, and leaves are listed or stand under their codes."""
    if len(document) == 1:
        [member] = document.values()
        return _outline(member, expected) if isinstance(member, dict) else []

    def items(node: list[Any] | dict[str, Any]) -> list[Any]:
        if isinstance(node, list):
            return list(map(listed_record, node)) if _are_plain(node) else []
        if _are_plain(list(node.values())):
            return list(keyed_records(node.items())) if 2 * _known(node, expected) < len(node) else []
        if not all(isinstance(member, dict | list) for member in node.values()):
            return []
        # A family may well be called "Services". In doubt, columns are told by their equal lengths.
        if 2 * _known(node, expected) + (len(set(map(len, node.values()))) == 1) > len(node):
            return []
        groups = [{"title": key, "children": items(member)} for key, member in node.items() if member]
        return groups if all(group["children"] for group in groups) else []

    return items(document)
