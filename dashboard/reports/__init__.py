"""The figures that are too costly to work out for each page, as JSON that holds no offer's text."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Max

from categorizer.models import ModelVersion
from dashboard.reports.activity import activity
from dashboard.reports.quality import quality
from dashboard.reports.versions import comparison, stranded
from offers.models import Decision, DeletedOffer, Import, Offer


class Report(NamedTuple):
    build: Callable[..., dict[str, Any]]
    inputs: Callable[[], object]  # quick to read, and different whenever the report may be


def _validation_inputs() -> object:
    return (
        Decision.objects.aggregate(last=Max("pk")),
        DeletedOffer.objects.aggregate(last=Max("changed_at")),
        list(ModelVersion.objects.filter(active=True).values_list("pk")),
        list(Import.objects.filter(representative=False).order_by("pk").values_list("pk")),
    )


def _offer_inputs() -> object:
    return Offer.objects.aggregate(last=Max("changed_at")), DeletedOffer.objects.aggregate(last=Max("changed_at"))


REPORTS = {
    "activity": Report(activity, _offer_inputs),
    "quality": Report(quality, _validation_inputs),
    "comparison": Report(comparison, _validation_inputs),
    "stranded": Report(stranded, _validation_inputs),
}
