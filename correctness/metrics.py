"""How well Ĉ matches what happened. Each function takes Ĉ and whether each first answer was right."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

# Keeps the log loss finite when an estimator is certain and wrong.
CERTAINTY = 1e-15


def outcomes(correctness: ArrayLike, right: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Both as arrays, checked against each other."""
    estimates, hits = np.asarray(correctness, dtype=float), np.asarray(right, dtype=bool)
    if estimates.ndim != 1 or estimates.shape != hits.shape:
        raise ValueError("Give one correctness and one outcome for each answer.")
    if not ((estimates >= 0) & (estimates <= 1)).all():
        raise ValueError("A correctness is a probability, from 0 to 1.")
    return estimates, hits


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else math.nan


def roc_auc(correctness: ArrayLike, right: ArrayLike) -> float:
    """The chance that a right answer has a higher Ĉ than a wrong one; NaN unless there are both."""
    estimates, hits = outcomes(correctness, right)
    wrong = np.sort(estimates[~hits])
    if not len(wrong):
        return math.nan
    beaten = np.searchsorted(wrong, estimates[hits], "left") + np.searchsorted(wrong, estimates[hits], "right")
    return _mean(beaten / (2 * len(wrong)))


def log_loss(correctness: ArrayLike, right: ArrayLike) -> float:
    estimates, hits = outcomes(correctness, right)
    return _mean(-np.log(np.where(hits, estimates, 1 - estimates).clip(CERTAINTY)))


def mean_squared_error(correctness: ArrayLike, right: ArrayLike) -> float:
    estimates, hits = outcomes(correctness, right)
    return _mean((estimates - hits) ** 2)


class ReliabilityBin(NamedTuple):
    low: float
    high: float
    right: int
    wrong: int
    mean_correctness: float

    @property
    def size(self) -> int:
        return self.right + self.wrong

    @property
    def accuracy(self) -> float:
        return self.right / self.size


def reliability_bins(correctness: ArrayLike, right: ArrayLike, bins: int = 10) -> list[ReliabilityBin]:
    """The answers in equal ranges of Ĉ, leaving out empty ranges."""
    estimates, hits = outcomes(correctness, right)
    places = np.minimum((estimates * bins).astype(int), bins - 1)
    members = {place: places == place for place in np.unique(places).tolist()}
    return [
        ReliabilityBin(
            place / bins, (place + 1) / bins, int(hits[rows].sum()), int((~hits[rows]).sum()), _mean(estimates[rows])
        )
        for place, rows in members.items()
    ]


def calibration_error(correctness: ArrayLike, right: ArrayLike, bins: int = 10) -> float:
    """The mean gap between Ĉ and accuracy over the reliability bins, weighted by their size."""
    found = reliability_bins(correctness, right, bins)
    if not found:
        return math.nan
    return sum(abs(b.mean_correctness - b.accuracy) * b.size for b in found) / sum(b.size for b in found)
