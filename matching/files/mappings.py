"""Read the matches that people have already made between two taxonomies."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from matching.engine.leaves import Mapping
from matching.files.cells import cell, row_error
from matching.files.columns import name_words, names_a_code
from matching.files.items import Item, leaves_of
from matching.files.taxonomies import load_taxonomy
from romulus.errors import UserError
from romulus.tables import Expectation, open_file, read_table

_SIDES = ({"source", "from", "origine", "ancien", "old"}, {"target", "to", "cible", "destination", "nouveau", "new"})
# An export's own columns, and the decisions in it that a person took.
_EXPORT = ("id", "code", "decision")
_VALIDATED, _NO_EQUIVALENT = "validated", "no_category"

# A source leaf's position to those of its right targets; none for "no equivalent".
Answers = dict[int, list[int]]


def read_mapping(file: IO[bytes], source: Sequence[Item], target: Sequence[Item]) -> Answers:
    table = read_table(file, Expectation(lambda names: sum(map(bool, _columns(names)))))
    source_column, target_column, decision_column = _columns(table.columns)
    if not (source_column and target_column):
        message = _("No source_code and target_code columns among: %(columns)s.")
        raise UserError(message % {"columns": ", ".join(table.columns[:12])})
    sources = _Finder(source, _("“%(code)s” is not a leaf of the source taxonomy."))
    targets = _Finder(target, _("“%(code)s” is not a leaf of the target taxonomy."))
    answers: Answers = {}
    for row in table:
        decision = cell(row, decision_column).lower() if decision_column else _VALIDATED
        code = cell(row, target_column)
        if decision == _NO_EQUIVALENT or (decision == _VALIDATED and code):
            found = answers.setdefault(sources.find(cell(row, source_column), row.number), [])
            if code and (position := targets.find(code, row.number)) not in found:
                found.append(position)
    if not answers:
        raise UserError(_("The file holds no validated match."))
    return answers


def read_folder(folder: Path) -> list[Mapping]:
    """Read each matches/SOURCE__TARGET.csv, with its taxonomies/SOURCE.csv and taxonomies/TARGET.csv."""
    mappings = []
    for path in sorted(folder.glob("matches/*__*.csv")):
        source, target = (load_taxonomy(folder / f"taxonomies/{name}.csv") for name in path.stem.split("__", 1))
        with open_file(path) as file:
            pairs = answer_pairs(read_mapping(file, source, target))
        mappings.append(Mapping.of(path.stem, leaves_of(source), leaves_of(target), pairs))
    if len(mappings) < 3:
        message = _("%(folder)s must hold at least three matches/SOURCE__TARGET.csv files.")
        raise UserError(message % {"folder": folder})
    return mappings


def answer_pairs(answers: Answers) -> list[tuple[int, int]]:
    return [(source, target) for source, targets in answers.items() for target in targets]


def _columns(names: Collection[str]) -> tuple[str, ...]:
    """The source's column, the target's and the decision's, each empty if absent."""
    plain = {name.strip().lower(): name for name in names}
    if plain.keys() >= set(_EXPORT):
        return tuple(plain[name] for name in _EXPORT)
    sides = ([name for name in names if not side.isdisjoint(name_words(name))] for side in _SIDES)
    return (*(max(side, key=names_a_code, default="") for side in sides), "")


class _Finder:
    """Finds a leaf by its code or, where only one fits, by a code that a spreadsheet has mangled or by its label."""

    def __init__(self, items: Sequence[Item], unknown: str) -> None:
        self.unknown = unknown
        self.exact = {item.code: position for position, item in enumerate(items)}
        self.loose = defaultdict(set)
        for position, item in enumerate(items):
            for text in (item.code, item.label):
                self.loose[_loosely(text)].add(position)

    def find(self, code: str, number: int) -> int:
        if code in self.exact:
            return self.exact[code]
        if code and len(found := self.loose.get(_loosely(code), set())) == 1:
            return next(iter(found))
        raise row_error(number, self.unknown % {"code": code})


def _loosely(text: str) -> str:
    return text.casefold().lstrip("0")
