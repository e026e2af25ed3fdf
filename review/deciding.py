"""Turns a person's answer into a decision or, where a colleague decided first, into a second review."""

import random
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from offers.decisions import decide_group, known_codes, lock_group
from offers.models import Decision, Offer
from ontology.catalogue import active_catalogue
from review import leases
from review.models import Flag, ReviewSettings, SecondReview
from romulus.errors import Conflict, UserError
from romulus.roles import Role, has_role

Kind, State = Decision.Kind, SecondReview.State


class Receipt(NamedTuple):
    token: UUID  # what `undo` takes
    codes: list[str]
    correctness: float | None  # no longer secret
    decision_id: int | None
    second_opinion: bool  # a colleague's decision stands, and this answer is kept beside it


@transaction.atomic
def decide(
    user: User,
    offer_id: int,
    codes: Sequence[str],
    *,
    text_hash: str | None = None,
    token: UUID | None = None,
    seconds: float | None = None,
    replaces: int | None = None,
    bulk: bool = False,
) -> Receipt:
    """`replaces` is the decision that the person saw and means to overrule; without it, none is ever overruled."""
    offer, group = lock_group(offer_id)
    token = token or uuid4()
    if earlier := _repeated(offer, token):
        return earlier
    if text_hash and text_hash != offer.text_hash:
        raise Conflict(gettext("The text of this offer changed while you were reading it."))
    if replaces not in (None, offer.decision_id):
        raise Conflict(gettext("This offer has been decided again since."))
    leases.release(user, offer.group)
    if offer.decision and replaces is None and not offer.text_changed:
        review = _review_again(user, offer.decision, known_codes(codes, active_catalogue()), token, seconds)
        return Receipt(token, review.codes, offer.correctness, None, True)
    if not may_overrule(user, offer):
        raise UserError(gettext("Only an admin can change a colleague's decision: flag the offer instead."))
    kind = Kind.BULK if bulk else _kind(user, offer)
    decision = decide_group(offer, group, codes, user=user, kind=kind, token=token, seconds=seconds)
    flags = Flag.objects.open().filter(group=offer.group)
    answered = flags if has_role(user, Role.ADMIN) else flags.filter(user=user)
    answered.update(closed_at=timezone.now(), closed_by=user, answer=decision)
    if kind in (Kind.REVIEW, Kind.BULK) and random.random() < ReviewSettings.current().second_review_share:
        SecondReview.objects.create(first=decision)
    return Receipt(token, decision.codes, offer.correctness, decision.pk, False)


def may_overrule(user: User, offer: Offer) -> bool:
    standing = offer.decision
    if standing is None or standing.user_id == user.pk or has_role(user, Role.ADMIN):
        return True
    return standing.kind == Kind.IMPORT or offer.text_changed


def _repeated(offer: Offer, token: UUID) -> Receipt | None:
    """The receipt that this token already earned."""
    if decision := Decision.objects.filter(token=token).first():
        if decision.offer_id == offer.pk:
            return Receipt(token, decision.codes, offer.correctness, decision.pk, False)
    elif review := SecondReview.objects.filter(token=token).first():
        if review.first.offer.group == offer.group:
            return Receipt(token, review.codes, offer.correctness, None, True)
    else:
        return None
    raise UserError(gettext("This token was already used for another offer."))


def _kind(user: User, offer: Offer) -> str:
    if offer.decision is None:
        return Kind.CORRECTION if offer.status == Offer.Status.AUTO and not offer.queued else Kind.REVIEW
    disputed = offer.decision.second_reviews.filter(state=State.DISPUTED).exists()
    return Kind.ARBITRATION if disputed and has_role(user, Role.ADMIN) else Kind.CORRECTION


def _review_again(user: User, first: Decision, codes: list[str], token: UUID, seconds: float | None) -> SecondReview:
    if first.user_id == user.pk or first.second_reviews.answered().filter(user=user).exists():
        raise Conflict(gettext("You have already decided this offer: reopen it to change your answer."))
    review = first.second_reviews.filter(state=State.WAITING).first() or SecondReview(first=first)
    review.state = State.AGREED if codes[:1] == first.codes[:1] else State.DISPUTED
    review.user, review.codes, review.token = user, codes, token
    review.seconds, review.answered_at = seconds, timezone.now()
    review.save()
    return review
