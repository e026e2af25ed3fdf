"""Taxonomies whose groups are rows too, told by a level number, an indentation, or codes that extend their parent's."""

import re
from collections.abc import Sequence
from itertools import pairwise

from django.utils.translation import gettext as _

from matching.files.cells import Entry, cell, code_parts, entry_of, row_error
from matching.files.columns import mostly
from matching.files.items import MOST_LEVELS
from ranking.words import words
from romulus.tables import Row
from romulus.tables.columns import ColumnMap

# By position, the parent of each row that has one. A row that is its own parent is a heading with nothing under it.
Parents = dict[int, int]
_SECTION = re.compile(r"(?i:section |partie )?(?:[A-Z]{1,2}|[IVX]+)\.?|")
_SEPARATORS = re.compile(r"[\W_]+")
_LONGEST_CODE = 60


def entries_by_depth(rows: list[Row], mapping: ColumnMap) -> list[Entry]:
    entries = [entry_of(row, mapping) for row in rows]
    parents = _parents(rows, entries, mapping)
    groups = set(parents.values())
    leaves = []
    for position, entry in enumerate(entries):
        if position not in groups:
            line = [position]
            while parents.get(line[-1], line[-1]) != line[-1]:
                line.append(parents[line[-1]])
                if len(line) > MOST_LEVELS:
                    raise row_error(entry.number, _("more than %(limit)d levels above it.") % {"limit": MOST_LEVELS})
            leaves.append(entry._replace(ancestors=tuple(entries[up].label for up in reversed(line[1:]))))
    return leaves


def _parents(rows: list[Row], entries: list[Entry], mapping: ColumnMap) -> Parents:
    columns = mapping["depth"]
    if len(columns) > 1:
        return _by_order([len(code_parts(row, columns)) for row in rows])
    codes = [entry.code[-1] if entry.code else "" for entry in entries]
    if columns == mapping["code"]:
        return parents_by_codes(codes) or _by_prefix([_SEPARATORS.sub("", code) for code in codes])
    indented = columns == mapping["label"]
    if not indented and (blank := next((row for row in rows if not cell(row, columns[0])), None)):
        raise row_error(blank.number, _("“%(column)s” is empty.") % {"column": columns[0]})
    depths = ranks([row.cells.get(columns[0], "") for row in rows], indented)
    # Codes are surer than the order of the rows, which sorting upsets.
    by_codes = {child: up for child, up in parents_by_codes(codes).items() if depths[up] < depths[child]}
    return _by_order(depths) | by_codes


def ranks(cells: Sequence[str], indented: bool) -> list[int]:
    """Each row's depth. Levels that have names go down in the order in which they first come."""
    if indented:
        return [len(text) - len(text.lstrip()) for text in cells]
    texts = [" ".join(words(text)) for text in cells]
    numbers = [re.search(r"\d{1,3}", text) for text in texts]
    if any(numbers):
        return [int(number[0]) if number else 0 for number in numbers]
    order = {text: rank for rank, text in enumerate(dict.fromkeys(texts))}
    return [order[text] for text in texts]


def is_outline(depths: Sequence[int]) -> bool:
    """A column named "Level" may as well hold grades, which go up and down at random."""
    if not depths or depths[0] != min(depths) or depths[0] > 1:
        return False
    steps = {depth: step for step, depth in enumerate(sorted(set(depths)))}
    groups = set(_by_order(depths).values())
    tops = [position in groups for position, depth in enumerate(depths) if depth == depths[0]]
    gradual = all(steps[below] <= steps[above] + 1 for above, below in pairwise(depths))
    return mostly(tops) or (gradual and 2 * sum(tops) > len(tops))


def _by_order(depths: Sequence[int]) -> Parents:
    parents: Parents = {}
    open_rows: list[int] = []
    for position, depth in enumerate(depths):
        while open_rows and depths[open_rows[-1]] >= depth:
            open_rows.pop()
        if open_rows:
            parents[position] = open_rows[-1]
        open_rows.append(position)
    return parents


def parents_by_codes(codes: Sequence[str]) -> Parents:
    """Nothing, unless the codes make a tree as a whole: P1 is not the parent of P10."""
    headings = _headings(codes)
    parents = _tree(["" if position in headings else code for position, code in enumerate(codes)])
    in_order = _by_order([position not in headings for position in range(len(codes))])
    if 2 * len(set(in_order.values())) > len(headings) or (headings and not codes[0]):
        parents = in_order | parents
    return parents | {heading: heading for heading in headings}


def first_extension(codes: Sequence[str]) -> tuple[str, str] | None:
    """A code, and one that extends it by more than serial numbers do."""
    pairs = ((codes[up], codes[child]) for child, up in _by_prefix(codes).items())
    return next((pair for pair in pairs if not re.fullmatch(r"\D*\d*", pair[1])), None)


def _headings(codes: Sequence[str]) -> set[int]:
    """Rows with no code, or with a letter among numbers as the NAF's sections have, when the file opens with one."""
    lettered = mostly([code[0].isdigit() for code in codes if not _SECTION.fullmatch(code)])
    headings = {at for at, code in enumerate(codes) if not code or (lettered and _SECTION.fullmatch(code))}
    return headings if 0 in headings and len(codes) - 1 not in headings else set()


def _tree(codes: list[str]) -> Parents:
    plain = [_SEPARATORS.sub("", code) for code in codes]
    if not any(map(str.isdigit, "".join(plain))) and len(min(filter(None, plain), key=len, default="")) > 3:
        return {}  # words
    if not _is_counter(codes):
        if len(set(map(len, filter(None, plain)))) > 1:
            # In a numbered outline 1.10 follows 1.9, but in the NAF 01.11 is under 01.1.
            numbered = any("." in code for code in codes) and all(code.isdigit() for code in plain if code)
            if (_is_full if numbered else _is_tree)(parents := _by_prefix(plain), plain):
                return parents
        elif any(code.endswith("00") for code in codes) and not any(code.endswith(".00") for code in codes):
            # 11-0000, 11-1000, 11-1010. In O*NET, 11-1011.00 is a job like 11-1011.03.
            stems = [code.rstrip("0") for code in plain]
            parents = _by_prefix(stems)
            roots = [code.endswith("00") for at, code in enumerate(codes) if code and at not in parents]
            is_plausible = len(set(parents.values())) > 1 or codes[0].endswith("000")
            if mostly(roots) and is_plausible and _is_full(parents, stems):
                return parents
    parents = _by_prefix([code and _SEPARATORS.sub(".", code).rstrip(".") + "." for code in codes])
    return parents if 2 * len(parents) >= sum(map(bool, codes)) else {}


def _by_prefix(codes: Sequence[str]) -> Parents:
    first = {code: position for position, code in reversed(list(enumerate(codes)))}
    parents = {}
    for position, code in enumerate(codes):
        prefixes = (code[:length] for length in range(min(len(code) - 1, _LONGEST_CODE), 0, -1))
        if prefix := next((prefix for prefix in prefixes if prefix in first), None):
            parents[position] = first[prefix]
    return parents


def _is_counter(codes: Sequence[str]) -> bool:
    """1, 2, 3… or P1, P2, P3…: few gaps, or last digits that run up to 9, which few groups have children for."""
    found = [re.fullmatch(r"(\D*)(\d{1,9})", code) for code in codes if code]
    parts = [each.groups() for each in found if each]
    if len(parts) < len(found) or len({stem for stem, _number in parts}) != 1:
        return False
    numbers = [int(number) for _stem, number in parts]
    density = len(set(numbers)) / (max(numbers) - min(numbers) + 1)
    high = sum(number % 10 > 5 for number in numbers) / len(numbers)
    return density > 0.7 or (len(numbers) > 30 and high > 0.28)


def _is_tree(parents: Parents, codes: Sequence[str]) -> bool:
    """Either the branches all go down, or each row comes right under its parent."""
    groups, longest = set(parents.values()), max(map(len, codes))
    roots = [position for position, code in enumerate(codes) if code and position not in parents]
    if _is_full(parents, codes) or (len(roots) > 1 and mostly([root in groups for root in roots])):
        return True
    nested = all(up < child and codes[child - 1].startswith(codes[up]) for child, up in parents.items())
    # An extract may give some leaves without their groups.
    is_deep = any(len(codes[up]) < longest - 1 for up in groups)
    bare = [root for root in roots if root not in groups and not (is_deep and len(codes[root]) == longest)]
    return bool(parents) and nested and len(bare) < len(groups.intersection(roots))


def _is_full(parents: Parents, codes: Sequence[str]) -> bool:
    lengths = {position: len(code) for position, code in enumerate(codes) if code}
    shortest, longest, groups = (
        min(lengths.values(), default=0),
        max(lengths.values(), default=0),
        set(parents.values()),
    )
    placed = mostly([position in parents or position in groups for position in lengths])
    return placed and shortest < longest and mostly([at in groups for at, size in lengths.items() if size < longest])
