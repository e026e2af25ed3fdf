"""Measure the engine on mappings that it has never seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from correctness.evaluation import Rank
from correctness.rankings import Rankings
from matching.engine.examples import AugmentedExample, variants
from matching.engine.leaves import Mapping
from matching.engine.matcher import Matcher, rankings
from matching.engine.model import MatcherModel, Scoring
from matching.engine.training import fit_blend, fit_model, rank_example


@dataclass(frozen=True)
class HeldOut:
    """One mapping, and a model that learned from the others only."""

    mapping: Mapping
    others: list[Mapping]
    model: MatcherModel

    def rank(
        self, scoring: Scoring = "blend", with_cases: bool = True, decided: dict[int, int] | None = None
    ) -> Rankings:
        """Rank the targets of the leaves that have a published answer, less those given as already `decided`."""
        matcher = Matcher(self.mapping.source, self.mapping.target, self.model.blend, scoring)
        scores = matcher.second_pass(matcher.first_pass(self.others if with_cases else []), decided or {})
        asked = np.setdiff1d(self.mapping.pairs[:, 0], np.array(list(decided or {}), dtype=int))
        return rankings(scoring, scores[asked], self.mapping.relevant()[asked])


def leave_one_out(mappings: Sequence[Mapping]) -> Iterator[HeldOut]:
    """Hold each mapping out of the cases, the weights and Ĉ, down to the cases that the others are learned with."""
    augmented = [AugmentedExample.of(mapping) for mapping in mappings]
    for mapping in mappings:
        others = [one for one in augmented if one.whole.mapping is not mapping]
        yield HeldOut(mapping, [one.whole.mapping for one in others], fit_model(others))


def system(mappings: Sequence[Mapping], scoring: Scoring = "blend") -> tuple[np.ndarray, Rank]:
    """For the paper's cross-validation: each query's mapping, and a ranker that takes both its cases and its weights
    from the training queries' mappings."""
    augmented = [AugmentedExample.of(mapping) for mapping in mappings]
    groups = np.repeat(np.arange(len(augmented)), [len(one.whole.asked) for one in augmented])

    def rank(training: np.ndarray, held_out: np.ndarray) -> Rankings:
        known = [augmented[at] for at in np.unique(groups[training])]
        blend = fit_blend([example for each in variants(known) for example in each]) if scoring == "blend" else None
        batches, unseen = [], np.unique(groups[held_out])
        for at in unseen:
            example = augmented[at].whole.with_cases([one.whole.mapping for one in known])
            batches.append(rank_example(example, blend))
        return Rankings.concatenate(batches)[np.searchsorted(np.flatnonzero(np.isin(groups, unseen)), held_out)]

    return groups, rank
