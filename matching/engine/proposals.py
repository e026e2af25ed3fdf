"""What the engine proposes for each source leaf."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from correctness.estimators.supervised import TopK
from matching.engine.matcher import best_targets, rankings
from matching.engine.model import Model, Scoring


class Proposal(NamedTuple):
    correctness: float
    # (target position, score), best first; none when nothing is recognised.
    suggestions: list[tuple[int, float]]


def propose(model: Model, scoring: Scoring, scores: np.ndarray) -> list[Proposal]:
    correctness = model.estimators[scoring].predict(rankings(scoring, scores))
    best = best_targets(scores)
    top = np.take_along_axis(scores, best, axis=1).astype(float)
    if scores.shape[1] < TopK.k:
        # Ĉ takes the lack of runners-up for a wide lead, so here it may not exceed the score itself.
        correctness = np.minimum(correctness, top[:, 0])
    return [
        Proposal(estimate, list(zip(targets.tolist(), values.round(4).tolist(), strict=True)) if values[0] else [])
        for estimate, targets, values in zip(correctness.round(4).tolist(), best, top, strict=True)
    ]


def lowest_safe_threshold(proposals: Sequence[Proposal], precision: float) -> float:
    """The threshold above which these very leaves are, by their own Ĉ, right that often on average."""
    estimates = np.sort([proposal.correctness for proposal in proposals])[::-1]
    too_low = np.cumsum(estimates) < precision * np.arange(1, len(estimates) + 1)
    return float(estimates[too_low].max(initial=0))
