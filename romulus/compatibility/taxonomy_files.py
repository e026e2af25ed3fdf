"""The released description of a taxonomy's columns, and the readers that took it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from matching.files.items import Item
from matching.files.levels import entries_by_levels
from matching.files.parents import entries_by_parents
from matching.files.recognition import FIELDS, recognise
from matching.files.taxonomies import read_taxonomy, settle_codes
from romulus.tables import Row
from romulus.tables.columns import ColumnMap


@dataclass
class Level:
    label: str = ""
    code: str = ""


@dataclass
class Columns:
    own: Level = field(default_factory=Level)
    parent: Level = field(default_factory=Level)
    parent_either: str = ""
    levels: list[Level] = field(default_factory=list)
    recognised: int = 0

    @classmethod
    def of(cls, names: Collection[str]) -> "Columns":
        found = recognise(list(names), [], {}, [])
        code, label, parent, parent_label = (
            "".join(found[name][-1:]) for name in ("code", "label", "parent", "parent_label")
        )
        either = parent if parent.strip().lower() == "parent" and not parent_label else ""
        levels = [Level(name) for name in found["level"]]
        if len(levels) == len(found["code"]) > 1:
            code, levels = "", [Level(*pair) for pair in zip(found["level"], found["code"], strict=True)]
        parents = Level(parent_label, "" if either else parent)
        return cls(Level(label, code), parents, either, levels, sum(map(len, found.values())))

    @property
    def names_parents(self) -> bool:
        return bool(self.parent.code or self.parent.label or self.parent_either)


def _mapping(columns: Columns) -> ColumnMap:
    own, parent, either = columns.own, columns.parent, columns.parent_either
    named = {
        "code": [own.code] if own.code or own.label else [level.code for level in columns.levels],
        "label": [own.label],
        "level": [level.label for level in columns.levels],
        "parent": [parent.code or either],
        "parent_label": [parent.label or (either if parent.code else "")],
    }
    return {name: list(filter(None, named.get(name, []))) for name in FIELDS}


def leaves_by_levels(rows: list[Row], columns: Columns) -> list[Item]:
    mapping = _mapping(columns)
    return list(settle_codes(entries_by_levels(rows, mapping), bool(mapping["code"])).values())


def leaves_by_parents(rows: list[Row], columns: Columns) -> list[Item]:
    return list(settle_codes(entries_by_parents(rows, _mapping(columns)), coded=True).values())


def store_file(file: Any, name: str, user: Any) -> Any:
    from matching.taxonomies import store_taxonomy

    return store_taxonomy(name or PurePath(file.name or "").stem, read_taxonomy(file), user)
