"""Keeps the offers' threshold in step with the active version, the admin's wishes and the evidence.

The threshold is certified, or short of evidence (the day-one threshold then holds), or refuted.
"""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext

from categorizer import ledger
from categorizer.evidence import Tally, Window, read_window
from categorizer.models import LedgerEntry, ModelVersion, ReviewRule
from categorizer.scheduling import rescore_queue
from categorizer.versions import active_version, check_not_erased, find_active_version, model_of
from correctness.certification import refute, under_target
from correctness.models import Policy, System
from correctness.policy import apply_settings, certify_policy, changing_policy, deserves_new_look
from offers.models import Offer, OfferQuerySet
from ontology.catalogue import catalogue_of
from ontology.editions import active_edition
from romulus.background.models import Run
from romulus.errors import UserError

LOOK_EVERY = 100  # new audits, at the most, between two tests for a certificate
PROBATION = 50  # new audits before the same version can be certified again after a refutation
# A threshold set by hand is cleared at a laxer level than it is refuted, or a figure at the edge would flicker.
RECOVERY_SIGNIFICANCE = 0.25


def activate_version(version: ModelVersion, user: User | None = None, *, wait: bool = True) -> None:
    """Make a version the active one (this is also the roll-back), certify it, and re-score the queue.

    Without `wait`, its day-one threshold holds until a worker has tried it on the sample.
    """
    if version.edition_id != active_edition().pk:
        raise UserError(gettext("This version was trained for another edition of the ROME."))
    window = _fresh_window(version) if wait else None
    with changing_policy(System.OFFERS, user) as policy:
        if version.edition_id != active_edition().pk:
            raise UserError(gettext("This version was trained for another edition of the ROME."))
        ModelVersion.objects.filter(active=True).update(active=False)
        version.active = True
        version.save(update_fields=["active"])
        check_not_erased(version)
        policy.model_version, policy.certificate = version.pk, {}
        if window:
            _keep(policy, weigh(policy, window))
        else:
            policy.cautious_threshold = model_of(version.pk).day_one_threshold(policy.target_precision)
            ledger.request_check()
        rescore_queue()


def change_policy(user: User | None = None, **settings: Any) -> Policy:
    """Apply an admin's settings, certify again, and assign the waiting offers that now pass."""
    version = active_version()
    window = _fresh_window(version)
    with changing_policy(System.OFFERS, user) as policy:
        if policy.model_version != version.pk:
            raise UserError(gettext("Another model version has just been activated: please try again."))
        before = policy.threshold
        apply_settings(policy, settings)
        _keep(policy, weigh(policy, window))
        _release_waiting(policy, before)
    return policy


def check_threshold(version: ModelVersion) -> None:
    """Test the threshold in force against the evidence, and certify again if that has changed enough."""
    window = _fresh_window(version)
    with changing_policy(System.OFFERS, None) as policy:
        if policy.model_version != version.pk:
            return
        before = policy.threshold
        # With no certificate yet, there is nothing to defend: the look below tests whatever it ends with.
        change = _challenge(policy, window) if policy.certificate else None
        if change is None and _look_is_due(policy, window):
            change = weigh(policy, window)
        _keep(policy, change)
        _release_waiting(policy, before)


def run_check(run: Run) -> None:
    if version := find_active_version():
        check_threshold(version)


def weigh(policy: Policy, window: Window) -> int | None:
    """Set the policy's state, in memory. Returns the entry at which the offers changed, if they seem to have."""
    policy.cautious_threshold = model_of(policy.model_version or 0).day_one_threshold(policy.target_precision)
    _certify(policy, window)
    if policy.mode == Policy.Mode.CERTIFIED and policy.refuted and policy.certificate["threshold"] is not None:
        refutation = policy.refutation
        if refutation["model_version"] != policy.model_version or _answers_since(refutation) >= PROBATION:
            policy.refutation = {}
    return _challenge(policy, window)


def assignable_offers() -> OfferQuerySet:
    """The waiting offers that only the threshold holds back."""
    rules = ReviewRule.objects.values("value")
    return (
        Offer.objects.filter(queued=True, status=Offer.Status.REVIEW, recalled=False)
        .exclude(suggested_code="")
        .exclude(suggested_code__in=rules.filter(kind=ReviewRule.Kind.CATEGORY))
        .exclude(source__in=rules.filter(kind=ReviewRule.Kind.SOURCE))
    )


def _challenge(policy: Policy, window: Window) -> int | None:
    """Refute the threshold in force if the answers contradict it, and fall back on what they still support."""
    if (threshold := policy.threshold) is None:
        return None
    audits = [(draw, outcome.right) for draw, outcome in window.audits if outcome.correctness > threshold]
    verdicts, target = [right for _, right in audits], policy.target_precision
    whole = Tally.of([(outcome.correctness, outcome.right) for outcome in window.outcomes], threshold)
    start = refute(verdicts, target)
    if start is None and not (window.imported and whole.is_under(target)):
        if policy.mode == Policy.Mode.MANUAL and not under_target(*whole, target, RECOVERY_SIGNIFICANCE):
            policy.refutation = {}
        return None
    tally = whole if start is None else Tally(sum(verdicts[start:]), len(verdicts[start:]))
    had_certificate = policy.mode == Policy.Mode.CERTIFIED and policy.certificate.get("threshold") is not None
    first = audits[start][0] if had_certificate and start is not None else None
    policy.refutation = tally._asdict() | {
        "threshold": threshold,
        "model_version": policy.model_version,
        "last_answer": _last_answer(),
        "since": _arrival(window.since(first.entry)) if first else "",
    }
    # Evidence that vouched for a threshold which has since failed is about other offers than today's.
    _certify(policy, window.since(first.entry) if first else window)
    if policy.mode == Policy.Mode.CERTIFIED and (policy.certificate["threshold"] or 0) <= threshold:
        policy.certificate |= {"threshold": None, "coverage": 0.0, "precision": None, "strictest": None}
    return first.entry if first else None


def _arrival(window: Window) -> str:
    """The day on which the first of these offers came in."""
    first = Offer.objects.filter(pk__in=[draw.validation.offer_id for draw, _ in window.audits]).order_by("pk").first()
    return timezone.localdate(first.created_at).isoformat() if first else ""


def _certify(policy: Policy, window: Window) -> None:
    certify_policy(policy, window.evidence)
    policy.certificate |= {
        "last_answer": _last_answer(),
        "unanswered": len(window.unanswered),
        "imported": len(window.imported),
    }


def _look_is_due(policy: Policy, window: Window) -> bool:
    seen = policy.certificate
    return (
        seen.get("unanswered") != len(window.unanswered)
        or bool(seen["imported"]) != bool(window.imported)
        or _answers_since(seen) >= (PROBATION if policy.refuted else LOOK_EVERY)
        or deserves_new_look(len(window.evidence.right), seen["evidence"])
    )


def _last_answer() -> int:
    return LedgerEntry.objects.audits().aggregate(last=Max("decision", default=0))["last"]


def _answers_since(finding: dict[str, Any]) -> int:
    """Since a certificate or a refutation. Counted by id, which deleting earlier answers does not move."""
    return LedgerEntry.objects.audits().filter(decision__gt=finding.get("last_answer", 0)).count()


def _fresh_window(version: ModelVersion) -> Window:
    ledger.catch_up(catalogue_of(version.edition_id))
    return read_window(version)


def _keep(policy: Policy, change: int | None) -> None:
    if change is not None:
        ledger.retire_before(change)
    policy.needed_audit_share = ledger.needed_share()


def _release_waiting(policy: Policy, before: float | None) -> None:
    if policy.threshold is not None and (before is None or policy.threshold < before):
        rescore_queue(above=policy.threshold)
