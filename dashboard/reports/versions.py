"""Two model versions on the same offers, and the validations that the edition in use leaves behind."""

from collections.abc import Sequence
from typing import Any

from scipy.special import bdtr

from categorizer.assessments import ValidationOutcome, figures, outcomes
from categorizer.evidence import read_window
from categorizer.models import ModelVersion
from offers.validations import stranded_decisions
from ontology.catalogue import active_catalogue

SIGNIFICANCE = 0.05


def comparison(*numbers: int) -> dict[str, Any]:
    versions = [ModelVersion.objects.get(pk=number) for number in numbers]
    return {
        "fair": _side_by_side(*(read_window(version).outcomes for version in versions)),
        "all": _side_by_side(*map(outcomes, versions)),
    }


def stranded() -> dict[str, Any]:
    return {"decisions": [decision.pk for decision in stranded_decisions(active_catalogue())]}


def _side_by_side(firsts: Sequence[ValidationOutcome], seconds: Sequence[ValidationOutcome]) -> dict[str, Any]:
    by_group = {outcome.validation.group: outcome for outcome in seconds}
    pairs = [(o, by_group[o.validation.group]) for o in firsts if o.validation.group in by_group]
    verdicts = [(first.right, second.right) for first, second in pairs]
    alone = [verdicts.count((True, False)), verdicts.count((False, True))]
    return {
        "offers": len(pairs),
        "sides": [figures([pair[side] for pair in pairs]) | {"alone": alone[side]} for side in (0, 1)],
        # McNemar's exact test: between equal versions, each disagreement would be a coin toss.
        "significant": bool(any(alone) and 2 * bdtr(min(alone), sum(alone), 0.5) <= SIGNIFICANCE),
    }
