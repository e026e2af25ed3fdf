"""How many items each class holds, by prediction-powered inference (Angelopoulos et al., 2023).

The model's counts are corrected by what a random sample shows it to miss and to claim wrongly. Those are few for any
one class, so each gets a gamma interval for a weighted count (Fay and Feuer, 1997) rather than a normal one.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import gammaincinv

CONFIDENCE = 0.95
BANDS = (0.5, 0.8)  # of Ĉ: people decide the doubtful items first, so those that remain are not like the whole
FEWEST = 5  # answers for a batch to be corrected by its own


class Stratum(NamedTuple):
    band: int  # how many of BANDS its Ĉ is above
    batch: Hashable  # each may have been sampled at its own rate


class Answer(NamedTuple):
    stratum: Stratum
    predicted: str
    true: str
    size: int = 1  # items that were drawn as one


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def estimate_counts(
    known: Mapping[str, int],
    predicted: Mapping[Stratum, Mapping[str, int]],
    sample: Sequence[Answer],
    confidence: float = CONFIDENCE,
) -> dict[str, Estimate]:
    """`known` counts the items that people decided, the sample included; `predicted` counts all the others."""
    sizes = {stratum: sum(counts.values()) for stratum, counts in predicted.items()}
    sampled_bands = {answer.stratum.band for answer in sample}
    corrected: Counter[str] = Counter()
    unchecked: Counter[str] = Counter()  # nothing is known of their errors, so they may belong to any class
    for stratum, counts in predicted.items():
        (corrected if stratum.band in sampled_bands else unchecked).update(counts)
    weights = _weights(sizes, sample)
    missed, claimed = defaultdict(list), defaultdict(list)
    for answer, weight in zip(sample, weights, strict=True):
        if answer.predicted != answer.true:
            missed[answer.true].append(weight)
            claimed[answer.predicted].append(weight)
    typical = float(weights @ weights / weights.sum()) if weights.any() else 0.0
    raw = {}
    for name in {*known, *corrected, *unchecked, *missed}:
        plus, minus = (_weighted_count(errors.get(name, ()), typical, confidence) for errors in (missed, claimed))
        count = corrected[name] + plus.value - minus.value
        # A class cannot lose more than was predicted for it.
        low = count - np.hypot(plus.value - plus.low, max(min(minus.high, corrected[name]) - minus.value, 0))
        high = max(count, 0) + np.hypot(plus.high - plus.value, minus.value - minus.low)
        raw[name] = count, low, high
    found, excess = {}, _excess([count for count, _, _ in raw.values()], corrected.total())
    for name, (count, low, high) in raw.items():
        figures = [count - excess, min(low, count - excess), high]
        count, low, high = np.clip(figures, 0, corrected.total()) + known.get(name, 0)
        found[name] = Estimate(float(count + unchecked[name]), float(low), float(high + unchecked.total()))
    return found


def _excess(counts: Sequence[float], total: int) -> float:
    """What to take from every count for them to add up to the total again, once the negative ones are raised to 0."""
    surplus = np.sort(counts)[::-1].cumsum() - total
    return float((surplus / np.arange(1, len(counts) + 1)).max(initial=0))


def _weights(sizes: Mapping[Stratum, int], sample: Sequence[Answer]) -> np.ndarray:
    """How many undecided items each answer stands for."""
    members, in_band = defaultdict(list), defaultdict(list)
    leftovers: dict[int, list[int]] = defaultdict(list)
    for at, answer in enumerate(sample):
        members[answer.stratum].append(at)
        in_band[answer.stratum.band].append(at)
    for stratum, own in members.items():
        if len(own) < FEWEST:
            leftovers[stratum.band] += own
    drawn, weights = np.array([answer.size for answer in sample], dtype=float), np.zeros(len(sample))
    for stratum, size in sizes.items():
        rows = next((r for r in (members[stratum], leftovers[stratum.band]) if len(r) >= FEWEST), in_band[stratum.band])
        if rows:
            weights[rows] += size * drawn[rows] / drawn[rows].sum()
    return weights


def _weighted_count(weights: Iterable[float], typical: float, confidence: float) -> Estimate:
    """Half an error is added to the upper bound, since seeing none does not show that there is none."""
    seen = np.fromiter(weights, float)
    # The second term is the undecided items' own luck, which matters when the sample is a large share of them all.
    total, variance, tail = float(seen.sum()), float(seen @ seen + seen.sum()), (1 - confidence) / 2

    def quantile(mean: float, spread: float, level: float) -> float:
        return spread / mean * float(gammaincinv(mean**2 / spread, level)) if mean else 0.0

    high = quantile(total + typical / 2, variance + typical * (typical + 1) / 2, 1 - tail)
    return Estimate(total, quantile(total, variance, tail), max(high, total))
