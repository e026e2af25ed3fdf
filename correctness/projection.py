"""What further answers would probably earn, by simulating them and certifying the result."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, softmax

from correctness.certification import POWER, certify
from correctness.metrics import outcomes

NEXT = 300
STEPS = (25, 50, 75, 100, 150, 200, 300, 400, 600, 1000)
RUNS = 30
# Ĉ is taken to be off by a shift of its logit, which the answers so far pin down, and blind to some label noise.
SHIFTS = np.linspace(-4, 3, 71)
USUAL_SHIFT, SHIFT_SPREAD, NOISE = -0.2, 0.5, 0.02


class Projection(NamedTuple):
    to_certificate: int | None  # further answers; 0 if there is one, None if none is likely within STEPS
    coverage: float  # at the threshold in force
    coverage_later: float  # the median, NEXT answers from now


def project(
    correctness: ArrayLike,
    right: ArrayLike,
    population: ArrayLike,
    *,
    target: float,
    confidence: float,
    threshold: float | None,
    fallback: float | None,
) -> Projection:
    """`population` is the Ĉ of answers like those to come. `fallback` is the threshold with no certificate."""
    estimates, hits = outcomes(correctness, right)
    others, random = np.asarray(population, dtype=float), np.random.default_rng(0)
    chances = _chances(estimates, SHIFTS[:, None])
    fit = np.log(np.where(hits, chances, 1 - chances)).sum(axis=1)
    shifts = random.choice(SHIFTS, RUNS, p=softmax(fit - ((SHIFTS - USUAL_SHIFT) / SHIFT_SPREAD) ** 2 / 2))
    drawn = random.choice(others, (RUNS, STEPS[-1]))
    verdicts = random.random(drawn.shape) < _chances(drawn, shifts[:, None])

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
        needed = next((more for more in STEPS if thresholds(more).count(None) <= (1 - POWER) * RUNS), None)
    later = np.median([coverage(fallback if found is None else found) for found in thresholds(NEXT)])
    return Projection(needed, coverage(threshold), float(later))


def _chances(estimates: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    return (1 - NOISE) * expit(logit(estimates.clip(1e-4, 1 - 1e-4)) + shifts)
