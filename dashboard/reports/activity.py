"""What became of the offers: automation day by day, audits, and the queue."""

from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from itertools import pairwise
from statistics import median
from typing import Any

from django.db.models import Count, F, Min, Q
from django.db.models.functions import Floor, TruncDate
from django.utils import timezone

from categorizer.evidence import draws
from categorizer.models import LedgerEntry
from categorizer.threshold import assignable_offers
from offers.models import Decision, Offer
from ontology.editions import active_edition

HISTORY = timedelta(days=365)
QUEUE_AGES = (timedelta(hours=1), timedelta(days=1), timedelta(days=7), timedelta(days=30))
WAITING_BINS = 1000
SOURCES_LISTED = 200
FEWEST_TIMED_REVIEWS, LATEST_TIMED_REVIEWS = 20, 500


def activity() -> dict[str, Any]:
    since = timezone.now() - HISTORY
    sources = Offer.objects.exclude(source="").values_list("source").annotate(size=Count("*")).order_by("-size")
    waiting = (
        assignable_offers()
        .filter(audit=False)
        .values_list(Floor(F("correctness") * WAITING_BINS))
        .annotate(Count("pk"))
    )
    return {
        "statuses": dict(Offer.objects.values_list("status").annotate(size=Count("*"))),
        "days": _days(since),
        "queue": _queue(),
        "waiting": [[place / WAITING_BINS, size] for place, size in waiting],
        "sources": [source for source, _ in sources[:SOURCES_LISTED]],
        "review_seconds": _review_seconds(),
    }


def _days(since: datetime) -> list[dict[str, Any]]:
    # An offer that came in already decided, as a validated import or a repost, was never routed.
    routing = (
        Offer.objects.filter(created_at__gte=since, model_version__isnull=False)
        .exclude(decision__kind=Decision.Kind.IMPORT)
        .exclude(decision__created_at__lt=F("created_at"))
        .values_list(TruncDate("created_at"))
        .annotate(routed=Count("*"), assigned=Count("threshold"))
    )
    days: dict[date, Counter[str]] = defaultdict(lambda: Counter(routed=0, assigned=0, audited=0, right=0))
    for day, routed, assigned in routing:
        days[day].update(routed=routed, assigned=assigned)
    zone = timezone.get_default_timezone()
    for draw in draws(LedgerEntry.objects.audits().filter(drawn_at__gte=since), active_edition().pk):
        if draw.confirmed is not None:
            days[draw.drawn_at.astimezone(zone).date()].update(audited=1, right=int(draw.confirmed))
    return [{"day": day.isoformat(), **counts} for day, counts in sorted(days.items())]


def _queue() -> dict[str, Any]:
    now = timezone.now()
    younger = {f"age{n}": Count("pk", filter=Q(created_at__gt=now - age)) for n, age in enumerate(QUEUE_AGES)}
    queue = Offer.objects.filter(queued=True).aggregate(
        size=Count("pk"), audits=Count("pk", filter=Q(audit=True)), oldest=Min("created_at"), **younger
    )
    totals = [0, *(queue.pop(name) for name in younger), queue["size"]]
    return queue | {
        "oldest": queue["oldest"] and queue["oldest"].isoformat(),
        "ages": [total - before for before, total in pairwise(totals)],
    }


def _review_seconds() -> float | None:
    timed = Decision.objects.filter(kind=Decision.Kind.REVIEW, seconds__gt=0).order_by("-pk")
    seconds = [taken for taken in timed.values_list("seconds", flat=True)[:LATEST_TIMED_REVIEWS] if taken]
    return median(seconds) if len(seconds) >= FEWEST_TIMED_REVIEWS else None
