"""Among columns of labels and of codes, tell those of the leaves from those of their groups."""

from functools import cache

from matching.files.cells import CODE_AND_LABEL
from matching.files.columns import MOST, Column, Holds, mostly
from ontology.titles import CONVINCING, title_share

LONG_TEXT = 80  # characters


class Candidates:
    def __init__(self, columns: list[Column]) -> None:
        usable = [each for each in columns if each.values or _is_surely_needed(each) or not each.rows]
        if any(each.holds is Holds.LABELS and not each.is_aside for each in usable):
            usable = [each for each in usable if not each.is_aside]
        self.codes = [each for each in usable if each.holds is Holds.CODES]
        self.texts = [each for each in usable if each.holds is Holds.LABELS]
        self.named = [each for each in self.texts if each.says_label or (each.is_level and not each.says_prose)]
        self.code_of = cache(self._code_of)

    def labels(self, label: list[Column] | None, levels: list[Column] | None) -> tuple[list[Column], list[Column]]:
        """The leaves' column and the levels above it; or levels alone, where a leaf is its row's last filled one."""
        if label is None and levels:
            return [each for each in self.named if each.is_plain][:1], levels
        if label is None:
            label, found = self._guess()
        else:
            found = self._levels(self.named, label[0]) if label else self._levels(self._named_levels())
        return label, [level for level in (found if levels is None else levels) if level not in label]

    def _named_levels(self) -> list[Column]:
        return [each for each in self.named if each.is_level]

    def _guess(self) -> tuple[list[Column], list[Column]]:
        levels = self._levels(self._named_levels())
        own = [each for each in self.named if not each.says_group and each.number is None]
        if any(each.number is not None for each in levels):
            own = [each for each in own if each.job_rank or each.is_plain]
        if not (leaf := self._finest(own) or self._by_values(levels)):
            return (levels, []) if len(levels) == 1 else ([], levels)
        is_the_label = leaf.says_label and own == [leaf]  # a blank in it is a fault, not a shorter branch
        if len(levels) > 1 and leaf in levels and not levels[-1].is_complete and not is_the_label:
            return [], levels
        if len(levels) == 1 and levels[0].fineness > 0 and len(leaf.distinct) < MOST * len(levels[0].distinct):
            return [], [leaf, *levels]  # "Name", then "Subcategory"
        return [leaf], self._levels(self.named or self.texts, leaf)

    def _finest(self, columns: list[Column]) -> Column | None:
        def likelihood(each: Column) -> tuple[float, ...]:
            rank = each.job_rank + each.fineness / 2 if each.job_rank else 2.25 if each.says_scheme else 0
            return each.is_plain, rank, each.wording, self._code_length(each), -each.position

        return max(_most_varied(columns), key=likelihood, default=None)

    def _by_values(self, levels: list[Column]) -> Column | None:
        """No name announces the leaves: they are in another column if it says more than the levels do."""
        paths = len(set(zip(*(level.cells for level in levels), strict=True)))
        subjects = {level.subject for level in levels}
        lacks_a_label = any(code.says_group and code.subject not in subjects for code in self.codes)

        def are_jobs(each: Column) -> bool:
            return title_share(each.values[:100]) > CONVINCING

        def says_more(each: Column) -> bool:
            if not levels or (each.says_prose and lacks_a_label):
                return True
            if not all(level.is_complete for level in levels):
                return len(levels) == 1 and not each.says_prose and MOST * len(each.values) > len(levels[0].values)
            return MOST * len(each.distinct) > paths or (not each.says_prose and are_jobs(each))

        def likelihood(each: Column) -> tuple[float, ...]:
            return not all(map(str.isupper, each.values)), are_jobs(each), len(each.distinct) == most, -each.position

        others = [each for each in self.texts if each not in self.named and says_more(each)]
        # A definition is the finest of all, but a poor label beside anything else.
        others = [each for each in others if mostly([len(value) < LONG_TEXT for value in each.values])] or others
        most = max((len(each.distinct) for each in others), default=0)
        return others[0] if len(others) == 1 else max(_most_varied(others), key=likelihood, default=None)

    def _levels(self, columns: list[Column], leaf: Column | None = None) -> list[Column]:
        """From the top down, with one wording of each."""
        kept = [leaf] if leaf else []
        for each in sorted(columns, key=lambda each: (not each.says_label, -each.wording)):
            if not any(self._rewords(each, other) for other in kept) and (not leaf or self._is_above(each, leaf)):
                kept.append(each)
        levels = [each for each in kept if each is not leaf]
        counted, coded = all(each.is_complete for each in levels), all(map(self.code_of, levels))

        def depth(each: Column) -> tuple[float, ...]:
            if each.number is not None:
                return 0, each.number
            # "Sous-famille" comes after "Famille", wherever it stands.
            wholes = [other.position + 0.5 for other in levels if each.fineness > 0 and other.stem & each.stem]
            size, length = len(each.distinct) if counted else 0, self._code_length(each) if coded else 0
            return (
                1,
                not each.says_group,
                size,
                length,
                min(each.fineness, 0),
                max([each.position, *wholes]),
                each.fineness,
            )

        return sorted(levels, key=depth)

    def _rewords(self, one: Column, other: Column) -> bool:
        """Two columns named "Label" are two levels if each follows a code of its own."""
        if one.subject != other.subject or not self.named:
            return one is other
        return bool(one.subject) or not (self.code_of(one) and self.code_of(other)) or one is other

    def _is_above(self, column: Column, leaf: Column) -> bool:
        size, leaves = len(column.distinct), len(leaf.distinct)
        if column.says_group or column.number is not None:
            return MOST * size <= leaves or not leaf.says_group
        if column.job_rank or column.is_plain or (column.says_label and self.code_of(column)):
            broader = 0 < column.job_rank < (leaf.job_rank or 9) and not column.says_scheme
            shorter = 0 < self._code_length(column) < self._code_length(leaf)
            return 0 < size <= leaves and (size < MOST * leaves or broader or shorter)
        nests = len(set(zip(column.cells, leaf.cells, strict=True))) == leaves
        return not self.named and column.position < leaf.position and nests and 1 < size < MOST * leaves

    def _code_of(self, label: Column) -> Column | None:
        """The code with the same subject or, if the name has none, the one just before it."""
        if not label.subject:
            return next((code for code in self.codes if code.position == label.position - 1), None)
        same = [code for code in self.codes if code.subject == label.subject]
        return max(same, key=lambda code: code.code_rank, default=None)

    def _code_length(self, label: Column) -> int:
        return max(map(len, code.distinct), default=0) if (code := self.code_of(label)) else 0

    def code(self, label: list[Column], levels: list[Column]) -> list[Column]:
        if not (label or levels):
            return [each for each in self.codes if each.is_plain][:1]
        leaf, above = (label[0], levels) if label else (levels[-1], levels[:-1])
        own, theirs = self.code_of(leaf), [code for level in above if (code := self.code_of(level))]
        if not label and own and len(theirs) == len(above) and not own.is_complete:
            return [*theirs, own]
        others = [code for code in self.codes if code not in theirs or code is own]
        steps = [code for code in others if code.is_level or not (code.subject or code.code_rank)]
        if label and len(steps) > 1 and is_staggered(steps, leaf) and _tells_apart(steps, leaf):
            return steps
        fitting = [code for code in others if _could_be_code(code, leaf, code is own)]
        fitting.sort(key=lambda code: any(code.position == level.position + 1 for level in above))
        best = max(fitting, key=lambda code: _code_likelihood(code, leaf, code is own), default=None)
        if best and best.subject and not _tells_apart([best], leaf) and _tells_apart([*theirs, best], leaf):
            return [*theirs, best]  # numbered anew within each group
        if not best and leaf.values and all(map(CODE_AND_LABEL.fullmatch, leaf.values)):
            return label
        return [best] if best else []


def _is_surely_needed(column: Column) -> bool:
    """Such a column counts even when empty: the user is told so, rather than given families for leaves."""
    return column.number is not None or column.is_plain or (column.says_label and bool(column.job_rank))


def _most_varied(columns: list[Column]) -> list[Column]:
    most = max((len(each.distinct) for each in columns), default=0)
    return [each for each in columns if len(each.distinct) >= MOST * most]


def is_staggered(codes: list[Column], label: Column) -> bool:
    """Whether rows stop at different columns of codes, the first row at the first."""
    rows = [cells for text, *cells in zip(label.cells, *(code.cells for code in codes), strict=True) if text]
    goes_down = 2 * sum(any(cells[1:]) for cells in rows) >= len(rows)
    return mostly([any(cells) for cells in rows]) and not any(rows[0][1:]) and goes_down


def _tells_apart(codes: list[Column], label: Column) -> bool:
    rows = {row for row in zip(label.cells, *(code.cells for code in codes), strict=True) if row[0] and any(row[1:])}
    return len({row[1:] for row in rows}) >= MOST * len(rows)


def _could_be_code(code: Column, label: Column, paired: bool) -> bool:
    if (paired and label.subject) or code.is_plain:
        return True  # if it is faulty, the user is told in which row
    filled = [bool(cell) for cell, text in zip(code.cells, label.cells, strict=True) if text]
    if 2 * sum(filled) < len(filled) or not _tells_apart([code], label):
        return False
    if code.says_group and not label.says_group:
        return code.position == label.position - 1 and not code.says_scheme
    # Bare numbers to the right of the labels are more often head counts than codes.
    counts = all(value.replace(",", "").replace(".", "").isdigit() for value in code.distinct)
    return bool(code.code_rank or code.says_scheme or code.is_level or code.position < label.position or not counts)


def _code_likelihood(code: Column, label: Column, paired: bool) -> tuple[float, ...]:
    rank = code.code_rank or (3 if code.says_scheme else 1.5)
    # Beside a code of one's own, "Code ROME" is a match that someone has already made.
    foreign = code.says_scheme and not (label.says_scheme or paired)
    unique, matches = _tells_apart([code], label), paired and bool(label.subject)
    return unique, matches, code.is_plain and rank > 2, rank > 1.5, not foreign, rank, code.is_plain
