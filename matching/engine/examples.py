"""Validated mappings, posed again as problems to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from matching.engine.blend import Blend, Decisions
from matching.engine.cases import CaseBase
from matching.engine.leaves import Mapping
from matching.engine.pair import Pair

# Sizes of the excerpts that stand for short lists, such as contract types, on either side.
_FEW = (4, 12)
_SOURCES_IN_EXCERPT = 40


@dataclass(frozen=True)
class Example:
    """A mapping to find again, with the first pass's features."""

    mapping: Mapping
    pair: Pair
    relevant: np.ndarray
    # The sources whose answer is known. Those with no relevant target then have no equivalent.
    asked: np.ndarray
    features: dict[str, np.ndarray]

    @classmethod
    def of(cls, mapping: Mapping, all_asked: bool = False) -> "Example":
        """Pose it with an empty case base."""
        pair, relevant = Pair(mapping.source, mapping.target), mapping.relevant()
        return cls(mapping, pair, relevant, np.flatnonzero(relevant.any(axis=1) | all_asked), dict(pair.similarities()))

    def with_cases(self, mappings: Sequence[Mapping]) -> "Example":
        """Pose it with every other mapping as the case base."""
        others = [other for other in mappings if other is not self.mapping]
        cases = CaseBase(self.mapping.source, self.mapping.target, others)
        return replace(self, features=self.features | dict(cases.evidence()))

    def first_pass(self, blend: Blend) -> np.ndarray:
        return blend.first_pass(iter(self.features.items()), self.pair.shape)

    def some_decisions(self, share: float, random: np.random.Generator) -> Decisions:
        """Answer a random share of the leaves, as a person would have."""
        answerable = random.permutation(np.flatnonzero(self.relevant.any(axis=1)))
        answered = answerable[: int(share * len(answerable))]
        return {int(leaf): int(random.choice(np.flatnonzero(self.relevant[leaf]))) for leaf in answered}


@dataclass(frozen=True)
class AugmentedExample:
    """One mapping, whole and in excerpts, with no cases yet."""

    whole: Example
    excerpts: list[Example]

    @classmethod
    def of(cls, mapping: Mapping) -> "AugmentedExample":
        random = np.random.default_rng(0)
        excerpts = [cut(mapping, size, random) for cut in (_few_targets, _few_sources) for size in _FEW]
        return cls(Example.of(mapping), [Example.of(excerpt, all_asked=True) for excerpt in excerpts])


def variants(augmented: Sequence[AugmentedExample]) -> list[list[Example]]:
    """Pose each mapping as users will meet it: first with the others as cases, then with no case, then cut short."""
    mappings = [one.whole.mapping for one in augmented]
    return [[one.whole.with_cases(mappings), one.whole, *one.excerpts] for one in augmented]


def _few_targets(mapping: Mapping, size: int, random: np.random.Generator) -> Mapping:
    """Keep a few targets, their sources, and some sources left with no equivalent, which teach the blend to doubt."""
    relevant = mapping.relevant()
    targets = random.permutation(np.flatnonzero(relevant.any(axis=0)))[:size]
    reaches = relevant[:, targets].any(axis=1)
    kept = random.permutation(np.flatnonzero(reaches))[:_SOURCES_IN_EXCERPT]
    orphans = random.permutation(np.flatnonzero(relevant.any(axis=1) & ~reaches))[: len(kept) // 2 + 1]
    return _excerpt(mapping, np.concatenate([kept, orphans]), targets)


def _few_sources(mapping: Mapping, size: int, random: np.random.Generator) -> Mapping:
    sources = random.permutation(np.unique(mapping.pairs[:, 0]))[:size]
    return _excerpt(mapping, sources, np.arange(len(mapping.target)))


def _excerpt(mapping: Mapping, sources: np.ndarray, targets: np.ndarray) -> Mapping:
    leaves = [mapping.source[at] for at in sources], [mapping.target[at] for at in targets]
    return Mapping.of(mapping.name, *leaves, np.argwhere(mapping.relevant()[np.ix_(sources, targets)]))
