"""The estimators that use no validation (section 4.1 of the paper), and its constant baseline."""

from typing import Any

import numpy as np

from correctness.estimators.base import Method
from correctness.rankings import Rankings


def _two_best_shares(rankings: Rankings, floor: float) -> np.ndarray:
    """The paper's s′ for the first two candidates: each one's share of what the list scores above the floor."""
    totals = np.nansum((rankings.scores - floor).clip(0), axis=1, keepdims=True)
    return (rankings.top(2, floor) - floor).clip(0) / np.where(totals > 0, totals, 1)


class Constant(Method):
    def predict(self, rankings: Rankings, floor: float, learned: dict[str, Any]) -> np.ndarray:
        return np.full(len(rankings), 0.5)


class Maximum(Method):
    def predict(self, rankings: Rankings, floor: float, learned: dict[str, Any]) -> np.ndarray:
        return _two_best_shares(rankings, floor)[:, 0]


class Distance(Method):
    def predict(self, rankings: Rankings, floor: float, learned: dict[str, Any]) -> np.ndarray:
        first, second = _two_best_shares(rankings, floor).T
        return first - second
