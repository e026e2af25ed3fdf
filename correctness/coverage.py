"""Precision against coverage as the threshold falls. An answer is assigned when Ĉ > threshold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from correctness.metrics import outcomes

ROUNDING = 1e-6  # one text's Ĉ varies by less than this share with the batch that it is scored in


@dataclass(frozen=True)
class CoverageCurve:
    """One point for each way a threshold can split the answers, strictest first. Equal Ĉ are never split."""

    thresholds: np.ndarray
    assigned: np.ndarray
    errors: np.ndarray
    total: int

    @classmethod
    def of(cls, correctness: ArrayLike, right: ArrayLike) -> "CoverageCurve":
        estimates, hits = outcomes(correctness, right)
        order = np.argsort(-estimates, kind="stable")
        ranked = estimates[order]
        # Each threshold just clears the next Ĉ down. The last is just under the lowest, but never assigns a Ĉ of 0.
        below = np.append(ranked[1:] * (1 + ROUNDING), ranked[-1:] * (1 - 2 * ROUNDING))
        cuts = np.flatnonzero(below < ranked * (1 - ROUNDING))
        return cls(below[cuts], cuts + 1, np.cumsum(~hits[order])[cuts], len(ranked))

    def __len__(self) -> int:
        return len(self.thresholds)

    def __getitem__(self, points: np.ndarray | slice) -> "CoverageCurve":
        return CoverageCurve(self.thresholds[points], self.assigned[points], self.errors[points], self.total)

    @property
    def coverage(self) -> np.ndarray:
        return self.assigned / self.total

    @property
    def precision(self) -> np.ndarray:
        return (self.assigned - self.errors) / self.assigned

    def band(self, confidence: float = 0.9) -> tuple[np.ndarray, np.ndarray]:
        """Lower and upper bounds on each point's precision."""
        return precision_bounds(self.assigned - self.errors, self.assigned, confidence)

    def coverage_at(self, precision: float) -> float:
        """The largest coverage that keeps this precision on these very answers. It promises nothing for others."""
        return float(self.coverage[self.precision >= precision].max(initial=0))

    def thinned(self, points: int = 200) -> "CoverageCurve":
        """At most so many points, evenly spread, for a chart."""
        return self[np.unique(np.linspace(0, len(self) - 1, min(points, len(self))).round().astype(int))]


def precision_bounds(right: ArrayLike, total: ArrayLike, confidence: float = 0.9) -> tuple[np.ndarray, np.ndarray]:
    """Exact (Clopper-Pearson) bounds. Each holds on its own with `confidence`, as a certificate's test does."""
    hits = np.asarray(right)
    misses = np.asarray(total) - hits
    lower = np.where(hits > 0, betaincinv(hits.clip(1), misses + 1, 1 - confidence), 0.0)
    upper = np.where(misses > 0, betaincinv(hits + 1, misses.clip(1), confidence), 1.0)
    return lower, upper
