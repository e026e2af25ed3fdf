"""Read the matches that people have already made between two taxonomies."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

from django.utils.translation import gettext as _

from matching.engine.leaves import Mapping
from matching.files.cells import cell, row_error
from matching.files.columns import name_words, names_a_code
from matching.files.items import Item, leaves_of
from matching.files.taxonomies import load_taxonomy
from romulus.errors import UserError
from romulus.tables import Expectation, Row, open_file, read_table

_SIDES = ({"source", "from", "origine", "ancien", "old"}, {"target", "to", "cible", "destination", "nouveau", "new"})
# An export's own columns, and the words of its `decision` column, with those that a person may type there.
_EXPORT = ("id", "code", "decision")
_VALIDATED = {"validated", "validé", "validée", "valide", "ok", ""}
_NO_EQUIVALENT = "no_category"
_UNDECIDED = {"auto", "review", "pending"}
_LISTED_CODES = 200

# A source leaf's position to those of its right targets; none for "no equivalent".
Answers = dict[int, list[int]]


@dataclass
class MappingFile:
    answers: Answers
    left_out: int = 0  # rows with no target, or with only Romulus's own suggestion
    # Of an export: the labels of each leaf's decision when it was written, or None if there was none;
    shown: dict[int, str | None] = field(default_factory=dict)
    # the leaves that were edited since; and whether it lacks the column of other targets.
    corrected: list[int] = field(default_factory=list)
    first_only: bool = False

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "MappingFile":
        mapping = cls(**stored)
        mapping.answers = {int(leaf): targets for leaf, targets in mapping.answers.items()}  # JSON's keys are text
        mapping.shown = {int(leaf): labels for leaf, labels in mapping.shown.items()}
        return mapping


def joined(texts: Iterable[str]) -> str:
    """Several codes or labels in one cell. Either may hold commas."""
    return " | ".join(texts)


def read_mapping(file: IO[bytes], source: Sequence[Item], target: Sequence[Item]) -> Answers:
    return read_mapping_file(file, source, target).answers


def read_mapping_file(
    file: IO[bytes], source: Sequence[Item], target: Sequence[Item], folds: Sequence[dict[str, str]] = ({}, {})
) -> MappingFile:
    """`folds` gives, for each side, the leaf that stands for a finer code."""
    table = read_table(file, Expectation(lambda names: sum(map(bool, _columns(names)))))
    source_column, target_column, decision_column = _columns(table.columns)
    if not (source_column and target_column):
        message = _("No source_code and target_code columns among: %(columns)s.")
        raise UserError(message % {"columns": ", ".join(table.columns[:12])})
    sources, targets = _Finder(source, folds[0]), _Finder(target, folds[1])
    names = _by_plain_name(table.columns)
    mapping = MappingFile({}, first_only=bool(decision_column) and "other_codes" not in names)
    for row in table:
        if decision_column:
            _read_exported(row, names, sources, targets, mapping)
        elif code := cell(row, target_column):
            _add(mapping, sources.find(cell(row, source_column), row.number), targets.find_all(code, row.number))
        else:
            mapping.left_out += 1
    _check_known(sources, targets)
    if not mapping.answers:
        raise UserError(_("The file holds no validated match. To accept a suggestion, set its decision to validated."))
    return mapping


def _read_exported(
    row: Row, names: dict[str, str], sources: "_Finder", targets: "_Finder", mapping: MappingFile
) -> None:
    """A row is a person's if it says so, or if its codes are no longer those that it was written with."""

    def parts(name: str) -> list[str]:
        # Unlike codes, labels and suggestions put together may be longer than a cell is allowed to be.
        text = row.cells.get(names.get(name, ""), "")
        return [" ".join(part.split()) for part in re.split(r"\n| \| ", text) if part.strip()]

    decision, code = cell(row, names["decision"]).lower(), cell(row, names["code"])
    if decision not in {*_VALIDATED, *_UNDECIDED, _NO_EQUIVALENT}:
        message = _("the decision “%(decision)s” is unknown: write validated, or no_category for no equivalent.")
        raise row_error(row.number, message % {"decision": decision})
    codes = [code, *parts("other_codes")]
    found = [position for text in codes if text for position in targets.find_all(text, row.number)]
    labels = joined([*parts("label"), *parts("other_labels")])
    matched = joined(" ".join(targets.items[position].label.split()) for position in found)
    suggested = parts("suggestions_code") or parts("suggestions")
    if decision in _UNDECIDED and suggested and len(found) == 1:
        edited = not f"{suggested[0]} ".startswith(f"{targets.items[found[0]].code} ")
        if not edited and labels != matched and (relabelled := targets.lookup(labels)) not in (None, found[0]):
            found, edited = [relabelled], True
    else:
        edited = labels != matched and "label" in names
    if decision == _NO_EQUIVALENT and labels and not edited:
        found, edited = [], True  # only the decision was changed
    if decision == _NO_EQUIVALENT or (found and (edited or decision in _VALIDATED)):
        leaf = sources.find(cell(row, names["id"]), row.number)
        _add(mapping, leaf, found)
        mapping.shown.setdefault(leaf, None if decision in _UNDECIDED or "label" not in names else labels)
        if edited:
            mapping.corrected.append(leaf)
    else:
        mapping.left_out += 1


def _add(mapping: MappingFile, leaf: int, targets: list[int]) -> None:
    mapping.answers[leaf] = list(dict.fromkeys([*mapping.answers.get(leaf, []), *targets]))


def _check_known(sources: "_Finder", targets: "_Finder") -> None:
    """One message for all the unknown codes, so that the file is mended in one go."""
    wordings = (
        (sources, _("“%(code)s” is not a leaf of the source taxonomy."), _("Not in the source taxonomy: %(codes)s.")),
        (targets, _("“%(code)s” is not a leaf of the target taxonomy."), _("Not in the target taxonomy: %(codes)s.")),
    )
    problems = []
    for finder, one, several in wordings:
        listed = [_("“%(code)s” (row %(row)d)") % {"code": code, "row": row} for code, row in finder.unknown.items()]
        if len(listed) > _LISTED_CODES:
            listed[_LISTED_CODES:] = [_("and %(count)d more") % {"count": len(listed) - _LISTED_CODES}]
        if len(listed) > 1:
            problems.append(several % {"codes": ", ".join(listed)})
        else:
            problems += [str(row_error(row, one % {"code": code})) for code, row in finder.unknown.items()]
    if problems:
        raise UserError(" ".join(problems))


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


def _by_plain_name(names: Collection[str]) -> dict[str, str]:
    return {"_".join(name_words(name)): name for name in names}


def _columns(names: Collection[str]) -> tuple[str, ...]:
    """The source's column, the target's and the decision's, each empty if absent."""
    plain = _by_plain_name(names)
    if plain.keys() >= set(_EXPORT):
        return tuple(plain[name] for name in _EXPORT)
    sides = ([name for name in names if not side.isdisjoint(name_words(name))] for side in _SIDES)
    return (*(max(side, key=names_a_code, default="") for side in sides), "")


class _Finder:
    """Finds a leaf by its code or, where only one fits, by a code that a spreadsheet has mangled or by its label."""

    def __init__(self, items: Sequence[Item], folds: dict[str, str]) -> None:
        self.items, self.folds = items, folds
        self.unknown: dict[str, int] = {}  # each with its first row
        self.exact = {item.code: position for position, item in enumerate(items)}
        self.loose = defaultdict(set)
        for position, item in enumerate(items):
            for text in (item.code, item.label):
                self.loose[_loosely(text)].add(position)

    def lookup(self, code: str) -> int | None:
        if code in self.exact:
            return self.exact[code]
        if code and len(found := self.loose.get(_loosely(code), set())) == 1:
            return next(iter(found))
        return self.exact.get(self.folds.get(code.upper(), ""))

    def find(self, code: str, number: int) -> int:
        """An unknown code is noted and reading goes on, with any position, since the file will be refused."""
        if (position := self.lookup(code)) is None:
            self.unknown.setdefault(code, number)
        return position or 0

    def find_all(self, text: str, number: int) -> list[int]:
        """A cell may list several codes."""
        parts = [part.strip() for part in re.split(r"[|,;]", text) if part.strip()]
        several = self.lookup(text) is None and any(self.lookup(part) is not None for part in parts)
        return [self.find(code, number) for code in (parts if several else [text])]


def _loosely(text: str) -> str:
    return text.casefold().lstrip("0")
