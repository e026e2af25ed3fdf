"""Tell what each column of a taxonomy file holds, from its French or English name."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from ranking.words import words

_CODE = {"code", "codes", "id", "identifiant", "identifier", "key", "cle", "ref", "reference"}
_LABEL = {"label", "labels", "libelle", "libelles", "lib", "name", "nom", "title", "titre", "intitule", "designation"}
_PARENT = {"parent", "parente", "pere", "mere", "broader"}
_LEVEL_NAME = re.compile(
    r"(sous|sub|grand)?(domaine?|famille|family|categorie|category|secteur|sector|groupe?|section|division|classe?"
    r"|filiere|branche|fonction|function|metier|job|occupation|specialite)s?"
)
_NUMBERED_LEVEL = re.compile(r"(?:level|niveau|niv|lvl|l|n)(\d+)")
_FILLERS = {"de", "du", "la", "of", "the"}


def name_words(name: str) -> list[str]:
    """Split "parent_code", "Code du parent" or "parentCode" into words."""
    return [word for word in words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) if word not in _FILLERS]


def names_a_code(name: str) -> bool:
    return not _CODE.isdisjoint(name_words(name))


@dataclass
class Level:
    label: str = ""
    code: str = ""


@dataclass
class Columns:
    """Each is a column's name, or empty where the file has none."""

    own: Level = field(default_factory=Level)
    parent: Level = field(default_factory=Level)
    # A column named just "parent" may hold codes or labels.
    parent_either: str = ""
    levels: list[Level] = field(default_factory=list)
    recognised: int = 0

    @classmethod
    def of(cls, names: Collection[str]) -> "Columns":
        columns = cls()
        levels: dict[tuple[int, str], Level] = {}
        for name in names:
            found = name_words(name)
            subject = "".join(word for word in found if word not in _CODE | _LABEL)
            if subject in _PARENT and len(found) == 1:
                level = Level()
                columns.parent_either = name
            elif subject in _PARENT:
                level = columns.parent
            elif found and subject in ("", "fr", "en", "item", "leaf", "feuille") and found != [subject]:
                level = columns.own
            elif numbered := _NUMBERED_LEVEL.fullmatch(subject):
                level = levels.setdefault((int(numbered[1]), ""), Level())
            elif _LEVEL_NAME.fullmatch(subject):
                level = levels.setdefault((0, subject), Level())
            else:
                continue
            columns.recognised += 1
            if names_a_code(name):
                level.code = level.code or name
            else:
                level.label = level.label or name
        # Numbered levels go by their number, and named ones from left to right.
        columns.levels = [levels[key] for key in sorted(levels, key=lambda key: key[0]) if levels[key].label]
        if not columns.own.label and len(columns.levels) == 1:
            only = columns.levels.pop()
            columns.own = Level(only.label, only.code or columns.own.code)
        return columns

    @property
    def names_parents(self) -> bool:
        return bool(self.parent.code or self.parent.label or self.parent_either)
