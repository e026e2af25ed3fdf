"""What a threshold would do to incoming answers, read off a fair sample, and what a larger sample would earn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, softmax

from correctness.certification import certify
from correctness.coverage import precision_bounds
from correctness.metrics import outcomes

VOLUME = 1000
NEXT = 300
STEPS = (25, 50, 75, 100, 150, 200, 300, 400, 600, 1000)
RUNS = 40
# Ĉ is taken to be off by a slope and a shift of its logit, which the answers so far pin down, and blind to some noise.
SLOPES, SHIFTS = (grid.reshape(-1, 1) for grid in np.meshgrid(np.linspace(0.3, 2.5, 23), np.linspace(-4, 3, 36)))
SLOPE_SPREAD, SHIFT_SPREAD, NOISE = 0.3, 0.6, 0.01


class Forecast(NamedTuple):
    """A figure that the sample cannot give is None."""

    coverage: float | None = None
    precision: float | None = None
    lowest_precision: float | None = None
    errors: float | None = None
    hours_saved: float | None = None


def forecasts(
    correctness: ArrayLike,
    right: ArrayLike,
    thresholds: ArrayLike,
    *,
    confidence: float,
    audit_share: float,
    review_seconds: float,
) -> list[Forecast]:
    """One forecast per threshold. Audited answers are read by someone all the same, so they save no time."""
    estimates, hits = outcomes(correctness, right)
    if not (total := len(estimates)):
        return [Forecast()] * np.size(thresholds)
    assigned, errors = _count_above(estimates, thresholds), _count_above(estimates[~hits], thresholds)
    lowest, _ = precision_bounds(assigned - errors, assigned, confidence)
    hours = VOLUME * (1 - audit_share) * review_seconds / 3600
    return [
        Forecast(
            coverage=size / total,
            precision=1 - wrong / size if size else None,
            lowest_precision=bound if size else None,
            errors=VOLUME * wrong / total,
            hours_saved=hours * size / total,
        )
        for size, wrong, bound in zip(assigned.tolist(), errors.tolist(), lowest.tolist(), strict=True)
    ]


def _count_above(estimates: np.ndarray, thresholds: ArrayLike) -> np.ndarray:
    return len(estimates) - np.searchsorted(np.sort(estimates), np.asarray(thresholds), "right")


class Projection(NamedTuple):
    to_certificate: int | None  # answers, for an even chance; 0 if there is one, None if STEPS would not do
    coverage: float  # at the threshold in force
    ahead: int
    coverage_later: float  # on average, so many answers ahead


def project(
    correctness: ArrayLike,
    right: ArrayLike,
    population: ArrayLike,
    *,
    target: float,
    confidence: float,
    threshold: float | None,
    fallback: float | None,
    ahead: int = NEXT,
) -> Projection:
    """`population` is the Ĉ of answers like those to come. `fallback` is the threshold with no certificate."""
    estimates, hits = outcomes(correctness, right)
    others, random = np.asarray(population, dtype=float), np.random.default_rng(0)
    chances = _chances(estimates, SLOPES, SHIFTS)
    fit = np.log(np.where(hits, chances, 1 - chances)).sum(axis=1)
    prior = -((np.log(SLOPES) / SLOPE_SPREAD) ** 2 + (SHIFTS / SHIFT_SPREAD) ** 2) / 2
    worlds = np.searchsorted(softmax(fit + prior.ravel()).cumsum(), (np.arange(RUNS) + 0.5) / RUNS)  # evenly spread
    drawn = random.choice(others, (RUNS, STEPS[-1]))
    verdicts = random.random(drawn.shape) < _chances(drawn, SLOPES[worlds], SHIFTS[worlds])

    def thresholds(more: int) -> list[float | None]:
        samples = (
            (np.append(estimates, drawn[run, :more]), np.append(hits, verdicts[run, :more])) for run in range(RUNS)
        )
        return [certify(*sample, target=target, confidence=confidence).threshold for sample in samples]

    def coverage(above: float | None) -> float:
        return 0.0 if above is None else float((others > above).mean())

    if certify(estimates, hits, target=target, confidence=confidence).certified:
        needed: int | None = 0
    else:
        needed = next((more for more in STEPS if thresholds(more).count(None) <= RUNS / 2), None)
    later = np.mean([coverage(fallback if found is None else found) for found in thresholds(ahead)])
    return Projection(needed, coverage(threshold), ahead, float(later))


def _chances(estimates: np.ndarray, slopes: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    return (1 - NOISE) * expit(slopes * logit(estimates.clip(1e-4, 1 - 1e-4)) + shifts)
