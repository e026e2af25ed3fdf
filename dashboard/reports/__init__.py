"""The figures that are too costly to work out for each page, as JSON that holds no offer's text."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Max, QuerySet

from categorizer.models import LedgerEntry, ModelVersion
from correctness.models import PolicyChange
from dashboard.reports.activity import activity
from dashboard.reports.quality import progress, quality
from dashboard.reports.versions import comparison, stranded
from offers.models import Decision, DeletedOffer, Import, Offer


class Report(NamedTuple):
    build: Callable[..., dict[str, Any]]
    inputs: Callable[[], object]  # quick to read, and different whenever the report may be


def _validation_inputs() -> object:
    return (
        Decision.objects.aggregate(last=Max("pk")),
        _last_change(DeletedOffer.objects.all()),
        list(ModelVersion.objects.filter(active=True).values_list("pk")),
        list(Import.objects.filter(representative=False).order_by("pk").values_list("pk")),
        LedgerEntry.objects.current().count(),
    )


def _progress_inputs() -> object:
    scored = Offer.objects.order_by("-pk").values_list("pk", "model_version").first()
    return _validation_inputs(), scored, PolicyChange.objects.aggregate(last=Max("pk"))


def _offer_inputs() -> object:
    return _last_change(Offer.objects.all()), _last_change(DeletedOffer.objects.all())


def _last_change(rows: QuerySet[Any]) -> object:
    """In two parts, as the feed of changes indexes the rows that it has numbered apart from the others."""
    return (
        rows.filter(feed_batch=None).aggregate(last=Max("changed_at")),
        rows.filter(feed_batch__isnull=False).aggregate(last=Max("feed_batch")),
    )


REPORTS = {
    "activity": Report(activity, _offer_inputs),
    "quality": Report(quality, _validation_inputs),
    "progress": Report(progress, _progress_inputs),
    "comparison": Report(comparison, _validation_inputs),
    "stranded": Report(stranded, _validation_inputs),
}
