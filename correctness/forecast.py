"""What a threshold would do to a thousand incoming answers, read off a fair sample."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from correctness.coverage import precision_bounds
from correctness.metrics import outcomes

VOLUME = 1000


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
