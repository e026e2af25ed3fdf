"""The headline figures, for Prometheus."""

from collections.abc import Iterator

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from categorizer.versions import find_active_version
from dashboard.statistics import headline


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
