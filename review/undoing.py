"""Takes back whatever a person did under a token: a decision, a second review, a skip or a flag."""

from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction

from offers.decisions import undo_decision
from offers.models import Decision, Offer
from review import leases
from review.models import Flag, SecondReview, Skip


@transaction.atomic
def undo(user: User, token: UUID) -> Offer | None:
    """Return the offer, leased to this person again unless a colleague has it; None if there was nothing to undo."""
    offer = _undo_decision(user, token) or _undo_second_review(user, token) or _undo_deferral(user, token)
    if offer:
        leases.take(user, offer, "undone")
    return offer


def _undo_decision(user: User, token: UUID) -> Offer | None:
    if not (decision := Decision.objects.filter(user=user, token=token).first()):
        return None
    undo_decision(decision, user=user)
    Flag.objects.filter(answer=decision).update(closed_at=None, closed_by=None, answer=None)
    return decision.offer


def _undo_second_review(user: User, token: UUID) -> Offer | None:
    if not (review := SecondReview.objects.filter(user=user, token=token).first()):
        return None
    if SecondReview.objects.answered().filter(pk=review.pk).update(state=SecondReview.State.UNDONE):
        SecondReview.objects.create(first_id=review.first_id)
    return review.first.offer


def _undo_deferral(user: User, token: UUID) -> Offer | None:
    for deferrals in (Skip.objects.all(), Flag.objects.open()):
        if deferral := deferrals.filter(user=user, token=token).first():
            deferral.delete()
            return deferral.offer
    return None
