"""Choose the columns of a taxonomy: its leaves' labels, then their codes, then what places them in a tree."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from matching.files.cells import is_heading
from matching.files.columns import Column, Holds, mostly, name_words, names_a_level
from matching.files.leaf_columns import Candidates, is_staggered
from matching.files.outlines import first_extension, is_outline, parents_by_codes, ranks
from matching.files.parents import NO_PARENT
from romulus.tables import Row
from romulus.tables.columns import ColumnMap

FIELDS = ("code", "label", "level", "parent", "parent_label", "id", "depth")
Fields = dict[str, list[Column]]


def recognise(names: Sequence[str], rows: Sequence[Row], given: ColumnMap, notes: list[str]) -> ColumnMap:
    """What the user has given stands, and the other fields are recognised around it."""
    columns = {name: Column(name, position, rows) for position, name in enumerate(names)}
    chosen = {field: [columns[name] for name in listed] for field, listed in given.items()}
    if len(levels := chosen.get("level", [])) == 1 and "depth" not in chosen and _holds_small_numbers(levels[0]):
        chosen["depth"] = chosen.pop("level")  # the other meaning of the word
    if chosen.get("level"):  # a file has one layout
        chosen = {"parent": [], "parent_label": [], "depth": []} | chosen
    free = [column for column in columns.values() if not any(column in listed for listed in chosen.values())]
    depths = [column for column in free if _could_be_depth(column)]
    candidates = Candidates([column for column in free if not column.says_parent and column not in depths])

    label, levels = candidates.labels(chosen.get("label"), chosen.get("level"))
    code = chosen["code"] if "code" in chosen else candidates.code(label, levels)
    if label and "label" not in chosen and not (label[0].says_label or label[0].is_level):
        notes.append(_("The labels were taken from “%(column)s” by its values.") % {"column": label[0].name})
    found = {"code": code, "label": label}
    if label and not chosen.get("depth"):
        found |= _parents(free, candidates.codes, found, chosen)
    found |= chosen
    if not label:
        found = {"code": code, "level": levels}
    elif found.get("parent") or found.get("parent_label"):
        found |= {"level": [], "depth": []}
    else:
        groups = [*levels, *candidates.codes]
        depth = chosen["depth"] if "depth" in chosen else _depth(depths, label[0], code, groups)
        found |= {"level": [] if depth else levels, "depth": depth, "id": []}
    is_tree = any(found.get(field) for field in ("parent", "parent_label", "depth"))
    if len(code) == 1 and not is_tree and "depth" not in chosen and (pair := first_extension(code[0].values)):
        message = _("“%(child)s” extends “%(parent)s”, yet both are leaves. If that is a group, set depth=%(column)s.")
        notes.append(message % {"parent": pair[0], "child": pair[1], "column": code[0].name})
    return {field: [column.name for column in found.get(field, [])] for field in FIELDS}


def _parents(free: list[Column], codes: list[Column], found: Fields, chosen: Fields) -> Fields:
    code, named = found["code"], [each for each in free if each.says_parent and not each.is_aside]
    labels = [each for each in named if each.says_label]
    parents = sorted((each for each in named if each not in labels), key=lambda each: -each.code_rank)
    if not labels and len(parents) > 1 and parents[0].code_rank and not parents[-1].code_rank:
        labels = [parents.pop()]
    if not (parent := next(iter(chosen.get("parent", parents)), None)):
        return {"parent_label": labels[:1]}
    key = max([*code[:1], *codes], key=lambda each: len(parent.distinct & each.distinct), default=None)
    if parent.subject and not labels and "parent" not in chosen and not _is_parent(parent, key, found["label"][0]):
        return {}
    fields = {"parent": [parent], "parent_label": labels[:1]}
    if key and key not in code and _refers_to(parent, key):
        fields["id" if "code" in chosen or (code and code[0].code_rank > key.code_rank) else "code"] = [key]
    return fields


def _refers_to(parent: Column, key: Column) -> bool:
    return mostly([value in key.distinct for value in parent.values if value not in NO_PARENT])


def _is_parent(parent: Column, key: Column | None, label: Column) -> bool:
    """The ROME's `code_rome_parent` is not: it names the job that another was split from, and often the job itself."""
    if parent.holds is Holds.LABELS:
        return parent.cells != label.cells
    if not key or any(mine and mine == up for mine, up in zip(key.cells, parent.cells, strict=True)):
        return False
    return _refers_to(parent, key)


def _holds_small_numbers(column: Column) -> bool:
    return bool(column.values) and all(len(value) == 1 and value.isdigit() for value in column.distinct)


def _could_be_depth(column: Column) -> bool:
    """Small numbers under "Level", or the names of levels under any heading."""
    if not 1 <= len(column.distinct) <= 10 or column.says_label or column.says_parent:
        return False
    if column.says_depth and all(len(value) < 10 and value[-1].isdigit() for value in column.distinct):
        return True
    may_be = column.says_depth or column.is_aside or column.says_scheme or not column.is_level
    kinds = {tuple(name_words(value)) for value in column.distinct}
    return may_be and len(kinds) > 1 and all(map(names_a_level, column.distinct))


def _depth(depths: list[Column], label: Column, code: list[Column], others: list[Column]) -> list[Column]:
    """The column that shows some rows to be the groups of others."""
    cells = list(zip(code[0].cells if len(code) == 1 else [""] * len(label.cells), label.cells, strict=True))
    rows = [at for at, (own, text) in enumerate(cells) if text or is_heading(own, text)]
    codes = [own.split()[0] if code == [label] else text and own for own, text in (cells[at] for at in rows)]
    by_codes = parents_by_codes(codes)
    for column in [*depths, label]:
        levels = ranks([label.rows[at].cells.get(column.name, "") for at in rows], indented=column is label)
        agrees = mostly([levels[child] > levels[up] for child, up in by_codes.items() if child != up])
        if is_outline(levels) or (agrees and column is not label):
            return [column]
    # Where every row names a group that is not itself, as in ESCO, a job with narrower jobs is still a job.
    groups = [each for each in others if each.says_group and each.is_complete and each not in code]
    if all(codes) and any(group.distinct.isdisjoint({*codes, *label.distinct}) for group in groups):
        return []
    return code if (is_staggered(code, label) if len(code) > 1 else by_codes) else []
