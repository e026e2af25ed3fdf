"""Write evaluations as one self-contained HTML page, and as JSON."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from correctness.evaluation import SELECTED
from dashboard.evaluation import charts, tables
from dashboard.evaluation.results import Evaluation

FORMAT = 1


def write_report(folder: Path, evaluations: Sequence[Evaluation]) -> tuple[Path, Path]:
    page, data, now = folder / "report.html", folder / "report.json", timezone.localtime()
    context = {"sections": [_section(evaluation) for evaluation in evaluations], "created_at": now}
    page.write_text(render_to_string("evaluation/report.html", context), encoding="utf-8")
    content = {
        "format": FORMAT,
        "created_at": now.isoformat(timespec="seconds"),
        "systems": {evaluation.system: evaluation.to_json() for evaluation in evaluations},
    }
    data.write_text(json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False), encoding="utf-8")
    return page, data


def _section(evaluation: Evaluation) -> dict[str, Any]:
    production = evaluation.estimators[SELECTED]
    area = production.measures["roc_auc"].mean
    return {
        "title": tables.SYSTEM_TITLES[evaluation.system],
        "setup": evaluation.setup,
        "folds": evaluation.folds,
        "caveat": evaluation.caveat,
        "headlines": {
            "Validations": f"{evaluation.queries:,}",
            "First answer right": f"{evaluation.accuracy.mean:.1%}",
            "Right among five": f"{evaluation.top5.mean:.1%}",
            "ROC-AUC of Ĉ": "n/a" if area is None else f"{area:.3f}",
            "Coverage at 90% precision": f"{production.curve.coverage_at(0.9):.1%}",
        },
        "charts": [charts.coverage_chart(evaluation), charts.k_chart(evaluation)],
        "tables": tables.all_tables(evaluation),
    }
