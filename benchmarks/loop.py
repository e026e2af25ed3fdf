"""Rounds of the whole loop on real offers, their reference codes as the annotator: promised against true precision.

Each round routes a batch of train.jsonl, validates what goes to review or is drawn for audit, trains on all of Γ and
certifies on the audit draw alone. True precision is measured on the batch, and on test.jsonl, which never enters Γ.
"""

import argparse
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import django
import numpy as np

from categorizer.engine import Example, Model, train
from correctness.folds import first_of_each
from offers.records import OFFER_FIELDS, OfferText
from offers.reposts import group_reposts
from ontology.export import read_export
from ontology.records import EditionRecord


class Round(NamedTuple):
    """The state in which a batch was routed, and what came of it."""

    validations: int
    audits: int
    certified: bool
    threshold: float
    share: float
    precision: float
    test_share: float
    test_precision: float


def read_examples(path: Path) -> list[Example]:
    """One example for each group of reposts."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
    texts = [OfferText(*(row.get(name) or "" for name in OFFER_FIELDS)) for row in rows]
    return [Example(at, texts[at], (rows[at]["rome_code"],), at) for at in first_of_each(group_reposts(texts)).tolist()]


def route(model: Model, threshold: float, offers: Sequence[Example]) -> tuple[np.ndarray, float]:
    """Which offers are assigned, and the share of those that are right."""
    predictions = model.predict([offer.text for offer in offers])
    assigned = np.array([prediction.correctness > threshold for prediction in predictions])
    right = np.array([prediction.code in offer.codes for prediction, offer in zip(predictions, offers, strict=True)])
    return assigned, right[assigned].mean() if assigned.any() else np.nan


def run_loop(
    edition: EditionRecord, stream: Sequence[Example], test: Sequence[Example], rounds: int, seed: int
) -> Iterator[Round]:
    from correctness.models import Policy
    from correctness.policy import Evidence, certify_policy

    random, policy = np.random.default_rng(seed), Policy()
    base: list[Example] = []
    fair: list[int] = []  # positions in the base
    for rows in np.array_split(random.permutation(len(stream)), rounds):
        model, out_of_fold = train(edition, base)[:2]
        policy.cautious_threshold = model.cautious_threshold
        right = [out_of_fold[at].code in base[at].codes for at in fair]
        certify_policy(policy, Evidence([out_of_fold[at].correctness for at in fair], right))
        threshold, batch = policy.threshold or 0.0, [stream[row] for row in rows]
        assigned, precision = route(model, threshold, batch)
        on_test, test_precision = route(model, threshold, test)
        yield Round(
            len(base),
            len(fair),
            policy.certified,
            threshold,
            assigned.mean(),
            precision,
            on_test.mean(),
            test_precision,
        )
        drawn = random.random(len(batch)) < policy.audit_share
        for at in np.flatnonzero(drawn | ~assigned):
            if drawn[at]:
                fair.append(len(base))
            base.append(batch[at])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--runs", type=int, default=5, help="each with its own order of offers and audit draw")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "romulus.settings")
    django.setup()
    edition = read_export(options.shared / "rome/rome-v344-csv.zip", "parent")
    stream, test = (read_examples(options.shared / "offers" / name) for name in ("train.jsonl", "test.jsonl"))
    runs = np.array([list(run_loop(edition, stream, test, options.rounds, seed)) for seed in range(options.runs)])
    print(f"Means of {options.runs} runs, with a target of 90% at 90% confidence and the default audit shares.\n")
    print("| Round | Γ | Audits | Runs certified | Threshold | Assigned | Right | Test: assigned | Right | Worst run |")
    print("|---" * 10 + "|")
    for number, states in enumerate(runs.transpose(1, 0, 2), 1):
        mean, least = Round(*states.mean(axis=0)), Round(*states.min(axis=0))
        shares = " | ".join(f"{share:.1%}" for share in (*mean[4:], least.test_precision))
        state = f"{mean.validations:,.0f} | {mean.audits:.0f} | {mean.certified:.0%} | {mean.threshold:.2f}"
        print(f"| {number} | {state} | {shares} |")
    promised = [state.test_precision for state in map(Round._make, np.concatenate(runs)) if state.certified]
    print(f"\nUnder 90% on the test offers: {np.less(promised, 0.9).sum()} of {len(promised)} certified thresholds.")


if __name__ == "__main__":
    main()
