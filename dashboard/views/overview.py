"""The first tab: is the target holding, and what threshold gives it."""

from functools import partial

from django.http import HttpResponse
from django.urls import reverse

from categorizer.threshold import assignable_offers, change_policy
from correctness.models import System
from correctness.panel import Panel
from dashboard.audits import Tally
from dashboard.reports.quality import evidence_in
from dashboard.snapshots import Reading, read, stale_since
from dashboard.statistics import headline_from
from dashboard.views.pages import admin_view, render_tab
from dashboard.views.versions import training_context
from romulus.roles import SignedInRequest

COUNTED_LIVE = 50_000  # a longer queue is counted from the snapshot, to the nearest thousandth of Ĉ


@admin_view
def home(request: SignedInRequest) -> HttpResponse:
    activity, quality = read("activity"), read("quality")
    panel = _panel(activity, quality)
    policy, audits = panel.in_force.policy, activity.content["audits"]
    still_assigned = Tally.of(audits, above=1 if policy.threshold is None else policy.threshold)
    context = {
        "panel": panel,
        "headline": headline_from(activity, quality, policy),
        "audits": Tally.of(audits),
        "still_assigned": still_assigned,
        "ongoing": still_assigned.is_under(policy.target_precision),
        "stale_since": stale_since(activity, quality),
    }
    return render_tab(request, "home", "overview", context | training_context())


@admin_view
def threshold(request: SignedInRequest) -> HttpResponse:
    return _panel(read("activity"), read("quality")).respond(request)


def _panel(activity: Reading, quality: Reading) -> Panel:
    return Panel(
        System.OFFERS,
        page_url=reverse("dashboard:home"),
        url=reverse("dashboard:threshold"),
        evidence=evidence_in(quality.content),
        count_waiting=partial(_count_waiting, activity),
        change_policy=change_policy,
        review_seconds=activity.content["review_seconds"],
    )


def _count_waiting(activity: Reading, threshold: float) -> int:
    if activity.content["queue"]["size"] > COUNTED_LIVE:
        return sum(size for correctness, size in activity.content["waiting"] if correctness >= threshold)
    return assignable_offers().filter(correctness__gt=threshold).count()
