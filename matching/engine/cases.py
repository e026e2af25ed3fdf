"""The case base, as seen from one pair of taxonomies: the paper's score and a looser analogy."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from matching.engine import wording
from matching.engine.leaves import Leaf, Mapping
from matching.engine.pair import Features
from matching.engine.products import column_maxima, cosines, indicator, nearest, raise_to_max_product
from ranking.vectors import TfIdf, unit_rows

# Few enough for a block to stay in the processor's cache.
_CASES_AT_ONCE = 4_000
_ANALOGUES = 30
_ANALOGY_FLOOR = 0.15
_ROOT_LETTERS = 5


class Precedent(NamedTuple):
    """The earlier case that speaks most for a suggestion."""

    source: str
    target: str
    mapping: str
    strength: float


class CaseBase:
    """Taxonomy 0 is the source and taxonomy 1 the target; the mappings' taxonomies follow."""

    def __init__(self, source: Sequence[Leaf], target: Sequence[Leaf], mappings: Sequence[Mapping]) -> None:
        self.mappings = mappings
        self.shape = (len(source), len(target))
        taxonomies = [tuple(source), tuple(target)]
        taxonomies += [tuple(leaves) for mapping in mappings for leaves in (mapping.source, mapping.target)]
        # Many mappings share a taxonomy, and many taxonomies a leaf: each is read once.
        rows: dict[tuple[Leaf, str], int] = {}
        placed: dict[tuple[Leaf, ...], np.ndarray] = {}
        for leaves in dict.fromkeys(taxonomies):
            language = wording.language_of(leaves)
            placed[leaves] = np.array([rows.setdefault((leaf, language), len(rows)) for leaf in leaves], dtype=int)
        self._rows = [placed[leaves] for leaves in taxonomies]
        self._leaves = [leaf for leaf, _ in rows]
        texts: dict[tuple[str, str], int] = {}
        self._labels = np.array([texts.setdefault((leaf.label, language), len(texts)) for leaf, language in rows])
        self._parents = np.array([texts.setdefault((leaf.family, language), len(texts)) for leaf, language in rows])
        self._stems = [wording.stems(*text) for text in texts]
        ends = [
            np.column_stack([self._rows[2 * at + 2 + end][mapping.pairs[:, end]] for end in (0, 1)])
            for at, mapping in enumerate(mappings)
        ]
        self._cases = np.concatenate([np.empty((0, 2), dtype=int), *ends])
        self._mapping_of = np.repeat(np.arange(len(mappings)), [len(mapping.pairs) for mapping in mappings])

    def evidence(self) -> Features:
        if not len(self._cases):
            return
        yield "paper", self.paper_scores()
        analogy = np.zeros(self.shape, dtype=np.float32)
        raise_to_max_product(analogy, self._analogues[0], self._analogues[1].T.tocsr())
        yield "analogy", analogy
        yield "analogy_root", np.sqrt(analogy)
        # A target that earlier cases know well is the analogue of many sources, rightly or not.
        yield "target_is_known", analogy.max(axis=0)

    def paper_scores(self) -> np.ndarray:
        """s(q, o) = max over cases of f(q, q′) · f(o, o′) · g(O, O′), exactly, as sources × targets.

        Cases with the same o′ share their second factor, so the maximum over their q′ is taken first. After that only
        leaves with a word in common are multiplied.
        """
        best = np.zeros(self.shape, dtype=np.float32)
        sources, targets = (self._paper_vectors[rows] for rows in self._rows[:2])
        order = np.argsort(self._cases[:, 1], kind="stable")
        for start in range(0, len(order), _CASES_AT_ONCE):
            cases = order[start : start + _CASES_AT_ONCE]
            answers, groups = np.unique(self._cases[cases, 1], return_inverse=True)
            asked = sources @ self._paper_vectors[self._cases[cases, 0]].T.tocsr()
            asked.data *= self._vocabulary_cosines[self._mapping_of[cases]][asked.indices]
            left = column_maxima(asked, groups, len(answers))
            raise_to_max_product(best, left, self._paper_vectors[answers] @ targets.T.tocsr())
        return best

    def precedents(self, source: int, targets: np.ndarray) -> dict[int, Precedent]:
        """Find the case most like each match of one source leaf, where there is one."""
        asked = self._analogues[0]
        span = slice(asked.indptr[source], asked.indptr[source + 1])
        cases = asked.indices[span]
        # Among so few cases, every answer can be compared, not only each target's nearest.
        answers = self._loose_vectors[self._both_ways[cases, 1]]
        strengths = cosines(self._loose_vectors[self._rows[1][targets]], answers) * asked.data[span]
        return {
            int(target): self._precedent(cases[row.argmax()], row.max())
            for target, row in zip(targets, strengths, strict=True)
            if row.max(initial=0) > _ANALOGY_FLOOR
        }

    def _precedent(self, case: int, strength: float) -> Precedent:
        case %= len(self._cases)
        source, target = (self._leaves[row].label for row in self._cases[case])
        return Precedent(source, target, self.mappings[self._mapping_of[case]].name, round(float(strength), 3))

    @cached_property
    def _words(self) -> csr_array:
        return TfIdf.fit(self._stems).transform(self._stems)

    @cached_property
    def _paper_vectors(self) -> csr_array:
        """Their dot product is f: the mean of the labels' cosine and the parents' cosine."""
        return hstack([self._words[self._labels], self._words[self._parents]], format="csr") * np.float32(0.5**0.5)

    @cached_property
    def _vocabulary_cosines(self) -> np.ndarray:
        """The paper's g between the target and each mapping's target."""
        targets = self._rows[1::2]
        owners = np.repeat(np.arange(len(targets)), [len(rows) for rows in targets])
        members = indicator(owners, self._labels[np.concatenate(targets)], (len(targets), len(self._stems)))
        bags = unit_rows(members @ self._words)
        return cosines(bags[1:], bags[:1]).ravel()

    @cached_property
    def _loose_vectors(self) -> csr_array:
        """Label and parent together, with stems cut short so that "boulanger" meets "boulangerie"."""
        roots = [[stem[:_ROOT_LETTERS] for stem in stems] for stems in self._stems]
        vectors = TfIdf.fit(roots).transform(roots)
        return unit_rows(vectors[self._labels] + 0.5 * vectors[self._parents])

    @cached_property
    def _both_ways(self) -> np.ndarray:
        """A match also tells what its target means: each case is read forwards, then backwards."""
        return np.concatenate([self._cases, self._cases[:, ::-1]])

    @cached_property
    def _analogues(self) -> list[csr_array]:
        """The cases that start most like each source, and those that end most like each target."""
        vectors = self._loose_vectors
        return [
            nearest(vectors[self._rows[end]], vectors[self._both_ways[:, end]], _ANALOGUES, _ANALOGY_FLOOR)
            for end in (0, 1)
        ]
