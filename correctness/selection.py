"""Choose the estimator that goes into production, and give the out-of-fold Ĉ on which its threshold is certified."""

from dataclasses import dataclass

import numpy as np

from correctness.estimators import METHODS, Estimator, fit_estimator
from correctness.folds import Groups, grouped_folds
from correctness.metrics import log_loss
from correctness.rankings import Rankings

# With fewer right or wrong answers than this, the lowest cross-validated log loss is mostly luck.
ENOUGH_OF_EACH = 30
SAFE_CHOICE = "top-k-sigmoid"


@dataclass(frozen=True)
class ChosenEstimator:
    estimator: Estimator  # fitted on all the rankings
    correctness: np.ndarray  # each ranking's Ĉ, from a fit that did not see its fold
    log_losses: dict[str, float]  # cross-validated, for each estimator that was compared


def out_of_fold(
    name: str, rankings: Rankings, groups: Groups | None = None, prior: Estimator | None = None
) -> np.ndarray:
    """Each ranking's Ĉ from an estimator fitted on the other folds."""
    return _cross_predict(name, rankings, _folds(rankings, groups), prior)


def select_estimator(
    rankings: Rankings, groups: Groups | None = None, prior: Estimator | None = None
) -> ChosenEstimator:
    """The estimator with the lowest cross-validated log loss among those that load without pickle.

    `rankings` must themselves be out of fold. Rankings of one group share a fold. With few of them, or nearly all
    right or all wrong, nothing is compared: the `prior` is nudged towards them.
    """
    right, folds = rankings.right, _folds(rankings, groups)
    if min(right.sum(), (~right).sum()) < ENOUGH_OF_EACH:
        names = [prior.name if prior else SAFE_CHOICE]
    else:
        names = [name for name, method in METHODS.items() if method.portable and method.applies_to(rankings)]
    estimates = {name: _cross_predict(name, rankings, folds, prior) for name in names}
    losses = {name: log_loss(estimates[name], right) for name in names}
    best = min(names, key=losses.__getitem__)
    return ChosenEstimator(fit_estimator(best, rankings, prior), estimates[best], losses if len(rankings) else {})


def _folds(rankings: Rankings, groups: Groups | None) -> list[tuple[np.ndarray, np.ndarray]]:
    everything = np.arange(len(rankings))
    # A single group is held out whole, and gets the Ĉ of an estimator that has seen nothing.
    return grouped_folds(everything if groups is None else groups) or [(everything[:0], everything)]


def _cross_predict(
    name: str, rankings: Rankings, folds: list[tuple[np.ndarray, np.ndarray]], prior: Estimator | None
) -> np.ndarray:
    estimates = np.empty(len(rankings))
    for training, held_out in folds:
        estimates[held_out] = fit_estimator(name, rankings[training], prior).predict(rankings[held_out])
    return estimates
