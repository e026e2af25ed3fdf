"""Taxonomies written with one row per item, which names its parent by code or by label."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from matching.files.cells import Entry, cell, check_codes, entry_of, row_error
from matching.files.items import MOST_LEVELS
from ranking.words import words
from romulus.tables import Row
from romulus.tables.columns import ColumnMap

NO_PARENT = {"0", "-1", "-", "NULL", "null", "None", "NA", "N/A", "#N/A", "\\N"}


class _Node(NamedTuple):
    number: int
    code: str
    label: str
    parent_code: str
    parent_label: str


def entries_by_parents(rows: list[Row], mapping: ColumnMap) -> list[Entry]:
    entries = [entry_of(row, mapping) for row in rows]
    nodes = _nodes(rows, entries, mapping)
    # An item with two parents has two rows.
    check_codes([(node.number, node.code) for node in {(n.code, n.label): n for n in reversed(nodes)}.values()][::-1])
    parents = _parent_rows(nodes)
    ancestors = [_ancestors(node, parents) for node in nodes]
    branches = {node.code for node in parents.values()}
    return [
        entry._replace(code=entry.code if mapping["code"] else (node.code,), ancestors=path)
        for entry, node, path in zip(entries, nodes, ancestors, strict=True)
        if node.code not in branches
    ]


def _nodes(rows: list[Row], entries: list[Entry], mapping: ColumnMap) -> list[_Node]:
    key, parent, parent_label = (next(iter(mapping[field]), "") for field in ("id", "parent", "parent_label"))
    codes = [cell(row, key) if key else "".join(entry.code) for row, entry in zip(rows, entries, strict=True)]
    no_parent = NO_PARENT - {*codes}

    def named(row: Row, column: str) -> str:
        text = cell(row, column)
        return "" if text in no_parent and (column == parent_label or not cell(row, parent_label)) else text

    if not parent_label and _are_labels({named(row, parent) for row in rows}, set(codes), entries):
        parent, parent_label = "", parent
    nodes = [
        _Node(row.number, code, entry.label, named(row, parent), named(row, parent_label))
        for row, code, entry in zip(rows, codes, entries, strict=True)
    ]
    # Some tables mark a root by making it its own parent.
    cited = {node.parent_code for node in nodes if node.parent_code != node.code}
    nodes = [
        node._replace(parent_code="") if node.code == node.parent_code in cited and not node.parent_label else node
        for node in nodes
    ]
    if key or mapping["code"]:
        return nodes
    return [node._replace(code=" > ".join(filter(None, (node.parent_label, node.label)))) for node in nodes]


def _are_labels(parents: set[str], codes: set[str], entries: list[Entry]) -> bool:
    """A column named "parent" may hold codes or labels."""
    # Names of groups that have no row of their own are given to every item, and do not all look like codes.
    groups = "" not in parents and any(value != value.upper() and not value[-1].isdigit() for value in parents)
    return not parents & (codes - {""}) and (groups or any(entry.label in parents for entry in entries))


def _parent_rows(nodes: list[_Node]) -> dict[_Node, _Node]:
    """Find the row of each item's parent. A parent whose label is given needs none."""
    by_code = {node.code: node for node in nodes}
    by_label = {node.label: node for node in reversed(nodes)}
    # Parents can only have rows if some item is a root; otherwise a shared code or name is a coincidence.
    has_roots = any(not (node.parent_code or node.parent_label) for node in nodes)
    listed = has_roots and all(node.parent_code in by_code for node in nodes if node.parent_code)
    parents = {}
    for node in nodes:
        if node.parent_code:
            found = by_code.get(node.parent_code)
            # Groups and items are often numbered apart, so that group 3 is not item 3.
            if found and (listed or words(node.parent_label) in ([], words(found.label))):
                parents[node] = found
            elif not node.parent_label:
                message = _("missing parent: no row has the code “%(code)s”. Add it, or a parent_label column.")
                raise row_error(node.number, message % {"code": node.parent_code})
        elif has_roots and (found := by_label.get(node.parent_label)) and found is not node:
            parents[node] = found
    return parents


def _ancestors(node: _Node, parents: dict[_Node, _Node]) -> tuple[str, ...]:
    line = [node]
    while parent := parents.get(line[-1]):
        if parent in line:
            cycle = " → ".join(each.code for each in [*line[line.index(parent) :], parent])
            raise row_error(parent.number, _("its parents form a cycle: %(cycle)s.") % {"cycle": cycle})
        if len(line) == MOST_LEVELS:
            message = _("more than %(limit)d levels above it, or a cycle among its parents.")
            raise row_error(node.number, message % {"limit": MOST_LEVELS})
        line.append(parent)
    return tuple(filter(None, [line[-1].parent_label, *(each.label for each in reversed(line[1:]))]))
