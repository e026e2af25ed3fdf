"""Validations that the model, which had not seen them, confidently contradicts."""

from categorizer.assessments import Outcome, outcomes
from categorizer.versions import active_version
from offers.models import Decision

CONFIDENT = 0.8


def suspect_labels() -> list[Outcome]:
    """Surest first. A label that someone has looked at again is no longer suspect, whatever they chose."""
    second_looks = Decision.objects.filter(
        kind__in=[Decision.Kind.CORRECTION, Decision.Kind.ARBITRATION], supersedes__isnull=False
    )
    checked = set(second_looks.values_list("pk", flat=True))
    contradicted = [
        outcome
        for outcome in outcomes(active_version())
        if outcome.correctness >= CONFIDENT and not outcome.right and outcome.validation.decision_id not in checked
    ]
    return sorted(contradicted, key=lambda outcome: -outcome.correctness)
