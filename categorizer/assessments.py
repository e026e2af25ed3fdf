"""How a version does on Γ, judged only where it has not seen the answer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from categorizer.models import Assessment, ModelVersion
from categorizer.versions import model_of
from correctness import metrics
from correctness.coverage import CoverageCurve
from correctness.policy import Evidence
from offers.models import Offer
from offers.validations import Validation, judged_texts, validations
from ontology.catalogue import catalogue_of

if TYPE_CHECKING:
    from categorizer.engine import Prediction

BATCH = 1000


class Outcome(NamedTuple):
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


def outcome_of(validation: Validation, prediction: "Prediction") -> Outcome:
    return Outcome(validation, prediction.correctness, [suggestion.code for suggestion in prediction.suggestions])


def outcomes(version: ModelVersion, base: Sequence[Validation] | None = None) -> list[Outcome]:
    """One outcome per validation of Γ. Those made since the version was trained are scored now, once."""
    if base is None:
        base = validations(catalogue_of(version.edition_id))
    stored = {row[0]: row[1:] for row in version.assessments.values_list("group", "correctness", "codes")}
    found = [Outcome(validation, *stored[validation.group]) for validation in base if validation.group in stored]
    unseen = [validation for validation in base if validation.group not in stored]
    for start in range(0, len(unseen), BATCH):
        fresh = _assess(version, unseen[start : start + BATCH])
        store_outcomes(version, fresh)
        found += fresh
    return found


def _assess(version: ModelVersion, batch: list[Validation]) -> list[Outcome]:
    """An offer that this version routed already holds its answer, so ordinary reviews never load the model."""
    routed = Offer.objects.filter(
        pk__in=[validation.offer_id for validation in batch], model_version=version.pk, text_changed=False, error=""
    )
    answers = {
        pk: (correctness or 0, [code for code, _ in suggestions])
        for pk, correctness, suggestions in routed.values_list("pk", "correctness", "suggestions")
    }
    found = [Outcome(v, *answers[v.offer_id]) for v in batch if v.offer_id in answers]
    if rest := list(judged_texts([v for v in batch if v.offer_id not in answers])):
        predictions = model_of(version.pk).predict([text for _, text in rest])
        found += [outcome_of(v, prediction) for (v, _), prediction in zip(rest, predictions, strict=True)]
    return found


def store_outcomes(version: ModelVersion, found: Sequence[Outcome]) -> None:
    rows = (
        Assessment(version=version, group=o.validation.group, correctness=o.correctness, codes=o.suggested)
        for o in found
    )
    Assessment.objects.bulk_create(rows, batch_size=BATCH, ignore_conflicts=True)


def fair_evidence(found: Sequence[Outcome]) -> Evidence:
    fair = [outcome for outcome in found if outcome.validation.fair]
    return Evidence([outcome.correctness for outcome in fair], [outcome.right for outcome in fair])


def figures(found: Sequence[Outcome]) -> dict[str, float]:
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
