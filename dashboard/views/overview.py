"""The first tab: is the target holding, and what threshold gives it."""

from functools import partial

from django.http import HttpResponse
from django.urls import reverse
from django.utils.http import urlencode

from categorizer import ledger
from categorizer.evidence import Window, read_window
from categorizer.threshold import assignable_offers, change_policy, weigh
from categorizer.versions import active_version
from correctness.models import Policy, System
from correctness.panel import Panel
from dashboard.models import AuditAlert
from dashboard.snapshots import Reading, read, stale_since
from dashboard.statistics import summarise
from dashboard.views.pages import admin_view, render_tab
from dashboard.views.versions import training_context
from offers.models import Offer
from romulus.background.models import Run
from romulus.roles import SignedInRequest

UNANSWERED_LISTED = 5
COUNTED_LIVE = 50_000  # a longer queue is counted from the snapshot, to the nearest thousandth of Ĉ


@admin_view
def home(request: SignedInRequest) -> HttpResponse:
    # Asked first: work that ends while the figures are read must still bring one more refresh.
    busy = Run.objects.unfinished().filter(kind__in=["rescore", "score", "certify"]).exists()
    activity, quality, progress = read("activity"), read("quality"), read("progress")
    window = read_window(active_version())
    panel = _panel(activity, window)
    policy, stale = panel.in_force.policy, stale_since(activity, quality, progress)
    small = activity.content["statuses"] and len(window.audits) < ledger.wanted_size()
    exhausted = small and ledger.is_exhausted()
    context = {
        "panel": panel,
        "policy": policy,
        "headline": summarise(activity, quality, policy, window),
        "window": window,
        "unanswered": Offer.objects.filter(
            pk__in=[draw.validation.offer_id for draw, _ in window.unanswered[:UNANSWERED_LISTED]]
        ),
        "projection": progress.content,
        "can_grow": small and not exhausted,
        "exhausted": exhausted,
        "to_replace": max(ledger.SMALLEST_SAMPLE - len(window.audits), 0),
        "past_shortfall": window.tally.is_under(policy.target_precision),
        "recall": _recall_criteria(policy),
        "undelivered": AuditAlert.objects.filter(ended_at=None).exclude(delivery=AuditAlert.Delivery.SENT).first(),
        "changing": busy or stale,
        "stale_since": stale,
    }
    return render_tab(request, "home", "overview", context | training_context())


@admin_view
def threshold(request: SignedInRequest) -> HttpResponse:
    return _panel(read("activity"), read_window(active_version())).respond(request)


def _panel(activity: Reading, window: Window) -> Panel:
    return Panel(
        System.OFFERS,
        page_url=reverse("dashboard:home"),
        url=reverse("dashboard:threshold"),
        evidence=window.evidence,
        count_waiting=partial(_count_waiting, activity),
        change_policy=change_policy,
        review_seconds=activity.content["review_seconds"],
        weigh=partial(weigh, window=window),
    )


def _count_waiting(activity: Reading, threshold: float) -> int:
    """Those that would leave the queue: an audit stays there, assigned or not."""
    if activity.content["queue"]["size"] > COUNTED_LIVE:
        return sum(size for correctness, size in activity.content["waiting"] if correctness >= threshold)
    return assignable_offers().filter(audit=False, correctness__gt=threshold).count()


def _recall_criteria(policy: Policy) -> str:
    """What was assigned since the evidence turned, and would not be today."""
    criteria = {"preview": 1, "since": policy.refutation.get("since", "")}
    if policy.mode == Policy.Mode.CERTIFIED and policy.threshold is not None:
        criteria["up_to_percent"] = f"{100 * policy.threshold:.2f}"
    return urlencode(criteria)
