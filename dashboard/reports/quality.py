"""How the active version does on offers that it was not fitted on, and what further audits would earn."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from categorizer.assessments import ValidationOutcome, evidence_of, figures, outcomes
from categorizer.evidence import read_window
from categorizer.ledger import FULL_SAMPLE, wanted_size
from categorizer.versions import active_version
from correctness.coverage import precision_bounds
from correctness.forecast import NEXT, project
from correctness.metrics import calibration_error, reliability_bins
from correctness.models import Policy, System
from correctness.policy import policy_of
from offers.models import Decision, Offer
from offers.validations import validations
from ontology.catalogue import catalogue_of

LEVELS = {"grand_domain": 1, "professional_domain": 3, "category": None}  # by the length of their codes
ROWS_LISTED = 15
OFFERS_PER_PAIR = 100
STANDS_FOR_ITSELF = 100  # audits, below which the Ĉ of the latest offers stands in for those to come
LATEST = 2000


def quality() -> dict[str, Any]:
    version = active_version()
    base, fair = validations(catalogue_of(version.edition_id)), read_window(version).outcomes
    evidence = evidence_of(fair)
    levels = {level: [_agrees(outcome, length) for outcome in fair] for level, length in LEVELS.items()}
    levels["listed"] = [outcome.listed for outcome in fair]
    return {
        "version": version.pk,
        "edition": version.edition_id,
        "validations": len(base),
        "figures": figures(fair) | ({"calibration_error": calibration_error(*evidence)} if fair else {}),
        "bins": [found_bin._asdict() for found_bin in reliability_bins(*evidence)],
        "levels": [_accuracy(level, verdicts) for level, verdicts in levels.items() if verdicts],
        "domains": _accuracy_by(fair, lambda outcome: "".join(outcome.validation.codes)[:1]),
        "sources": _accuracy_by(fair, lambda outcome: outcome.validation.source),
        "confusions": _confusions(outcomes(version, base)),
    }


def _agrees(outcome: ValidationOutcome, length: int | None) -> bool:
    return any(first[:length] == code[:length] for first in outcome.suggested[:1] for code in outcome.validation.codes)


def _accuracy(name: str, verdicts: Sequence[bool]) -> dict[str, Any]:
    right, size = sum(verdicts), len(verdicts)
    low, high = precision_bounds(right, size, 0.95)  # 5% on each side
    return {"name": name, "size": size, "accuracy": right / size, "low": float(low), "high": float(high)}


def _accuracy_by(
    found: Sequence[ValidationOutcome], name_of: Callable[[ValidationOutcome], str]
) -> list[dict[str, Any]]:
    verdicts = defaultdict(list)
    for outcome in found:
        verdicts[name_of(outcome)].append(outcome.right)
    return [_accuracy(name, group) for name, group in _largest(verdicts)]


def _confusions(found: Sequence[ValidationOutcome]) -> list[dict[str, Any]]:
    offers = defaultdict(list)
    for outcome in found:
        if outcome.suggested and outcome.validation.codes and not outcome.right:
            offers[outcome.validation.codes[0], outcome.suggested[0]].append(outcome.validation.offer_id)
    return [
        {"code": code, "suggested": suggested, "size": len(ids), "offers": sorted(ids)[-OFFERS_PER_PAIR:]}
        for (code, suggested), ids in _largest(offers)
    ]


def _largest(groups: dict[Any, list[Any]]) -> list[tuple[Any, list[Any]]]:
    return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))[:ROWS_LISTED]


def progress() -> dict[str, Any]:
    policy, window = policy_of(System.OFFERS), read_window(active_version())
    evidence = evidence_of([outcome for _, outcome in window.audits])
    population = evidence.correctness
    if len(population) < STANDS_FOR_ITSELF:
        # Offers that came with their codes were never routed, and the model may have learned them by heart.
        routed = Offer.objects.exclude(decision__kind=Decision.Kind.IMPORT)
        latest = routed.order_by("-pk").values_list("correctness", flat=True)[:LATEST]
        population = [figure for figure in latest if figure is not None]
    if not population or policy.mode != Policy.Mode.CERTIFIED:
        return {}
    room = (wanted_size() if policy.audits_as_needed else FULL_SAMPLE) - len(window.audits)
    return project(
        *evidence,
        population,
        target=policy.target_precision,
        confidence=policy.confidence,
        threshold=policy.threshold,
        fallback=None if policy.refuted else policy.cautious_threshold,
        ahead=min(NEXT, max(room, 0)),
    )._asdict()
