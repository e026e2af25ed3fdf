"""Fit the weights of a linear ranker under any objective."""

import numpy as np

from ranking.objectives.base import Judgements, Loss, Objective
from ranking.objectives.listwise import Listwise

# Rows of features that are enough to measure their spread and correlations.
SAMPLE_ROWS = 50_000
# A rough curvature of one query's loss; it only sets the first step size.
CURVATURE = 0.3


def fit_linear(
    features: np.ndarray,
    relevant: np.ndarray,
    mask: np.ndarray | None = None,
    *,
    objective: Objective,
    l2: float = 1.0,
    prior: np.ndarray | None = None,
    start: np.ndarray | None = None,
    query_weights: np.ndarray | None = None,
    iterations: int = 100,
) -> np.ndarray:
    """The weights w for which `features @ w` ranks best. `features` is queries × candidates × features, all finite.

    It minimises the sum of the queries' losses plus l2/2 · ‖spread · (w − prior)‖², where spread is each feature's
    standard deviation within a list. So `l2` has no unit, and the prior counts for less as the queries grow in number.
    """
    prior = np.zeros(features.shape[2]) if prior is None else np.asarray(prior, dtype=float)
    judged = Judgements.of(relevant, mask)
    if not judged.relevant.any():
        return prior.copy()
    problem = _Problem(features, judged, np.ones(len(features)) if query_weights is None else query_weights, l2, prior)
    weights = prior if start is None else np.asarray(start, dtype=float)
    if start is None and not objective.convex:
        weights = problem.descend(Listwise().around(problem.scores(weights), judged), weights, iterations // 4)
    for _ in range(objective.rounds):
        loss = objective.around(problem.scores(weights), judged)
        weights = problem.descend(loss, weights, iterations // objective.rounds)
    return weights


class _Problem:
    def __init__(
        self, features: np.ndarray, judged: Judgements, query_weights: np.ndarray, l2: float, prior: np.ndarray
    ) -> None:
        self.rows = np.ascontiguousarray(features, dtype=np.float32).reshape(-1, features.shape[2])
        self.shape, self.query_weights, self.prior = judged.mask.shape, query_weights, prior
        self.means, covariance = _moments(features, judged.mask)
        variances = covariance.diagonal()
        # A feature that never varies within a list says nothing, and stays at its prior.
        self.penalties = np.where(variances > 1e-12, l2 * variances, 1e6 * len(features))
        total = CURVATURE * query_weights.sum()
        # Features are strongly correlated: L-BFGS needs several times fewer steps once they are whitened.
        curvature = total * covariance + np.diag(self.penalties + 1e-6 * total * variances)
        self.basis = np.linalg.inv(np.linalg.cholesky(curvature)).T
        self.offset_step = 1 / np.sqrt(total + 1)

    def scores(self, weights: np.ndarray) -> np.ndarray:
        return (self.rows @ weights.astype(np.float32)).reshape(self.shape).astype(float) - self.means @ weights

    def descend(self, loss: Loss, start: np.ndarray, iterations: int) -> np.ndarray:
        from scipy.optimize import minimize  # slow to import, and a process that only ranks never needs it

        # The last parameter is an intercept. Only the pointwise loss moves it, and no ranking depends on it.
        def evaluate(step: np.ndarray) -> tuple[float, np.ndarray]:
            weights = start + self.basis @ step[:-1]
            losses, slopes = loss(self.scores(weights) + self.offset_step * step[-1])
            slopes *= self.query_weights[:, None]
            # Slopes too small for float32 would be denormal numbers, which are a hundred times slower to multiply.
            flat = np.where(np.abs(slopes) > 1e-20, slopes, 0).astype(np.float32).ravel()
            pull = self.penalties * (weights - self.prior)
            gradient = flat @ self.rows - slopes.sum() * self.means + pull
            value = losses @ self.query_weights + pull @ (weights - self.prior) / 2
            return value, np.append(gradient @ self.basis, self.offset_step * slopes.sum())

        options = {"maxiter": max(iterations, 1), "ftol": 1e-6, "maxcor": 30}
        found = minimize(evaluate, np.zeros(len(start) + 1), jac=True, method="L-BFGS-B", options=options)
        return start + self.basis @ found.x[:-1]


def _moments(features: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features' means, and their covariance within a list, from evenly spaced queries."""
    stride = max(1, min(mask.size // SAMPLE_ROWS, len(mask) // 1000))
    sample, present = features[::stride], mask[::stride]
    count = max(present.sum(), 1)
    totals, covariance = np.zeros(features.shape[2]), np.zeros((features.shape[2],) * 2)
    for candidates, kept in zip(sample, present, strict=True):
        if kept.any():
            rows = candidates[kept].astype(float)
            totals += rows.sum(axis=0)
            rows -= rows.mean(axis=0)
            covariance += rows.T @ rows
    return totals / count, covariance / count
