"""Accuracy, Ĉ and coverage of taxonomy matching, leaving one published mapping out at a time."""

import argparse
import os
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import django
import numpy as np
from rich.console import Console
from rich.table import Table

from correctness.coverage import CoverageCurve
from correctness.metrics import roc_auc
from correctness.rankings import Rankings
from matching.engine import wording
from matching.engine.evaluation import HeldOut, leave_one_out
from matching.engine.examples import Example
from matching.engine.matcher import rankings
from matching.engine.model import Scoring
from matching.files.mappings import read_folder

DECIDED_SHARE = 0.3
THRESHOLD = 0.9
FIGURES = ("Accuracy", "Top 5", "Ĉ ROC-AUC", "Coverage at 80%", "at 90%")


def settings_of(held: HeldOut) -> dict[str, tuple[Scoring | None, Rankings]]:
    example = Example.of(held.mapping)
    letters = example.features["letters_squared"][example.asked]
    decided = example.some_decisions(DECIDED_SHARE, np.random.default_rng(0))
    return {
        "Blend": ("blend", held.rank()),
        "Blend, empty case base": ("blend", held.rank(with_cases=False)),
        "Blend, 30% decided": ("blend", held.rank(decided=decided)),
        "Blend, empty case base, 30% decided": ("blend", held.rank(with_cases=False, decided=decided)),
        "The paper's score": ("paper", held.rank("paper")),
        "Baseline: character TF-IDF": (None, rankings("paper", letters, example.relevant[example.asked])),
    }


def figures(ranked: Rankings, correctness: np.ndarray) -> list[float]:
    curve, top_5 = CoverageCurve.of(correctness, ranked.right), ranked.labels[:, :5].any(axis=1).mean()
    return [ranked.right.mean(), top_5, roc_auc(correctness, ranked.right), *map(curve.coverage_at, (0.8, 0.9))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--no-glossary", action="store_true", help="leave out the model-written bilingual glossary")
    options = parser.parse_args()
    if options.no_glossary:
        patch.object(wording, "_glossary", dict).start()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "romulus.settings")
    django.setup()
    by_mapping = Table("Mapping", "Leaves", *FIGURES, f"Ĉ > {THRESHOLD}", "right", "Accuracy, no case")
    measured, trusted = defaultdict(list), defaultdict(list)
    for held in leave_one_out(read_folder(options.shared / "taxonomies")):
        for name, (scoring, ranked) in settings_of(held).items():
            correctness = held.model.estimators[scoring].predict(ranked) if scoring else ranked.top(1, 0)[:, 0]
            measured[name].append(figures(ranked, correctness))
            trusted[name].append(
                (len(ranked), (correctness > THRESHOLD).sum(), ranked.right[correctness > THRESHOLD].sum())
            )
        leaves, assigned, right = trusted["Blend"][-1]
        row = [
            *measured["Blend"][-1],
            assigned / leaves,
            right / max(assigned, 1),
            measured["Blend, empty case base"][-1][0],
        ]
        by_mapping.add_row(held.mapping.name, str(leaves), *(f"{figure:.3f}" for figure in row))
    means = Table("Mean over the mappings", *FIGURES, f"Ĉ > {THRESHOLD} (pooled)", "right")
    for name, rows in measured.items():
        leaves, assigned, right = np.sum(trusted[name], axis=0)
        row = [*np.nanmean(rows, axis=0), assigned / leaves, right / max(assigned, 1)]
        means.add_row(name, *(f"{figure:.3f}" for figure in row))
    Console(width=170).print(by_mapping, means)


if __name__ == "__main__":
    main()
