"""JSON and XML that list each item's children inside it become rows with a depth."""

from collections.abc import Iterator
from typing import Any

from matching.files.columns import names_a_level, score_names
from romulus.tables import Row, Table
from romulus.tables.trees import flatten

DEPTH = "depth"
_CHILDREN = {"children", "child", "enfants", "enfant", "narrower", "items", "item", "nodes", "node"}


def unfolded(table: Table) -> Table:
    keys = {key for row in table.sample for key in _child_lists(row.record or {})}
    if not keys:
        return table

    def rows() -> Iterator[Row]:
        for row in table:
            yield from _descend(row.record, keys, 1) if row.record else [row]

    return Table((row._replace(number=number) for number, row in enumerate(rows(), 1)), notes=table.notes)


def _children(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, dict) and len(value) == 1:  # <jobs><job>
        return _children(next(iter(value.values())))
    listed = value if isinstance(value, list) else [value]
    return [each for each in listed if isinstance(each, dict) and score_names(each)]


def _child_lists(record: dict[str, Any]) -> Iterator[str]:
    """A lone object under "family" is the item's parent, not its child."""
    for key, value in record.items():
        children = _children(value)
        is_list = isinstance(value, list) or (len(children) > 0 and children[0] is not value)
        if children and (key.lower() in _CHILDREN or (is_list and names_a_level(key))):
            yield key
            for child in children:
                yield from _child_lists(child)


def _descend(record: dict[str, Any], keys: set[str], depth: int) -> Iterator[Row]:
    yield Row(0, flatten({key: value for key, value in record.items() if key not in keys}) | {DEPTH: str(depth)})
    for key, value in record.items():
        for child in _children(value) if key in keys else ():
            yield from _descend(child, keys, depth + 1)
