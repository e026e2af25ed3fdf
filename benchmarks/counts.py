"""Seeded simulation of corrected counts: how often intervals cover, and their width beside the audits' own."""

import argparse
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from scipy.stats import norm

from correctness.prevalence import BANDS, CONFIDENCE, Answer, Stratum, estimate_counts


class World(NamedTuple):
    true: np.ndarray
    predicted: np.ndarray
    correctness: np.ndarray
    batch: np.ndarray

    @classmethod
    def of(cls, classes: int, size: int = 20_000) -> "World":
        """About 78% right. Two batches differ in their classes; some classes are harder, and errors favour a few."""
        random = np.random.default_rng(classes)
        batch, shares = np.arange(size) % 2, 1 / np.arange(1, classes + 1)
        true = (random.choice(classes, size, p=shares / shares.sum()) + batch) % classes
        correctness = expit(random.normal(2.3, 2.3, size) + random.normal(0, 1, classes)[true])
        lures = random.choice(classes, (classes, 3), p=random.permutation(shares) / shares.sum())
        wrong = random.random(size) > 0.98 * correctness
        return cls(true, np.where(wrong, lures[true, random.integers(3, size=size)], true), correctness, batch)


class Figures(NamedTuple):
    covered: float  # share of intervals that hold the true count
    least_covered: float  # the same for the worst class
    width: float  # mean, as a share of all items
    audits_width: float  # of Wilson's interval from the audits alone
    error: float  # mean absolute, as a share of all items
    assigned_error: float  # of the shares among confident answers alone


def simulate(world: World, audits: int, runs: int, *, reviewed: float = 0, uneven: float = 1) -> Figures:
    """People also decide this share of the items, least sure first. One batch is drawn `uneven` times as often."""
    random, size = np.random.default_rng(audits), len(world.true)
    truth = np.bincount(world.true)
    strata = [Stratum(*pair) for pair in zip(np.searchsorted(BANDS, world.correctness), world.batch, strict=True)]
    cells, cell_of = np.unique(np.column_stack([strata, world.predicted]), axis=0, return_inverse=True)
    chances = np.where(world.batch, uneven, 1.0)
    found, alone = np.zeros((runs, len(truth), 3)), []
    for run in range(runs):
        drawn = random.choice(size, audits, replace=False, p=chances / chances.sum())
        decided = world.correctness < np.quantile(world.correctness, reviewed)
        decided[drawn] = True
        predicted: dict[Stratum, dict[str, int]] = defaultdict(dict)
        for (band, batch, name), count in zip(cells, np.bincount(cell_of[~decided], minlength=len(cells)), strict=True):
            predicted[Stratum(band, batch)][str(name)] = count
        sample = [Answer(strata[at], str(world.predicted[at]), str(world.true[at])) for at in drawn]
        for name, estimate in estimate_counts(Counter(map(str, world.true[decided])), predicted, sample).items():
            found[run, int(name)] = estimate
        weights = 1 / chances[drawn]
        weights *= weights.sum() / (weights @ weights)  # so that they add up to the effective size
        alone.append(_wilson_width(np.bincount(world.true[drawn], weights, len(truth)), weights.sum()).mean())
    count, low, high = found.transpose(2, 0, 1)
    covered = ((np.floor(low) <= truth) & (truth <= np.ceil(high))).mean(axis=0)
    confident = np.bincount(world.predicted[world.correctness > BANDS[-1]], minlength=len(truth))
    return Figures(
        covered.mean(),
        covered.min(),
        (high - low).mean() / size,
        float(np.mean(alone)),
        np.abs(count - truth).mean() / size,
        np.abs(confident / confident.sum() - truth / size).mean(),
    )


def _wilson_width(hits: np.ndarray, total: float) -> np.ndarray:
    z = norm.ppf((1 + CONFIDENCE) / 2)
    return 2 * z * np.sqrt(hits * (1 - hits / total) + z**2 / 4) / (total + z**2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    runs = parser.parse_args().runs
    print(f"{runs} runs on 20,000 offers, at {CONFIDENCE:.0%}. Widths and errors are in points of all offers.\n")
    print("| Classes | Audits | Also | Covered | Worst class | Width | Audits alone | Error | Assigned alone |")
    print("|---" * 9 + "|")
    for classes, audits, also, options in (
        (14, 100, "", {}),
        (14, 300, "", {}),
        (14, 1000, "", {}),
        (14, 1000, "The least sure 30% are reviewed", {"reviewed": 0.3}),
        (14, 1000, "One import is drawn 5 times as often", {"uneven": 5}),
        (110, 1000, "", {}),
        (532, 1000, "", {}),
    ):
        found = simulate(World.of(classes), audits, runs, **options)
        figures = [f"{share:.1%}" for share in found[:2]] + [f"{100 * share:.2f}" for share in found[2:]]
        print(f"| {classes} | {audits:,} | {also} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
