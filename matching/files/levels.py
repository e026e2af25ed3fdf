"""Taxonomies written with one column per level. A flat list is the case with a single one."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from matching.files.cells import cell, check_codes, label_in, row_error
from matching.files.columns import Columns
from matching.files.items import Item
from romulus.tables import Row


def leaves_by_levels(rows: list[Row], columns: Columns) -> list[Item]:
    paths = list(_paths(rows, columns))
    branches = {path[:depth] for path in paths for depth in range(1, len(path))}
    numbered = []
    for row, path in zip(rows, paths, strict=True):
        if path not in branches or columns.own.label:
            level_code = "" if columns.own.label else columns.levels[len(path) - 1].code
            code = cell(row, columns.own.code or level_code) if columns.own.code or level_code else " > ".join(path)
            numbered.append((row.number, Item(code, path[-1], path[:-1])))
    check_codes([(number, item.code) for number, item in numbered])
    return [item for _number, item in numbered]


def _paths(rows: list[Row], columns: Columns) -> Iterator[tuple[str, ...]]:
    above: list[str] = []
    for row in rows:
        labels = [cell(row, level.label) for level in columns.levels]
        if columns.own.label:
            yield (*filter(None, labels), label_in(row, columns.own.label))
            continue
        filled = [depth for depth, label in enumerate(labels) if label]
        if not filled:
            raise row_error(row.number, _("the label is empty."))
        # Merged cells and outlines leave the first levels blank: they are those of the row above.
        above = above[: filled[0]] + labels[filled[0] : filled[-1] + 1]
        if len(above) <= filled[-1] or not all(above):
            raise row_error(row.number, _("missing parent: a level above “%(label)s” is empty.") % {"label": above[-1]})
        yield tuple(above)
