"""The activity tab: automation and audited precision over time, and the queue."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any

from django.http import HttpResponse
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from correctness.coverage import precision_bounds
from correctness.models import System
from correctness.policy import policy_of
from dashboard.snapshots import read, stale_since
from dashboard.views.pages import admin_view, render_tab
from offers.models import Offer
from romulus.roles import SignedInRequest

FEWEST_DAYS, MOST_DAYS = 7, 45  # a longer history is shown week by week
AGE_NAMES = (_("Under an hour"), _("Under a day"), _("Under a week"), _("Under 30 days"), _("Older"))


@admin_view
def charts(request: SignedInRequest) -> HttpResponse:
    reading = read("activity")
    report, queue = reading.content, reading.content["queue"]
    days = {date.fromisoformat(row["day"]): row for row in report["days"]}
    weekly = bool(days) and (max(days) - min(days)).days >= MOST_DAYS
    periods = _periods(days, 7 if weekly else 1) if days else []
    context = {
        "timeline": {"periods": periods, "target": policy_of(System.OFFERS).target_precision},
        "weekly": weekly,
        "audited": any(period["audited"] for period in periods),
        "queue": queue,
        "oldest": queue["oldest"] and datetime.fromisoformat(queue["oldest"]),
        "ages": _with_shares(list(zip(AGE_NAMES, queue["ages"], strict=True))),
        "statuses": _with_shares([(status.label, report["statuses"].get(status, 0)) for status in Offer.Status]),
        "stale_since": stale_since(reading),
    }
    return render_tab(request, "activity", "activity", context)


def _periods(days: dict[date, dict[str, Any]], length: int) -> list[dict[str, Any]]:
    """Every period from the first to the last, so that a quiet one shows as a gap."""
    first = min(min(days), max(days) - timedelta(FEWEST_DAYS - 1))
    first -= timedelta(first.weekday() % length)
    totals: list[Counter[str]] = [Counter() for _ in range((max(days) - first).days // length + 1)]
    for day, row in days.items():
        totals[(day - first).days // length].update({name: size for name, size in row.items() if name != "day"})
    return [_period(first + timedelta(length * place), counts) for place, counts in enumerate(totals)]


def _period(start: date, counts: Counter[str]) -> dict[str, Any]:
    routed, audited = counts["routed"], counts["audited"]
    return {
        "label": date_format(start, "j M"),
        "routed": routed,
        "automation": counts["assigned"] / routed if routed else None,
        "audited": audited,
        "precision": counts["right"] / audited if audited else None,
        "range": [float(bound) for bound in precision_bounds(counts["right"], audited, 0.95)] if audited else None,
    }


def _with_shares(counts: Sequence[tuple[Any, int]]) -> list[tuple[Any, int, float]]:
    total = sum(size for _, size in counts)
    return [(label, size, size / total) for label, size in counts] if total else []
