"""How a version does on Γ, judged only where it has not seen the answer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from categorizer.models import Assessment, ModelVersion
from categorizer.versions import model_of
from correctness import metrics
from correctness.coverage import CoverageCurve
from correctness.policy import Evidence
from offers.records import OfferText
from offers.validations import Validation, judged_texts, validations
from ontology.catalogue import catalogue_of

if TYPE_CHECKING:
    from categorizer.engine import Prediction

BATCH = 1000


class ValidationOutcome(NamedTuple):
    validation: Validation
    correctness: float
    suggested: Sequence[str]  # best first; empty when nothing was recognised

    @property
    def right(self) -> bool:
        return bool(self.suggested) and self.suggested[0] in self.validation.codes

    @property
    def listed(self) -> bool:
        """Whether a right category is among the suggestions."""
        return any(code in self.validation.codes for code in self.suggested)


def outcome_of(validation: Validation, prediction: "Prediction") -> ValidationOutcome:
    return ValidationOutcome(
        validation, prediction.correctness, [suggestion.code for suggestion in prediction.suggestions]
    )


def outcomes(version: ModelVersion, base: Sequence[Validation] | None = None) -> list[ValidationOutcome]:
    """The validations of Γ that this version can be judged on. Those made since it was trained are scored now, once."""
    if base is None:
        base = validations(catalogue_of(version.edition_id))
    stored = {row[0]: row[1:] for row in version.assessments.values_list("group", "correctness", "codes")}
    found = [
        ValidationOutcome(validation, *stored[validation.group]) for validation in base if validation.group in stored
    ]
    # An earlier decision with no stored answer was learned under another group, before an edit.
    unseen = [v for v in base if v.group not in stored and v.decision_id > version.last_decision]
    for start in range(0, len(unseen), BATCH):
        found += assess(version, list(judged_texts(unseen[start : start + BATCH])))
    return found


def assess(version: ModelVersion, judged: Sequence[tuple[Validation, OfferText]]) -> list[ValidationOutcome]:
    """Score texts that the version has not learned, and keep its answers."""
    if not judged:
        return []
    model, texts = model_of(version.pk), [text for _, text in judged]
    found = [outcome_of(v, prediction) for (v, _), prediction in zip(judged, model.predict(texts), strict=True)]
    store_outcomes(version, found, model.has_seen(texts).tolist())
    return found


def store_outcomes(version: ModelVersion, found: Sequence[ValidationOutcome], memorised: Sequence[bool] = ()) -> None:
    rows = (
        Assessment(
            version=version, group=o.validation.group, correctness=o.correctness, codes=o.suggested, memorised=seen
        )
        for o, seen in zip(found, memorised or [False] * len(found), strict=True)
    )
    Assessment.objects.bulk_create(rows, batch_size=BATCH, ignore_conflicts=True)


def evidence_of(found: Sequence[ValidationOutcome]) -> Evidence:
    return Evidence([outcome.correctness for outcome in found], [outcome.right for outcome in found])


def figures(found: Sequence[ValidationOutcome]) -> dict[str, float]:
    """Quality over these outcomes; a figure that they cannot give is left out."""
    if not found:
        return {"offers": 0}
    correctness, right = np.array([o.correctness for o in found]), np.array([o.right for o in found])
    measured = {
        "accuracy": right.mean(),
        "top5": np.mean([outcome.listed for outcome in found]),
        "roc_auc": metrics.roc_auc(correctness, right),
        "log_loss": metrics.log_loss(correctness, right),
        "coverage_at_90": CoverageCurve.of(correctness, right).coverage_at(0.9),
    }
    return {"offers": len(found)} | {name: float(value) for name, value in measured.items() if np.isfinite(value)}
