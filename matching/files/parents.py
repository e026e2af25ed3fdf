"""Taxonomies written with one row per item, which names its parent by code or by label."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from matching.files.cells import cell, check_codes, label_in, row_error
from matching.files.columns import Columns, Level
from matching.files.items import MOST_LEVELS, Item
from ranking.words import words
from romulus.tables import Row


class _Node(NamedTuple):
    number: int
    code: str
    label: str
    parent_code: str
    parent_label: str


def leaves_by_parents(rows: list[Row], columns: Columns) -> list[Item]:
    own, parent = columns.own, _parent_columns(rows, columns)
    nodes = [
        _Node(
            row.number, cell(row, own.code), label_in(row, own.label), cell(row, parent.code), cell(row, parent.label)
        )
        for row in rows
    ]
    if not own.code:
        nodes = [node._replace(code=" > ".join(filter(None, (node.parent_label, node.label)))) for node in nodes]
    check_codes([(node.number, node.code) for node in nodes])
    parents = _parent_rows(nodes)
    ancestors = [_ancestors(node, parents) for node in nodes]
    branches = set(parents.values())
    return [
        Item(node.code, node.label, path) for node, path in zip(nodes, ancestors, strict=True) if node not in branches
    ]


def _parent_columns(rows: list[Row], columns: Columns) -> Level:
    """Settle whether a column named "parent" holds codes or labels."""
    either, named = columns.parent_either, columns.parent
    if not either or named.code or named.label:
        return Level(named.label or either, named.code or either)
    values = {cell(row, either) for row in rows}
    codes, labels = ({cell(row, column) for row in rows} - {""} for column in (columns.own.code, columns.own.label))
    # Names of groups that have no row of their own are given to every item, and do not all look like codes.
    groups = "" not in values and any(value != value.upper() and not value[-1].isdigit() for value in values)
    return Level(label=either) if not values & codes and (groups or values & labels) else Level(code=either)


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
