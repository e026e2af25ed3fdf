"""Taxonomies written with one column per level. A flat list is the case with a single one."""

from collections.abc import Iterator
from itertools import pairwise

from django.utils.translation import gettext as _

from matching.files.cells import Entry, cell, code_parts, entry_of, row_error
from romulus.tables import Row
from romulus.tables.columns import ColumnMap


def entries_by_levels(rows: list[Row], mapping: ColumnMap) -> list[Entry]:
    if mapping["label"]:
        return list(_under_groups(rows, mapping))
    paths = list(_paths(rows, mapping["level"]))
    branches = {path[:depth] for path in paths for depth in range(1, len(path))}
    entries = []
    for row, path in zip(rows, paths, strict=True):
        if path not in branches:
            code = code_parts(row, mapping["code"])
            if len(mapping["code"]) == len(mapping["level"]) and len(code) != len(path):
                code = ()  # its group's code is not its own
            entries.append(Entry(row.number, code, path[-1], path[:-1]))
    return entries


def _under_groups(rows: list[Row], mapping: ColumnMap) -> Iterator[Entry]:
    levels = mapping["level"]
    merged = [_is_merged(rows, level, mapping["label"][0]) for level in levels]
    blanks = any(merged) and not all(cell(row, levels[-1]) for row in rows)
    above = [""] * len(levels)
    for row in rows:
        groups = [cell(row, level) for level in levels]
        opens = any(groups)
        for depth, group in enumerate(groups):
            if group and group != above[depth]:
                break
            groups[depth] = group or (above[depth] if merged[depth] else "")
        above = groups
        # A row that only opens a group has no label. With a code, it may instead be an item that lacks one.
        is_heading = opens and (blanks or not (mapping["code"] and cell(row, mapping["code"][-1])))
        if not is_heading or any(cell(row, column) for column in mapping["label"]):
            yield entry_of(row, mapping)._replace(ancestors=tuple(filter(None, groups)))


def _is_merged(rows: list[Row], level: str, label: str) -> bool:
    """Merged cells and outlines name a group once, to the left of its items."""
    names = list(rows[0].cells)
    if label in names and level in names and names.index(level) > names.index(label):
        return False
    cells = [(cell(row, level), cell(row, label)) for row in rows]
    return not any(one[0] and one[0] == other[0] and one[1] for one, other in pairwise(cells))


def _paths(rows: list[Row], levels: list[str]) -> Iterator[tuple[str, ...]]:
    above: list[str] = []
    for row in rows:
        labels = [cell(row, level) for level in levels]
        filled = [depth for depth, label in enumerate(labels) if label]
        if not filled:
            raise row_error(row.number, _("the label is empty."))
        # Merged cells and outlines leave the first levels blank: they are those of the row above.
        above = above[: filled[0]] + labels[filled[0] : filled[-1] + 1]
        if len(above) <= filled[-1] or not above[0]:
            raise row_error(row.number, _("missing parent: a level above “%(label)s” is empty.") % {"label": above[-1]})
        yield tuple(filter(None, above))
