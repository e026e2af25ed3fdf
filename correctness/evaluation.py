"""The paper's two-level cross-validation (section 6.1), for any ranking system.

The outer level tests the estimators. The inner level gives them scores to learn from that are as unbiased as those they
will meet: no list is ever scored by a ranker that was fitted on it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from correctness import metrics
from correctness.coverage import CoverageCurve
from correctness.estimators import CLASSIFIERS, METHODS, Estimator
from correctness.estimators.base import Method
from correctness.estimators.supervised import TopK
from correctness.folds import Groups, group_numbers, grouped_folds
from correctness.rankings import Rankings
from correctness.selection import select_estimator

FOLDS = 5
K_VALUES = (1, 2, 3, 4, 6, 10)
# Not an estimator but a procedure: whichever one `select_estimator` picks on each training fold.
SELECTED = "selected"
MEASURES = {
    "roc_auc": metrics.roc_auc,
    "log_loss": metrics.log_loss,
    "mse": metrics.mean_squared_error,
    "calibration_error": metrics.calibration_error,
}

# Fit a ranker on the queries at the first positions only, and rank those at the second.
Rank = Callable[[np.ndarray, np.ndarray], Rankings]


class Fold(NamedTuple):
    training: Rankings  # each ranked by the inner level, without it and without the held-out queries
    held_out: Rankings  # ranked after fitting on the whole training fold
    groups: Groups | None = None  # of the training queries


@dataclass(frozen=True)
class Spread:
    """A measure's mean and standard deviation over the folds where it is defined."""

    mean: float | None
    deviation: float | None

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        defined = [value for value in values if not np.isnan(value)]
        return cls(float(np.mean(defined)), float(np.std(defined))) if defined else cls(None, None)

    def __str__(self) -> str:
        return "n/a" if self.mean is None else f"{self.mean:.3f} ± {self.deviation:.3f}"


class Performance(NamedTuple):
    measures: dict[str, Spread]
    curve: CoverageCurve  # of all the held-out folds together


def two_level_folds(rank: Rank, groups: Groups) -> Iterator[Fold]:
    """Needs three groups. The inner folds are the other outer ones, so one fit serves two of them: 15 fits, not 25."""
    parts = [held_out for _, held_out in grouped_folds(groups, FOLDS)]
    numbers = group_numbers(groups)
    inner: dict[tuple[int, int], Rankings] = {}  # by the outer fold left out, then the fold that is ranked

    def without(*left_out: int) -> Rankings:
        held_out = np.concatenate([parts[part] for part in left_out])
        return rank(np.setdiff1d(np.arange(len(groups)), held_out), held_out)

    for outer in range(len(parts)):
        for later in range(outer + 1, len(parts)):
            both = without(outer, later)
            inner[later, outer], inner[outer, later] = both[: len(parts[outer])], both[len(parts[outer]) :]
        others = [part for part in range(len(parts)) if part != outer]
        training = Rankings.concatenate([inner[outer, part] for part in others])
        yield Fold(training, without(outer), np.concatenate([numbers[parts[part]] for part in others]))


def estimator_performances(folds: Sequence[Fold], prior: Estimator | None = None) -> Iterator[tuple[str, Performance]]:
    """Every estimator that applies to these rankings, then the selection that production makes among them."""
    for name, method in METHODS.items():
        if method.applies_to(folds[0].held_out):
            yield name, _performance(folds, [_estimates(method, fold) for fold in folds])
    chosen = [select_estimator(fold.training, fold.groups, prior).estimator.predict(fold.held_out) for fold in folds]
    yield SELECTED, _performance(folds, chosen)


def roc_auc_by_k(folds: Sequence[Fold]) -> Iterator[tuple[str, int, Spread]]:
    """The paper's figure 1: φ with each classifier, as it sees more of the list."""
    for name, classifier in CLASSIFIERS.items():
        for k in K_VALUES:
            areas = [metrics.roc_auc(_estimates(TopK(classifier, k), fold), fold.held_out.right) for fold in folds]
            yield name, k, Spread.of(areas)


def _estimates(method: Method, fold: Fold) -> np.ndarray:
    floor = fold.training.lowest
    return method.predict(fold.held_out, floor, method.learn(fold.training, floor, None))


def _performance(folds: Sequence[Fold], estimates: Sequence[np.ndarray]) -> Performance:
    right = [fold.held_out.right for fold in folds]
    measures = {name: Spread.of(list(map(measure, estimates, right))) for name, measure in MEASURES.items()}
    return Performance(measures, CoverageCurve.of(np.concatenate(estimates), np.concatenate(right)))
