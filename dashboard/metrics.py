"""The product's figures, for Prometheus."""

from collections.abc import Iterator

from django.core.cache import cache
from django.db.models import Count
from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from correctness.models import System
from correctness.policy import policy_of
from offers.models import Offer

RECOUNT_SECONDS = 30  # counting reads an index of every offer


def offer_metrics() -> Iterator[Metric]:
    counts = cache.get_or_set("metrics:offers", _count_by_status, RECOUNT_SECONDS) or {}
    offers = GaugeMetricFamily("romulus_offers", "Offers stored.", labels=["status"])
    for status in Offer.Status.values:
        offers.add_metric([status], counts.get(status, 0))
    yield offers
    policy = policy_of(System.OFFERS)
    if policy.model_version is not None:
        yield GaugeMetricFamily("romulus_model_version", "The active model version.", policy.model_version)
    if policy.threshold is not None:
        yield GaugeMetricFamily("romulus_threshold", "Offers are assigned above this correctness.", policy.threshold)


def _count_by_status() -> dict[str, int]:
    return dict(Offer.objects.order_by().values_list("status").annotate(count=Count("*")))
