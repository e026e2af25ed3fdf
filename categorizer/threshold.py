"""Keeps the offers' threshold in step with the active version, the admin's wishes and the evidence."""

from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext

from categorizer.assessments import fair_evidence, outcomes
from categorizer.models import ModelVersion, ReviewRule
from categorizer.scheduling import rescore_queue
from categorizer.versions import active_version
from correctness.models import Policy, System
from correctness.policy import certify_policy, changing_policy, deserves_new_look, policy_of
from offers.models import Offer, OfferQuerySet
from ontology.editions import active_edition
from romulus.errors import UserError


def activate_version(version: ModelVersion, user: User | None = None) -> None:
    """Make a version the active one (this is also the roll-back), certify it, and re-score the queue."""
    evidence = fair_evidence(outcomes(version))
    with changing_policy(System.OFFERS, user) as policy:
        if version.edition_id != active_edition().pk:
            raise UserError(gettext("This version was trained for another edition of the ROME."))
        ModelVersion.objects.filter(active=True).update(active=False)
        version.active = True
        version.save(update_fields=["active"])
        policy.model_version, policy.cautious_threshold = version.pk, version.cautious_threshold
        certify_policy(policy, evidence)
        rescore_queue()


def change_policy(user: User | None = None, **settings: Any) -> Policy:
    """Apply an admin's settings, certify again, and assign the waiting offers that now pass."""
    version = active_version()
    evidence = fair_evidence(outcomes(version))
    with changing_policy(System.OFFERS, user) as policy:
        if policy.model_version != version.pk:
            raise UserError(gettext("Another model version has just been activated: please try again."))
        before = policy.threshold
        for name, value in settings.items():
            setattr(policy, name, value)
        certify_policy(policy, evidence)
        if policy.threshold is not None and (before is None or policy.threshold < before):
            rescore_queue(above=policy.threshold)
    return policy


def assignable_offers() -> OfferQuerySet:
    """The waiting offers that only the threshold holds back."""
    rules = ReviewRule.objects.values("value")
    return (
        Offer.objects.filter(queued=True, status=Offer.Status.REVIEW, recalled=False)
        .exclude(suggested_code="")
        .exclude(suggested_code__in=rules.filter(kind=ReviewRule.Kind.CATEGORY))
        .exclude(source__in=rules.filter(kind=ReviewRule.Kind.SOURCE))
    )


def certify_if_evidence_grew(version: ModelVersion) -> None:
    """Also when it shrank: deleted offers, or an import marked unrepresentative, no longer vouch for anything."""
    size = len(fair_evidence(outcomes(version)).right)
    certified_on = policy_of(System.OFFERS).certificate.get("evidence", 0)
    if deserves_new_look(size, certified_on):
        change_policy()
