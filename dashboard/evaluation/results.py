"""One ranking system's evaluation: running it, and its figures as JSON."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from correctness.estimators import CLASSIFIERS, METHODS, Estimator
from correctness.evaluation import K_VALUES, Fold, Performance, Spread, estimator_performances, roc_auc_by_k
from romulus.errors import UserError

Step = TypeVar("Step")
PRECISIONS = (0.8, 0.9, 0.95)
# Five held-out answers a fold. Below this not even the accuracy means anything.
FEWEST_VALIDATIONS = 25


class TooFewValidations(UserError):
    pass


def require_validations(count: int, what: str, remedy: str) -> None:
    if count < FEWEST_VALIDATIONS:
        raise TooFewValidations(f"Evaluation needs at least {FEWEST_VALIDATIONS} {what}, and found {count}: {remedy}.")


@dataclass(frozen=True)
class Tracker:
    """Tells of each stage as it begins, and of the share of it that is done."""

    begin: Callable[[str], None] = lambda stage: None
    advance: Callable[[float], None] = lambda share: None

    def __call__(self, stage: str, steps: Iterable[Step], total: int) -> Iterator[Step]:
        self.begin(stage)
        self.advance(0)
        for done, step in enumerate(steps, 1):
            self.advance(done / total)
            yield step


@dataclass
class Evaluation:
    system: str  # a value of correctness.models.System
    setup: dict[str, str]  # what was evaluated, such as the ranker and its objective
    queries: int
    folds: int
    accuracy: Spread
    top5: Spread
    estimators: dict[str, Performance]
    by_k: dict[str, dict[int, Spread]] = field(default_factory=dict)  # ROC-AUC by classifier, then k
    objectives: dict[str, dict[str, Spread]] = field(default_factory=dict)  # by objective, then test metric
    caveat: str = ""

    @classmethod
    def of(
        cls,
        system: str,
        setup: dict[str, str],
        folds: Sequence[Fold],
        prior: Estimator,
        *,
        vary_k: bool,
        track: Tracker,
    ) -> "Evaluation":
        held_out = [fold.held_out for fold in folds]
        evaluation = cls(
            system,
            setup,
            queries=sum(map(len, held_out)),
            folds=len(folds),
            accuracy=Spread.of([each.right.mean() for each in held_out]),
            top5=Spread.of([each.labels[:, :5].any(axis=1).mean() for each in held_out]),
            estimators=dict(track("Testing the estimators", estimator_performances(folds, prior), len(METHODS) + 1)),
        )
        if vary_k:
            for name, k, area in track("Varying k", roc_auc_by_k(folds), len(CLASSIFIERS) * len(K_VALUES)):
                evaluation.by_k.setdefault(name, {})[k] = area
        return evaluation

    def to_json(self) -> dict[str, Any]:
        return {
            "setup": self.setup,
            "queries": self.queries,
            "folds": self.folds,
            "caveat": self.caveat,
            "accuracy": asdict(self.accuracy),
            "top5": asdict(self.top5),
            "estimators": {name: _performance_json(each) for name, each in self.estimators.items()},
            "roc_auc_by_k": {name: _spreads_json(areas) for name, areas in self.by_k.items()},
            "objectives": {name: _spreads_json(metrics) for name, metrics in self.objectives.items()},
        }


def _spreads_json(spreads: dict[Any, Spread]) -> dict[str, Any]:
    return {str(name): asdict(spread) for name, spread in spreads.items()}


def _performance_json(performance: Performance) -> dict[str, Any]:
    curve = performance.curve.thinned(100)
    return _spreads_json(performance.measures) | {
        "coverage_at": {str(precision): performance.curve.coverage_at(precision) for precision in PRECISIONS},
        "curve": {
            "threshold": curve.thresholds.tolist(),
            "coverage": curve.coverage.tolist(),
            "precision": curve.precision.tolist(),
        },
    }
