"""An evaluation as tables of text, which the terminal and the report both show."""

from collections.abc import Iterator
from typing import NamedTuple

from correctness.evaluation import SELECTED
from dashboard.evaluation.results import PRECISIONS, Evaluation

SYSTEM_TITLES = {"offers": "Categorization of job offers", "matching": "Taxonomy matching"}
_MEASURES = {"roc_auc": "ROC-AUC", "log_loss": "Log loss", "mse": "MSE", "calibration_error": "Calibration"}
_ESTIMATOR_TABLES = [
    (
        "Table 3. Heuristics",
        "Nothing is learned, so these values can order answers but are not probabilities.",
        {"constant": "Constant 0.5", "maximum": "Maximum", "distance": "Distance"},
    ),
    (
        "Table 4. Learned on independent scores (ψ)",
        "Each score is taken alone, so a close runner-up goes unnoticed.",
        {"independent-neighbours": "Neighbours", "independent-forest": "Forest", "independent-sigmoid": "Sigmoid"},
    ),
    (
        "Table 5. Learned on the top 4 scores (φ)",
        "The best scores are taken together.",
        {"top-k-neighbours": "Neighbours", "top-k-forest": "Forest", "top-k-sigmoid": "Sigmoid"},
    ),
    (
        "Beyond the paper",
        "Sigmoids that see more than the scores. “As in production” chooses by log loss within each training fold.",
        {"domain-sigmoid": "With domains", "evidence-sigmoid": "With evidence", SELECTED: "As in production"},
    ),
]
# One estimator of each family, as in the paper's figure 2.
COMPARED = {
    "distance": "Distance",
    "independent-sigmoid": "ψ sigmoid",
    "top-k-sigmoid": "φ sigmoid",
    SELECTED: "As in production",
}
# ROC-AUC, log loss and MSE in Malherbe, Vanrompay and Aufaure (2015), on their own data.
# The rows of table 4 are unlabelled in our copy of the paper. They are read in the order of table 5.
PAPER_FIGURES: dict[str, dict[str, tuple[float, float, float]]] = {
    "offers": {
        "constant": (0.50, 0.69, 0.25),
        "maximum": (0.73, 1.41, 0.49),
        "distance": (0.75, 2.20, 0.57),
        "independent-neighbours": (0.70, 4.02, 0.26),
        "independent-forest": (0.70, 12.56, 0.28),
        "independent-sigmoid": (0.76, 0.72, 0.22),
        "top-k-neighbours": (0.76, 1.41, 0.19),
        "top-k-forest": (0.74, 0.58, 0.20),
        "top-k-sigmoid": (0.77, 0.58, 0.20),
    },
    "matching": {
        "constant": (0.50, 0.69, 0.25),
        "maximum": (0.70, 1.74, 0.36),
        "distance": (0.75, 3.46, 0.43),
        "independent-sigmoid": (0.65, 1.34, 0.35),
        "top-k-neighbours": (0.76, 1.74, 0.20),
        "top-k-forest": (0.77, 0.72, 0.19),
        "top-k-sigmoid": (0.77, 0.57, 0.19),
    },
}


class Table(NamedTuple):
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]  # each begins with its label

    def as_text(self) -> str:
        lines = [self.header, *self.rows]
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        cells = ([label.ljust(first), *map(str.rjust, values, widths)] for label, *values in lines)
        return "\n".join([self.title, *("  " + "   ".join(line).rstrip() for line in cells)])


def all_tables(evaluation: Evaluation) -> list[Table]:
    objectives = [_objective_table(evaluation)] if evaluation.objectives else []
    return [*_estimator_tables(evaluation), _coverage_table(evaluation), *objectives]


def _estimator_tables(evaluation: Evaluation) -> Iterator[Table]:
    for title, note, labels in _ESTIMATOR_TABLES:
        rows = [
            [label, *(str(performance.measures[measure]) for measure in _MEASURES), _published(evaluation.system, name)]
            for name, label in labels.items()
            if (performance := evaluation.estimators.get(name))
        ]
        published = "Paper: AUC / LL / MSE" if any(row[-1] for row in rows) else ""
        yield Table(title, note, ["Estimator", *_MEASURES.values(), published], rows)


def _coverage_table(evaluation: Evaluation) -> Table:
    return Table(
        "Coverage at a precision",
        "Read off the held-out answers, so a little above what a certified threshold would give.",
        ["Estimator", *(f"at {precision:.0%}" for precision in PRECISIONS)],
        [
            [label, *(f"{evaluation.estimators[name].curve.coverage_at(precision):.1%}" for precision in PRECISIONS)]
            for name, label in COMPARED.items()
        ],
    )


def _objective_table(evaluation: Evaluation) -> Table:
    metrics = next(iter(evaluation.objectives.values()))
    widest = max(spread.deviation or 0 for row in evaluation.objectives.values() for spread in row.values())
    return Table(
        "Training objective against test metric",
        f"Means over the same folds, in percent. No standard deviation between folds exceeds {100 * widest:.1f}.",
        ["Objective", *metrics],
        [
            [name, *(f"{100 * (spread.mean or 0):.2f}" for spread in row.values())]
            for name, row in evaluation.objectives.items()
        ],
    )


def as_text(evaluation: Evaluation) -> str:
    setup = ", ".join(f"{name} {value}" for name, value in evaluation.setup.items())
    heading = (
        f"{SYSTEM_TITLES[evaluation.system]} ({setup})\n"
        f"  {evaluation.queries:,} validations; mean ± standard deviation over {evaluation.folds} folds\n"
        f"  Accuracy {evaluation.accuracy}; top 5 {evaluation.top5}"
    )
    parts = [heading, evaluation.caveat, *(table.as_text() for table in all_tables(evaluation))]
    return "\n\n".join(filter(None, parts))


def _published(system: str, estimator: str) -> str:
    return " / ".join(f"{figure:.2f}" for figure in PAPER_FIGURES[system].get(estimator, ()))
