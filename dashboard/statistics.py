"""The headline figures, for the dashboard, the API and Prometheus alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from categorizer.evidence import Window, read_window
from categorizer.versions import active_version, find_active_version
from correctness.models import Policy, System
from correctness.policy import policy_of
from dashboard.snapshots import Reading, read, stale_since
from offers.models import Offer

RECENT_DAYS = 30  # counting only days on which something happened


@dataclass(frozen=True)
class Headline:
    """The policy and the fair sample are live. The counts are from `as_of`, which lags on a large installation."""

    offers: dict[str, int]  # by status
    routed: int  # offers routed on recent days
    automation: float | None  # the share of them that was assigned
    queue_size: int
    oldest_waiting: datetime | None
    validations: int
    fair_validations: int
    accuracy: float | None  # of the active version's first suggestion, on the fair sample
    model_version: int | None
    mode: str
    threshold: float | None
    certified: bool
    target_precision: float
    confidence: float
    validations_needed: int | None  # 0 when the target can be certified, None when it looks out of reach
    audited: int  # recent audited assignments
    audited_precision: float | None
    under_target: bool
    as_of: datetime
    state: str = Policy.State.NOT_ENOUGH_EVIDENCE
    unanswered: int = 0  # drawn offers that count against the target


def headline() -> Headline:
    return summarise(read("activity"), read("quality"), policy_of(System.OFFERS), read_window(active_version()))


def summarise(activity: Reading, quality: Reading, policy: Policy, window: Window) -> Headline:
    queue, figures = activity.content["queue"], quality.content["figures"]
    recent = activity.content["days"][-RECENT_DAYS:]
    routed, assigned = sum(day["routed"] for day in recent), sum(day["assigned"] for day in recent)
    return Headline(
        offers=dict.fromkeys(Offer.Status.values, 0) | activity.content["statuses"],
        routed=routed,
        automation=assigned / routed if routed else None,
        queue_size=queue["size"],
        oldest_waiting=queue["oldest"] and datetime.fromisoformat(queue["oldest"]),
        validations=quality.content["validations"],
        fair_validations=len(window.outcomes),
        accuracy=figures.get("accuracy"),
        model_version=policy.model_version,
        mode=policy.mode,
        threshold=policy.threshold,
        certified=policy.certified,
        target_precision=policy.target_precision,
        confidence=policy.confidence,
        validations_needed=policy.certificate.get("validations_needed"),
        audited=window.tally.total,
        audited_precision=window.tally.precision,
        under_target=policy.refuted,
        as_of=stale_since(activity, quality) or timezone.now(),
        state=policy.state,
        unanswered=len(window.unanswered),
    )


def offer_metrics() -> Iterator[Metric]:
    if not find_active_version():
        return
    now = headline()
    offers = GaugeMetricFamily("romulus_offers", "Offers stored.", labels=["status"])
    for status, count in now.offers.items():
        offers.add_metric([status], count)
    yield offers
    for name, meaning, value in (
        ("review_queue", "Offers waiting for a person.", now.queue_size),
        ("validations", "Validated offers.", now.validations),
        ("model_version", "The active model version.", now.model_version),
        ("threshold", "Offers are assigned above this correctness.", now.threshold),
        ("threshold_certified", "1 if the threshold is certified.", now.certified),
        ("audited_precision", "Share of recent audited assignments that were right.", now.audited_precision),
        ("under_target", "1 while audits refute the threshold.", now.under_target),
        ("unanswered_audits", "Drawn offers that count against the target.", now.unanswered),
    ):
        if value is not None:
            yield GaugeMetricFamily(f"romulus_{name}", meaning, float(value))
