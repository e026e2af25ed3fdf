"""How well Ĉ matches what happened. Each function takes Ĉ and whether each first answer was right."""

import math
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


def outcomes(correctness: ArrayLike, right: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Both as arrays, checked against each other."""
    estimates, hits = np.asarray(correctness, dtype=float), np.asarray(right, dtype=bool)
    if estimates.ndim != 1 or estimates.shape != hits.shape:
        raise ValueError("Give one correctness and one outcome for each answer.")
    if not ((estimates >= 0) & (estimates <= 1)).all():
        raise ValueError("A correctness is a probability, from 0 to 1.")
    return estimates, hits


def roc_auc(correctness: ArrayLike, right: ArrayLike) -> float:
    """The chance that a right answer has a higher Ĉ than a wrong one; NaN unless there are both."""
    estimates, hits = outcomes(correctness, right)
    return float(_sklearn().roc_auc_score(hits, estimates)) if hits.any() and not hits.all() else math.nan


def log_loss(correctness: ArrayLike, right: ArrayLike) -> float:
    estimates, hits = outcomes(correctness, right)
    return float(_sklearn().log_loss(hits, estimates, labels=[False, True])) if len(hits) else math.nan


def mean_squared_error(correctness: ArrayLike, right: ArrayLike) -> float:
    estimates, hits = outcomes(correctness, right)
    return float(_sklearn().mean_squared_error(hits, estimates)) if len(hits) else math.nan


def _sklearn() -> ModuleType:
    """It takes a second to import, and categorizing needs none of it."""
    return import_module("sklearn.metrics")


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
            place / bins,
            (place + 1) / bins,
            int(hits[rows].sum()),
            int((~hits[rows]).sum()),
            float(estimates[rows].mean()),
        )
        for place, rows in members.items()
    ]


def calibration_error(correctness: ArrayLike, right: ArrayLike, bins: int = 10) -> float:
    """The mean gap between Ĉ and accuracy over the reliability bins, weighted by their size."""
    found = reliability_bins(correctness, right, bins)
    if not found:
        return math.nan
    return sum(abs(b.mean_correctness - b.accuracy) * b.size for b in found) / sum(b.size for b in found)
