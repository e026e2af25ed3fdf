"""What the ranker's benchmarks share: the real data, and the figures of a set of predictions."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from categorizer.engine import Example, Model, Prediction
from correctness.coverage import CoverageCurve
from correctness.metrics import calibration_error, log_loss, roc_auc
from offers.records import OFFER_FIELDS, OfferText
from offers.reposts import group_reposts
from ontology.export import read_export
from ontology.records import EditionRecord
from ontology.starter import STARTER, read_starter

FIGURES = ("Accuracy", "Top 5", "ROC-AUC", "Log loss", "Calibration error", "Coverage at 90%", "at 95%")
CAUTIOUS_FIGURES = (*FIGURES, "Cautious: share", "precision")


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    return options


def read_edition(shared: Path, version: str, level: str = "parent") -> EditionRecord:
    return read_starter() if version == STARTER else read_export(shared / f"rome/rome-{version}-csv.zip", level)


def read_examples(shared: Path, name: str, label: str = "rome_code") -> list[Example]:
    rows = [json.loads(line) for line in (shared / f"offers/{name}.jsonl").read_bytes().splitlines()]
    texts = [OfferText(*(row.get(field, "") for field in OFFER_FIELDS)) for row in rows]
    groups = group_reposts(texts)
    return [Example(key, texts[key], (row[label],), groups[key]) for key, row in enumerate(rows) if row[label]]


def figures(predictions: Sequence[Prediction], examples: Sequence[Example]) -> list[float]:
    pairs = list(zip(predictions, examples, strict=True))
    correctness = [prediction.correctness for prediction in predictions]
    right = [prediction.code in example.codes for prediction, example in pairs]
    listed = [any(each.code in example.codes for each in prediction.suggestions) for prediction, example in pairs]
    curve = CoverageCurve.of(correctness, right)
    estimates = (metric(correctness, right) for metric in (roc_auc, log_loss, calibration_error))
    return [float(np.mean(right)), float(np.mean(listed)), *estimates, *map(curve.coverage_at, (0.9, 0.95))]


def cautious_figures(model: Model, examples: Sequence[Example]) -> list[float]:
    """`figures`, then the share and the precision of what the cautious threshold assigns."""
    predictions = model.predict([example.text for example in examples])
    assigned = [
        prediction.code in example.codes
        for prediction, example in zip(predictions, examples, strict=True)
        if prediction.correctness > model.cautious_threshold
    ]
    return [*figures(predictions, examples), len(assigned) / len(examples), sum(assigned) / max(len(assigned), 1)]


def print_header(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")


def print_row(name: str, values: Sequence[float]) -> None:
    print(f"| {name} | {' | '.join(f'{value:.3f}' for value in values)} |", flush=True)
