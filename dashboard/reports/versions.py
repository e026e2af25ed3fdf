"""Two model versions on the same offers, and the validations that the edition in use leaves behind."""

from collections.abc import Sequence
from typing import Any

from scipy.special import bdtr

from categorizer.assessments import Outcome, figures, outcomes
from categorizer.models import ModelVersion
from offers.validations import stranded_decisions
from ontology.catalogue import active_catalogue

SIGNIFICANCE = 0.05


def comparison(*numbers: int) -> dict[str, Any]:
    first, second = ({o.validation.group: o for o in outcomes(ModelVersion.objects.get(pk=n))} for n in numbers)
    pairs = [(outcome, second[group]) for group, outcome in first.items() if group in second]
    return {"fair": _side_by_side([pair for pair in pairs if pair[0].validation.fair]), "all": _side_by_side(pairs)}


def stranded() -> dict[str, Any]:
    return {"decisions": [decision.pk for decision in stranded_decisions(active_catalogue())]}


def _side_by_side(pairs: Sequence[tuple[Outcome, Outcome]]) -> dict[str, Any]:
    verdicts = [(first.right, second.right) for first, second in pairs]
    alone = [verdicts.count((True, False)), verdicts.count((False, True))]
    return {
        "offers": len(pairs),
        "sides": [figures([pair[side] for pair in pairs]) | {"alone": alone[side]} for side in (0, 1)],
        # McNemar's exact test: between equal versions, each disagreement would be a coin toss.
        "significant": bool(any(alone) and 2 * bdtr(min(alone), sum(alone), 0.5) <= SIGNIFICANCE),
    }
