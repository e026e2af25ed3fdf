"""A new installation earns its certificate, through the real import, routing and queue, with known codes as annotator.

The offers are those that the default weights never saw. A threshold's true coverage and precision are measured on all
of a population; the best possible coverage is the largest that keeps the target there.
"""

import argparse
import io
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import django
import numpy as np
from django.conf import settings
from django.core.management import call_command

from correctness.certification import certify, refute
from correctness.coverage import CoverageCurve

if TYPE_CHECKING:
    from benchmarks.rig.live_loop import Site

TARGET, FALLEN = 0.9, 0.78
CHECKPOINTS = (300, 1000)
REPLAYS = 500


class State(NamedTuple):
    certified: float
    coverage: float
    kept: float  # of the best possible coverage
    precision: float
    missed: float  # a certified threshold is under the target
    short: float  # an uncertified one is, which promises nothing


class Truth(NamedTuple):
    """A model's answers for a whole population."""

    correctness: np.ndarray
    right: np.ndarray

    def at(self, threshold: float | None, *, certified: bool) -> State:
        assigned = self.right[self.correctness > (1 if threshold is None else threshold)]
        coverage, precision = len(assigned) / len(self.right), assigned.mean() if len(assigned) else np.nan
        best = CoverageCurve.of(*self).coverage_at(TARGET)
        kept, under = min(coverage / best, 1), precision < TARGET
        return State(certified, coverage, kept, precision, under and certified, under and not certified)


def populations(shared: Path) -> dict[str, list[dict[str, Any]]]:
    def read(name: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in (shared / f"{name}.jsonl").read_bytes().splitlines()]

    boards, labels = read("judged/boards_test"), {row["id"]: row for row in read("judged/test_labels")}
    tested = [row | labels[row["id"]] for row in read("offers/test") if row["id"] in labels]
    titles = [row | {"accepted_parents": [row["rome_code"]]} for row in read("offers/titles") if row["rome_code"]]
    return {"Job boards": boards, "France Travail": tested, "Titles, La Réunion": titles}


def replays(truth: Truth, size: int, fallback: float | None) -> Iterator[State]:
    """The same draw and test with no database, often enough to count the misses."""
    generator = np.random.default_rng(0)
    for _ in range(REPLAYS):
        drawn = generator.permutation(len(truth.right))[:size]
        correctness, right = truth.correctness[drawn], truth.right[drawn]
        if (found := certify(correctness, right, target=TARGET).threshold) is not None:
            yield truth.at(found, certified=True)
        else:
            holds = fallback is not None and refute(right[correctness > fallback], TARGET) is None
            yield truth.at(fallback if holds else None, certified=False)


def report(site: "Site", name: str, rows: list[dict[str, Any]], runs: int, train: bool) -> None:
    def show(decisions: int, way: str, states: Iterable[State]) -> None:
        mean = State(*np.ma.masked_invalid(np.array(list(states), dtype=float)).mean(axis=0).filled(np.nan))
        figures = f"{mean.certified:.0%} | {mean.coverage:.1%} | {mean.kept:.0%} | {mean.precision:.1%}"
        misses = f"{mean.missed:.1%} | {mean.short:.1%}"
        print(f"| {name} ({len(rows):,}) | {decisions:,} | {way} | {figures} | {misses} |", flush=True)

    site.receive(rows)
    truth, day_one = Truth(*site.answers()), site.policy.threshold
    found: dict[int, list[State]] = {count: [] for count in CHECKPOINTS if count < len(rows)}
    sampled = {}
    for seed in range(runs):
        with site.trial():
            site.shuffle(seed)
            for done, count in pairwise([0, *found]):
                site.review(count - done)
                if train:
                    site.train()
                now, policy = Truth(*site.answers()) if train else truth, site.policy
                found[count].append(now.at(policy.threshold, certified=policy.certified))
                sampled[count] = site.sampled
    show(0, "day one", [truth.at(day_one, certified=False)])
    for count, states in found.items():
        show(count, f"{runs} runs", states)
        show(count, f"{REPLAYS} replays of {sampled[count]:,} audits", replays(truth, sampled[count], day_one))


def report_falls(site: "Site", rows: list[dict[str, Any]], runs: int) -> None:
    """A title alone is never a repost, so it can come again as a new offer: twice at first, for a full sample."""
    titles = [{name: row[name] for name in ("title", "accepted_parents")} for row in rows]
    site.receive(titles * 2)
    site.review(CHECKPOINTS[-1])
    policy = site.policy
    before = Truth(*site.answers()).at(policy.threshold, certified=policy.certified).precision
    print(
        f"\n{policy.state.label}, {before:.1%} right, {policy.audit_share:.0%} audited. After a fall to {FALLEN:.0%}:"
    )
    for seed in range(runs):
        with site.trial():
            print(f"{site.fall(titles, FALLEN / before, seed)} offers assigned before automation tightens", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--runs", type=int, default=3, help="for each population, each with its own draw")
    parser.add_argument("--falls", type=int, default=5, help="times that precision is made to fall")
    parser.add_argument("--train", action="store_true", help="train a model at each checkpoint")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("REDIS_URL", None)
        os.environ |= {"ROMULUS_HOME": home, "DATABASE_URL": "", "SECRET_KEY": "benchmark", "LOG_LEVEL": "ERROR"}
        os.environ["DJANGO_SETTINGS_MODULE"] = "romulus.settings"
        django.setup()
        from benchmarks.rig.live_loop import Site

        settings.RUN_TASKS_INLINE = True
        call_command("migrate", verbosity=0)
        call_command(
            "setup", rome=str(options.shared / "rome/rome-v461-csv.zip"), stdout=io.StringIO(), stderr=io.StringIO()
        )
        print("| Offers | Decisions | | Certified | Assigned | Of the best | Right | Missed | Uncertified, under |")
        print("|---" * 9 + "|")
        site, offers = Site(), populations(options.shared)
        for name, rows in offers.items() if options.runs else ():
            with site.trial():
                report(site, name, rows, options.runs, options.train)
        if options.falls:
            report_falls(site, offers["France Travail"], options.falls)


if __name__ == "__main__":
    main()
