"""What further audits would probably earn."""

from typing import Any

from categorizer.assessments import evidence_of
from categorizer.evidence import read_window
from categorizer.ledger import FULL_SAMPLE, wanted_size
from categorizer.versions import active_version
from correctness.models import Policy, System
from correctness.policy import policy_of
from correctness.projection import NEXT, project
from offers.models import Offer

STANDS_FOR_ITSELF = 100  # audits, below which the Ĉ of the latest offers stands in for those to come
LATEST = 2000


def progress() -> dict[str, Any]:
    policy, window = policy_of(System.OFFERS), read_window(active_version())
    evidence = evidence_of([outcome for _, outcome in window.audits])
    population = evidence.correctness
    if len(population) < STANDS_FOR_ITSELF:
        latest = Offer.objects.order_by("-pk").values_list("correctness", flat=True)[:LATEST]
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
