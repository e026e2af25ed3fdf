"""Match two taxonomies: a slow first pass over labels and cases, then a quick ranking after each decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from correctness.estimators.supervised import TopK
from correctness.rankings import Rankings
from matching.engine.blend import Blend, Decisions
from matching.engine.cases import CaseBase, Precedent
from matching.engine.leaves import NO_EQUIVALENT, Leaf, Mapping
from matching.engine.model import MatcherModel, Scoring
from matching.engine.pair import Features, Pair

# How many of a leaf's best targets Ĉ reads, and a person is shown.
DEPTH = 10
# A leaf with none of these in common with any target is not recognised.
_CLUES = {"letters_with_parent", "notions_with_parent", "analogy", "words"}
# Against the categorizer's, onto the ROME. Less costs accuracy on nomenclatures, and more on job titles.
_BLEND_SHARE = 0.6


class Proposal(NamedTuple):
    correctness: float
    # (target position, score), best first; none when nothing is recognised.
    suggestions: list[tuple[int, float]]


@dataclass(frozen=True)
class FirstPass:
    """What the labels and the other mappings say. No decision on this pair of taxonomies changes it."""

    scores: np.ndarray
    recognised: np.ndarray
    # For each source leaf, the case behind some of its best targets.
    precedents: list[dict[int, Precedent]]
    # Onto the ROME: what the categorizer proposes for each source leaf, and the Ĉ above which it can be trusted.
    categorized: Sequence[Proposal] = ()
    threshold: float | None = None


class Matcher:
    def __init__(self, source: Sequence[Leaf], target: Sequence[Leaf], blend: Blend, scoring: Scoring) -> None:
        self.source, self.target, self.blend, self.scoring = source, target, blend, scoring

    @cached_property
    def _pair(self) -> Pair:
        return Pair(self.source, self.target)

    def first_pass(self, mappings: Sequence[Mapping], explain: bool = False) -> FirstPass:
        cases = CaseBase(self.source, self.target, mappings)
        recognised = np.zeros(len(self.source), dtype=bool)

        def watched(features: Features) -> Features:
            for name, values in features:
                if name in _CLUES:
                    np.logical_or(recognised, values.any(axis=1), out=recognised)
                yield name, values

        if self.scoring == "paper":
            scores = cases.paper_scores()
        else:
            scores = self.blend.first_pass(watched(chain(self._pair.similarities(), cases.evidence())), cases.shape)
        if not (explain and mappings):
            return FirstPass(scores, recognised, [{} for _ in self.source])
        return FirstPass(
            scores, recognised, [cases.precedents(*row) for row in enumerate(best_targets(scores, 2 * DEPTH))]
        )

    def second_pass(self, first: FirstPass, decisions: Decisions) -> np.ndarray:
        """Score each match from 0 to 1, as sources × targets. A 0 means that nothing speaks for it."""
        matches = [pair for pair in decisions.items() if pair[1] != NO_EQUIVALENT]
        if self.scoring == "paper":
            own = CaseBase(self.source, self.target, [Mapping.of("", self.source, self.target, matches)])
            return np.maximum(first.scores, own.paper_scores())
        # A decision on a leaf that reads alike, such as a sibling, is a clue too.
        helped = self._pair.source.neighbours[:, [source for source, _ in matches]].sum(axis=1) > 0
        return self.blend.second_pass(self._pair, first.scores, decisions) * (first.recognised | helped)[:, None]

    def alike(self, source: int) -> list[tuple[int, float]]:
        """The other source leaves that read most like this one, each with its cosine."""
        row = self._pair.source.neighbours[[source]].sqrt()
        return [found for found in zip(row.indices.tolist(), row.data.tolist(), strict=True) if found[0] != source]


def best_targets(scores: np.ndarray, count: int = DEPTH) -> np.ndarray:
    """Each source's best targets, best first; among equals, the first of the file."""
    count = min(count, scores.shape[1])
    floors = np.partition(scores, -count, axis=1)[:, -count]
    contenders = (np.flatnonzero(row >= floor) for row, floor in zip(scores, floors, strict=True))
    best = [kept[np.argsort(-row[kept], kind="stable")[:count]] for row, kept in zip(scores, contenders, strict=True)]
    return np.array(best, dtype=int).reshape(len(scores), count)


def rankings(scoring: Scoring, scores: np.ndarray, relevant: np.ndarray | None = None) -> Rankings:
    """The top scores, as Ĉ reads them: the paper's as they are, and the blend's probabilities as log-odds."""
    best = best_targets(scores)
    top = np.take_along_axis(scores, best, axis=1).astype(float).clip(max=1)
    values = top if scoring == "paper" else np.log((top + 1e-4) / (1 - top + 1e-4))
    return Rankings.of(
        np.where(top > 0, values, np.nan), None if relevant is None else np.take_along_axis(relevant, best, axis=1)
    )


def propose(model: MatcherModel, scoring: Scoring, scores: np.ndarray) -> list[Proposal]:
    correctness = model.estimators[scoring].predict(rankings(scoring, scores))
    best = best_targets(scores)
    top = np.take_along_axis(scores, best, axis=1).astype(float)
    if scores.shape[1] < TopK.k:
        # Ĉ takes the lack of runners-up for a wide lead, so here it may not exceed the score itself.
        correctness = np.minimum(correctness, top[:, 0])
    return _proposals(correctness, best, top)


def propose_with(categorized: Sequence[Proposal], scores: np.ndarray) -> list[Proposal]:
    """Average the categorizer's probabilities with the blend's, which bring the cases and the decisions.

    The blend is too sure of itself on job titles, so alone it earns no more Ĉ than its share.
    """
    chances = np.zeros(scores.shape)
    for leaf, proposal in enumerate(categorized):
        for target, chance in proposal.suggestions:
            chances[leaf, target] = chance
    mean = (1 - _BLEND_SHARE) * chances + _BLEND_SHARE * scores
    best = best_targets(mean)
    top = np.take_along_axis(np.maximum(mean, chances), best, axis=1)
    return _proposals(top[:, 0], best, np.minimum.accumulate(top, axis=1))


def _proposals(correctness: np.ndarray, best: np.ndarray, top: np.ndarray) -> list[Proposal]:
    return [
        Proposal(estimate, list(zip(targets.tolist(), values.round(4).tolist(), strict=True)) if values[0] else [])
        for estimate, targets, values in zip(correctness.round(4).tolist(), best, top, strict=True)
    ]


def lowest_safe_threshold(proposals: Sequence[Proposal], precision: float) -> float:
    """The threshold above which these very leaves are, by their own Ĉ, right that often on average."""
    estimates = np.sort([proposal.correctness for proposal in proposals])[::-1]
    too_low = np.cumsum(estimates) < precision * np.arange(1, len(estimates) + 1)
    return float(estimates[too_low].max(initial=0))
