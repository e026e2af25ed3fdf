"""Certify a threshold by Learn then Test (Angelopoulos et al., 2021): exact binomial tests in a fixed sequence.

Thresholds are tested from strict to lenient, and the last one before the first failure is kept. As the sequence is
fixed without looking at the labels, the whole walk risks no more than one test does.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, ndtri

from correctness.coverage import CoverageCurve
from correctness.folds import Groups, first_of_each
from correctness.metrics import outcomes

# The start is planned for a Ĉ that is too hopeful: errors are taken to be OVERCONFIDENCE times what it says, plus
# label noise of NOISE times the error rate that the target allows.
OVERCONFIDENCE = 1.25
NOISE = 0.2
# A plain model to plan for when Ĉ says little: half the answers come with half the error rate that the target allows.
TYPICAL_SHARE = TYPICAL_ERRORS = 0.5
# No test is planned on a smaller share of the sample, unless that share is already large enough for the plain model.
SMALLEST_SHARE = 0.15
# The chance of passing that "how many more validations" aims at.
POWER = 0.8
# A fall is sought in which the odds of an error are FALL times what the target allows (for 90%, down to 78%). It is
# believed once it explains the latest answers ALARM times better than the target does.
FALL, ALARM = 2.5, 200
FEWEST_ERRORS = 4  # two slips among the first three audits should not stop automation


@dataclass(frozen=True)
class Certificate:
    target: float
    confidence: float
    evidence: int  # answers in the sample, a group of reposts counting once
    threshold: float | None = None  # assign when Ĉ > threshold; None when nothing could be certified
    coverage: float = 0.0  # of the sample, at the threshold
    precision: float | None = None  # on the sample, at the threshold
    strictest: float | None = None  # the first threshold tested: the certified range runs from it down to `threshold`
    validations_needed: int | None = 0  # roughly how many more; None when the target looks out of the model's reach

    @property
    def certified(self) -> bool:
        return self.threshold is not None


def p_value(errors: ArrayLike, assigned: ArrayLike, target: float) -> np.ndarray:
    """The chance of so few errors if precision were no better than the target."""
    return bdtr(errors, assigned, 1 - target)


def under_target(right: int, total: int, target: float, significance: float = 0.05) -> bool:
    """Whether so few audited assignments are right that chance is a poor excuse."""
    return bool(total and bdtr(right, total, target) <= significance)


def refute(right: ArrayLike, target: float) -> int | None:
    """Where audited assignments, oldest first, began to contradict the target; None if they do not.

    A CUSUM (Page, 1954) finds a recent fall, which a long good record would hide from the test on them all.
    """
    hits = np.asarray(right, dtype=bool)
    if (~hits).sum() < FEWEST_ERRORS:
        return None
    log_ratios = np.where(hits, 0, math.log(FALL)) - math.log(target + FALL * (1 - target))
    from_each = np.cumsum(log_ratios[::-1])[::-1]
    if from_each.max() >= math.log(ALARM):
        return int(from_each.argmax())
    return 0 if under_target(int(hits.sum()), len(hits), target) else None


def certify(
    correctness: ArrayLike,
    right: ArrayLike,
    *,
    target: float = 0.9,
    confidence: float = 0.9,
    groups: Groups | None = None,
) -> Certificate:
    """The most lenient threshold whose precision is at least `target`, with `confidence`.

    The answers must be a fair sample, and their Ĉ out of fold. Only the first of each of the `groups` counts.
    """
    if not (0 < target < 1 and 0 < confidence < 1):
        raise ValueError("The target precision and the confidence must lie between 0 and 1, both excluded.")
    estimates, hits = outcomes(correctness, right)
    if groups is not None:
        counted = first_of_each(groups)
        estimates, hits = estimates[counted], hits[counted]
    curve = CoverageCurve.of(estimates, hits)
    foreseen = np.cumsum(1 - np.sort(estimates)[::-1])[curve.assigned - 1]
    tests = curve[_sequence(curve.assigned, foreseen, target, confidence)]
    passed = int(np.cumprod(p_value(tests.errors, tests.assigned, target) <= 1 - confidence).sum())
    if not passed:
        needed = _validations_needed(curve, foreseen, target, confidence)
        return Certificate(target, confidence, curve.total, validations_needed=needed)
    last = passed - 1
    return Certificate(
        target,
        confidence,
        curve.total,
        threshold=float(tests.thresholds[last]),
        coverage=float(tests.coverage[last]),
        precision=float(tests.precision[last]),
        strictest=float(tests.thresholds[0]),
    )


def _sequence(sizes: np.ndarray, foreseen: np.ndarray, target: float, confidence: float) -> np.ndarray:
    """Which points of the curve to test, given only their sizes and the errors that Ĉ foresees there."""
    allowed = _errors_allowed(sizes, target, confidence)
    # Among points that allow the same number of errors, the smallest is the likeliest to pass.
    worthwhile = np.diff(allowed, prepend=-1) > 0
    worthwhile[-1:] = allowed[-1:] >= 0
    points = np.flatnonzero(worthwhile)
    if not len(points):
        return points
    sizes, allowed, risk = sizes[points], allowed[points], 1 - target
    feared = OVERCONFIDENCE * foreseen[points] + NOISE * risk * sizes
    margins = (allowed + 0.5 - feared) / np.sqrt(feared)
    smallest = min(SMALLEST_SHARE * sizes[-1], _sample_size(np.array(TYPICAL_ERRORS * risk), target, confidence))
    return points[np.where(sizes >= smallest, margins, -np.inf).argmax() :]


def _errors_allowed(sizes: np.ndarray, target: float, confidence: float) -> np.ndarray:
    """The most errors with which a test on each size still passes, or -1, by bisection."""
    passing, failing = np.full(len(sizes), -1), sizes.copy()
    while (failing - passing > 1).any():
        middle = ((passing + failing) // 2).clip(0)
        passes = p_value(middle, sizes, target) <= 1 - confidence
        passing, failing = np.where(passes, middle, passing), np.where(passes, failing, middle)
    return passing


def _sample_size(error_rates: np.ndarray, target: float, confidence: float) -> np.ndarray:
    """How many answers a test needs to pass with POWER at these error rates, by the normal approximation."""
    risk = 1 - target
    spread = ndtri(confidence) * math.sqrt(risk * target) + ndtri(POWER) * np.sqrt(error_rates * (1 - error_rates))
    return np.maximum((spread / (risk - error_rates)) ** 2, math.log(1 - confidence) / math.log(target))


def _validations_needed(curve: CoverageCurve, foreseen: np.ndarray, target: float, confidence: float) -> int | None:
    risk = 1 - target
    typical = float(_sample_size(np.array(TYPICAL_ERRORS * risk), target, confidence)) / TYPICAL_SHARE
    # Ĉ's own forecast steadies the error rates while the labels are few.
    trust = 3 / risk
    rates = (curve.errors + trust * (foreseen / curve.assigned + NOISE * risk)) / (curve.assigned + trust)
    hopeful = (rates < risk) & (curve.coverage >= SMALLEST_SHARE)
    if hopeful.any():
        needed = float((_sample_size(rates[hopeful], target, confidence) / curve.coverage[hopeful]).min())
    elif curve.total < typical:
        needed = typical
    else:
        return None
    if curve.total < typical / 2:  # too few to tell this model from the plain one
        needed = min(needed, 2 * typical)
    more = max(needed - curve.total, curve.total / 4, 10)
    step = 10 ** max(1, int(math.log10(more)) - 1)
    return math.ceil(more / step) * step
