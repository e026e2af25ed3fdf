"""The report's line charts, as coordinates for inline SVG: the file needs no script and prints well."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from correctness.evaluation import K_VALUES
from dashboard.evaluation.results import Evaluation
from dashboard.evaluation.tables import COMPARED

# The plot's size, in the units of the template's viewBox.
WIDTH, HEIGHT = 400, 240
# The precision of fewer answers than this is noise.
FEWEST_ANSWERS = 10

Points = Sequence[tuple[float, float]]


class Chart(NamedTuple):
    title: str
    note: str
    x_label: str
    y_label: str
    x_ticks: list[tuple[int, str]]  # position and label
    y_ticks: list[tuple[int, str]]
    lines: list[tuple[str, str]]  # label and SVG points


def coverage_chart(evaluation: Evaluation) -> Chart:
    lines = {}
    for name, label in COMPARED.items():
        curve = evaluation.estimators[name].curve
        curve = curve[curve.assigned >= max(FEWEST_ANSWERS, curve.total / 100)].thinned()
        lines[label] = list(zip(curve.coverage, curve.precision, strict=True))
    return _chart(
        "Precision against coverage",
        "Lowering the threshold moves right: more is assigned, and less of it is right. The higher line is better.",
        ("Coverage", "Precision"),
        lines,
        {share: f"{share:.0%}" for share in (0, 0.2, 0.4, 0.6, 0.8, 1)},
        "{:.0%}",
    )


def k_chart(evaluation: Evaluation) -> Chart:
    return _chart(
        "ROC-AUC against k",
        "How well φ tells right from wrong when it sees the k best scores. Where a line flattens, more add nothing.",
        ("k", "ROC-AUC"),
        {
            name.capitalize(): [(k, area.mean) for k, area in areas.items() if area.mean is not None]
            for name, areas in evaluation.by_k.items()
        },
        {k: str(k) for k in K_VALUES},
        "{:.2f}",
    )


def _chart(
    title: str, note: str, axes: tuple[str, str], lines: Mapping[str, Points], x_ticks: dict[float, str], y_format: str
) -> Chart:
    y_ticks = _round_ticks([y for points in lines.values() for _, y in points] or [0, 1])

    def across(x: float) -> float:
        return float(np.interp(x, (min(x_ticks), max(x_ticks)), (0, WIDTH)))

    def down(y: float) -> float:
        return float(np.interp(y, (y_ticks[0], y_ticks[-1]), (HEIGHT, 0)))

    return Chart(
        title,
        note,
        *axes,
        [(round(across(x)), label) for x, label in x_ticks.items()],
        [(round(down(y)), y_format.format(y)) for y in y_ticks],
        [(name, " ".join(f"{across(x):.1f},{down(y):.1f}" for x, y in points)) for name, points in lines.items()],
    )


def _round_ticks(shares: Sequence[float]) -> list[float]:
    step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if max(shares) - min(shares) <= 6 * step)
    last = max(math.ceil(max(shares) / step - 1e-9), 1)
    first = min(math.floor(min(shares) / step + 1e-9), last - 1)
    return [tick * step for tick in range(first, last + 1)]
