"""Seeded simulation of certification: how often a threshold misses its target, and how much coverage it keeps."""

import argparse
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from correctness.certification import certify, p_value, refute
from correctness.coverage import CoverageCurve

POPULATION = 200_000
LOOKS = (25, 50, 75, 100, 125, 175, 225, 300, *range(400, 1001, 100))  # about when the product tests a new sample
RECORD = 700  # assignments in a full sample
# From a sample's Ĉ, outcomes and the target, to a threshold or to nothing.
Rule = Callable[[np.ndarray, np.ndarray, float], float | None]


class World(NamedTuple):
    """A population whose true precision is known at every threshold."""

    correctness: np.ndarray  # decreasing
    truth: np.ndarray  # each answer's real chance of being right

    @classmethod
    def of(cls, *, noise: float = 0.03, bias: float = 0.0, decimals: int = 15) -> "World":
        """About 77% right. `noise` is wrong labels that Ĉ knows nothing of; `bias` shifts Ĉ's logit."""
        logits = np.sort(np.random.default_rng(0).normal(2.3, 2.3, POPULATION))[::-1]
        return cls(expit(logits + bias).round(decimals), expit(logits) * (1 - noise))


class Figures(NamedTuple):
    certified: float  # share of runs that gave a threshold
    missed: float  # share of runs whose threshold's true precision is under the target
    kept: float  # mean coverage as a share of the best possible, a run with no threshold counting 0


def certified(correctness: np.ndarray, right: np.ndarray, target: float) -> float | None:
    return certify(correctness, right, target=target).threshold


def read_off_the_curve(correctness: np.ndarray, right: np.ndarray, target: float) -> float | None:
    curve = CoverageCurve.of(correctness, right)
    return min(curve.thresholds[curve.precision >= target], default=None)


def from_the_smallest_sample(correctness: np.ndarray, right: np.ndarray, target: float) -> float | None:
    """The same tests, at every point from the first that could pass (22 answers for 90%)."""
    curve = CoverageCurve.of(correctness, right)
    tests = curve[p_value(0, curve.assigned, target) <= 0.1]
    passed = np.cumprod(p_value(tests.errors, tests.assigned, target) <= 0.1).astype(bool)
    return min(tests.thresholds[passed], default=None)


def simulate(world: World, size: int, target: float, runs: int, rule: Rule = certified) -> Figures:
    random = np.random.default_rng(size)
    precision = world.truth.cumsum() / np.arange(1, POPULATION + 1)
    descending = -world.correctness
    covered = np.zeros(runs, dtype=int)
    for run in range(runs):
        drawn = random.integers(POPULATION, size=size)
        threshold = rule(world.correctness[drawn], random.random(size) < world.truth[drawn], target)
        covered[run] = 0 if threshold is None else np.searchsorted(descending, -threshold)
    best = max((precision >= target).sum(), 1)
    missed = (covered > 0) & (precision[covered - 1] < target)
    return Figures((covered > 0).mean(), missed.mean(), np.minimum(covered / best, 1).mean())


def over_time(world: World, target: float, runs: int) -> tuple[float, float, float]:
    """One growing sample, tested at each of LOOKS: how often the last look misses, any look, and the mean look."""
    random, misses = np.random.default_rng(0), np.zeros((runs, len(LOOKS)), dtype=bool)
    precision, descending = world.truth.cumsum() / np.arange(1, POPULATION + 1), -world.correctness
    for run in range(runs):
        drawn = random.integers(POPULATION, size=LOOKS[-1])
        right = random.random(len(drawn)) < world.truth[drawn]
        for look, size in enumerate(LOOKS):
            if (threshold := certified(world.correctness[drawn[:size]], right[:size], target)) is not None:
                misses[run, look] = precision[np.searchsorted(descending, -threshold) - 1] < target
    return misses[:, -1].mean(), misses.any(axis=1).mean(), misses.mean()


def audits_until_refuted(before: float, after: float, target: float, runs: int) -> np.ndarray:
    """After RECORD audited assignments at one precision, how many at another, out of RECORD more at the most."""
    random, delays = np.random.default_rng(0), np.full(runs, np.inf)
    for run in range(runs):
        right = random.random(2 * RECORD) < np.repeat([before, after], RECORD)
        for last in np.flatnonzero(~right[RECORD:]) + 1:
            if refute(right[last : last + RECORD], target) is not None:
                delays[run] = last
                break
    return delays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    runs = parser.parse_args().runs
    noisy = World.of()
    cases = [
        *[("3% label noise", noisy, size, 0.9) for size in (100, 300, 1000, 5000)],
        ("3% label noise", noisy, 1000, 0.8),
        ("3% label noise", noisy, 5000, 0.95),
        ("3% label noise, target out of reach", noisy, 5000, 0.98),
        ("No label noise", World.of(noise=0), 5000, 0.99),
        ("Ĉ overconfident", World.of(bias=1.5), 1000, 0.9),
        ("Ĉ underconfident", World.of(bias=-1.5), 1000, 0.9),
        ("Ĉ rounded to tenths", World.of(decimals=1), 1000, 0.9),
    ]
    print(f"{runs} runs at 90% confidence. Each rule: runs with a threshold / misses / share of best coverage kept.\n")
    print("| World | Sample | Target | Certified | Same tests from the smallest sample | Read off the curve |")
    print("|---" * 6 + "|")
    for name, world, size, target in cases:
        rules = (certified, from_the_smallest_sample, read_off_the_curve)
        cells = ["{:.0%} / {:.1%} / {:.0%}".format(*simulate(world, size, target, runs, rule)) for rule in rules]
        print(f"| {name} | {size:,} | {target:.0%} | {' | '.join(cells)} |", flush=True)
    last, some, mean = over_time(noisy, 0.9, runs // 2)
    print(f"\nOf {len(LOOKS)} looks at one sample: the last misses in {last:.1%} of runs, some look in {some:.1%}.")
    print(f"On average, {mean:.1%} of the looks miss.\n")
    print(f"| From 92% right to | Refuted within {RECORD} audited assignments | After, median | 9 in 10 |")
    print("|---" * 4 + "|")
    for after in (0.92, 0.9, 0.85, 0.78):
        delays = audits_until_refuted(0.92, after, 0.9, runs // 2)
        median, most = np.quantile(delays, [0.5, 0.9], method="higher")
        print(f"| {after:.0%} | {np.isfinite(delays).mean():.0%} | {median:.0f} | {most:.0f} |")


if __name__ == "__main__":
    main()
