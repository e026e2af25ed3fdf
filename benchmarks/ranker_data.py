"""What the ranker's benchmarks share: the real data, and the figures of a set of predictions."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from categorizer.engine import Example, Model, Prediction
from correctness.coverage import CoverageCurve
from correctness.metrics import calibration_error, log_loss, roc_auc
from offers.records import OFFER_FIELDS, OfferText
from offers.reposts import group_reposts
from ontology.export import read_export
from ontology.records import EditionRecord
from ontology.starter import STARTER, read_starter

LANGUAGES = ("fr", "en")
FIGURES = ("Accuracy", "Top 5", "ROC-AUC", "Log loss", "Calibration error", "Coverage at 90%", "at 95%")
CAUTIOUS_FIGURES = (*FIGURES, "Day one: share", "precision")


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    return options


def read_edition(shared: Path, version: str, level: str = "parent") -> EditionRecord:
    return read_starter() if version == STARTER else read_export(shared / f"rome/rome-{version}-csv.zip", level)


def read_examples(shared: Path, name: str, label: str = "rome_code") -> list[Example]:
    """France Travail's offers, with its own codes."""
    rows = _rows(shared / f"offers/{name}.jsonl")
    return _examples(rows, [[row[label]] if row[label] else [] for row in rows])


def read_judged(shared: Path, name: str, edition: EditionRecord) -> list[Example]:
    """The same offers, model-labelled."""
    rows, labels = _rows(shared / f"offers/{name}.jsonl"), _rows(shared / f"judged/{name}_labels.jsonl")
    accepted = {row["id"]: _accepted(row, edition) for row in labels}
    return _examples(rows, [accepted.get(row["id"], []) for row in rows])


def read_boards(shared: Path, name: str, edition: EditionRecord, language: str | None = None) -> list[Example]:
    """Job-board offers, model-labelled."""
    rows = [row for row in _rows(shared / f"judged/boards_{name}.jsonl") if language in (None, row["language"])]
    return _examples(rows, [_accepted(row, edition) for row in rows])


def numbered(examples: Sequence[Example]) -> list[Example]:
    """Examples of several files, as one set."""
    groups = group_reposts([example.text for example in examples])
    return [example._replace(key=key, group=groups[key]) for key, example in enumerate(examples)]


def _rows(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def _accepted(row: dict[str, Any], edition: EditionRecord) -> list[str]:
    return row["accepted" if edition.level == "fine" else "accepted_parents"]


def _examples(rows: Sequence[dict[str, Any]], codes: Sequence[Sequence[str]]) -> list[Example]:
    texts = [OfferText(*(row.get(field, "") for field in OFFER_FIELDS)) for row in rows]
    return [
        each
        for each in numbered([Example(0, *pair, 0) for pair in zip(texts, map(tuple, codes), strict=True)])
        if each.codes
    ]


def figures(predictions: Sequence[Prediction], examples: Sequence[Example]) -> list[float]:
    pairs = list(zip(predictions, examples, strict=True))
    correctness = [prediction.correctness for prediction in predictions]
    right = [prediction.code in example.codes for prediction, example in pairs]
    listed = [any(each.code in example.codes for each in prediction.suggestions) for prediction, example in pairs]
    curve = CoverageCurve.of(correctness, right)
    estimates = (metric(correctness, right) for metric in (roc_auc, log_loss, calibration_error))
    return [float(np.mean(right)), float(np.mean(listed)), *estimates, *map(curve.coverage_at, (0.9, 0.95))]


def cautious_figures(model: Model, examples: Sequence[Example]) -> list[float]:
    """`figures`, then the share and the precision of what the day-one threshold for 90% assigns."""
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
