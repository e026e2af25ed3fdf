"""What a person does to an offer: decide, skip, flag, and undo any of these. A token makes each safe to repeat."""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from categorizer import ledger, rules
from offers.decisions import decide_group, known_codes, lock_group, undo_decision
from offers.models import Decision, Offer, TitleRule
from ontology.catalogue import active_catalogue
from review import leases, queue
from review.models import Flag, ReviewSettings, SecondReview, Skip
from romulus.errors import Conflict, UserError
from romulus.roles import Role, has_role

MAX_COMMENT = 1000

Kind, State = Decision.Kind, SecondReview.State


class Receipt(NamedTuple):
    token: UUID  # what `undo` takes
    codes: list[str]
    correctness: float | None  # no longer secret
    decision_id: int | None
    second_opinion: bool  # a colleague's decision stands, and this answer is kept beside it


class Undone(NamedTuple):
    offers: list[Offer]
    refusals: dict[UUID, str]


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
    revises: int | None = None,
    bulk: bool = False,
    jobs: Sequence[str] = (),
) -> Receipt:
    """Record a decision or, where a colleague decided first, a second review.

    Nothing is overruled unseen: `replaces` names the decision, and `revises` the second review, that this one changes.
    """
    offer, group = lock_group(offer_id)
    token = token or uuid4()
    if earlier := _repeated(offer, token):
        return earlier
    if text_hash and text_hash != offer.text_hash:
        raise Conflict(gettext("The text of this offer changed while you were reading it."))
    if replaces not in (None, offer.decision_id):
        raise Conflict(gettext("This offer has been decided again since."))
    reviews = SecondReview.objects.answered().about(offer.decision)
    if revises and not reviews.filter(pk=revises, user=user).update(state=State.REPLACED):
        raise Conflict(gettext("This offer has been decided again since."))
    leases.release(user, offer.group)
    if offer.decision and replaces is None and not offer.text_changed:
        review = _review_again(user, offer.decision, codes, token, seconds)
        return Receipt(token, review.codes, offer.correctness, None, True)
    if not may_overrule(user, offer):
        raise UserError(gettext("Only an admin can change a colleague's decision: flag the offer instead."))
    kind = Kind.BULK if bulk else _kind(user, offer)
    unsettled = list(reviews) if not offer.text_changed and not has_role(user, Role.ADMIN) else []
    decision = decide_group(offer, group, codes, user=user, kind=kind, token=token, seconds=seconds, jobs=jobs)
    for review in unsettled:
        review.compare_with(decision)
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


def skip(user: User, offer_id: int, *, token: UUID | None = None, unticked: bool = False) -> UUID:
    """Colleagues can have the offer at once; this person, after SKIP_TIME. Returns the token that undoes it."""
    return _defer(Skip, user, offer_id, token or uuid4(), unticked=unticked)


def flag(user: User, offer_id: int, comment: str, *, token: UUID | None = None) -> UUID:
    comment = comment.replace("\0", "").strip()
    if not 0 < len(comment) <= MAX_COMMENT:
        raise UserError(gettext("A flag needs a comment of at most %(count)d characters.") % {"count": MAX_COMMENT})
    return _defer(Flag, user, offer_id, token or uuid4(), comment=comment)


def take_back_skips(user: User) -> None:
    Skip.objects.filter(user=user, unticked=False).delete()


@transaction.atomic
def undo(user: User, token: UUID) -> Offer | None:
    """Return the offer, leased to this person again if it is free; None if there was nothing to undo."""
    if offer := _undo(user, token):
        queue.hold(user, [offer.pk])
    return offer


def undo_each(user: User, tokens: Iterable[UUID]) -> Undone:
    """Undo all that can be undone, and say why the rest cannot."""
    undone = Undone([], {})
    for token in tokens:
        try:
            if offer := _undo(user, token):
                undone.offers.append(offer)
            elif Flag.objects.filter(user=user, token=token).exists():
                undone.refusals[token] = gettext("This flag has already been settled.")
        except Conflict as error:
            undone.refusals[token] = str(error)
    return undone


def withdraw_rules(user: User, tokens: Iterable[UUID]) -> rules.Refiled | None:
    """Those made with these decisions; None if there were none."""
    made = list(TitleRule.objects.in_force().filter(created_by=user, token__in=tokens).values_list("pk", flat=True))
    return rules.withdraw(made) if made else None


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
        filed = offer.status in (Offer.Status.AUTO, Offer.Status.NO_CATEGORY)
        return Kind.CORRECTION if filed and not offer.queued else Kind.REVIEW
    disputed = SecondReview.objects.about(offer.decision).filter(state=State.DISPUTED).exists()
    return Kind.ARBITRATION if disputed and has_role(user, Role.ADMIN) else Kind.CORRECTION


def _review_again(
    user: User, first: Decision, codes: Sequence[str], token: UUID, seconds: float | None
) -> SecondReview:
    catalogue = active_catalogue()
    codes = known_codes(codes, catalogue)
    reviews = SecondReview.objects.about(first)
    if first.user_id == user.pk or reviews.answered().filter(user=user).exists():
        raise Conflict(gettext("You have already decided this offer: reopen it to change your answer."))
    review = reviews.filter(state=State.WAITING).first() or SecondReview(first=first)
    review.user, review.codes, review.edition_id, review.token = user, codes, catalogue.edition_id, token
    review.seconds, review.answered_at = seconds, timezone.now()
    review.compare_with(first)
    return review


@transaction.atomic
def _defer(kind: type[Skip] | type[Flag], user: User, offer_id: int, token: UUID, **details: str | bool) -> UUID:
    offer = lock_group(offer_id)[0]
    deferral, _ = kind.objects.get_or_create(
        token=token, defaults={"offer": offer, "group": offer.group, "user": user, **details}
    )
    if deferral.offer_id != offer_id:
        raise UserError(gettext("This token was already used for another offer."))
    leases.release(user, offer.group)
    ledger.pass_over(offer.group)
    return token


@transaction.atomic
def _undo(user: User, token: UUID) -> Offer | None:
    return _undo_decision(user, token) or _undo_second_review(user, token) or _undo_deferral(user, token)


def _undo_decision(user: User, token: UUID) -> Offer | None:
    if not (decision := Decision.objects.filter(user=user, token=token).first()):
        return None
    withdraw_rules(user, [token])
    undo_decision(decision, user=user)
    Flag.objects.filter(answer=decision).update(closed_at=None, closed_by=None, answer=None)
    for review in SecondReview.objects.answered().filter(carried_to=decision):
        review.compare_with(decision.supersedes or review.first)
    return decision.offer


def _undo_second_review(user: User, token: UUID) -> Offer | None:
    if not (review := SecondReview.objects.filter(user=user, token=token).first()):
        return None
    offer = lock_group(review.first.offer_id)[0]
    if SecondReview.objects.filter(pk=review.pk, state=State.UNDONE).exists():
        return offer
    reviews = SecondReview.objects.about(offer.decision)
    # Once an admin has settled it, it is part of the record.
    if not offer.decision or not reviews.answered().filter(pk=review.pk).update(state=State.UNDONE):
        raise Conflict(gettext("This offer has been decided again since."))
    if earlier := reviews.filter(user=user, state=State.REPLACED).order_by("pk").last():
        earlier.compare_with(offer.decision)
    else:
        SecondReview.objects.create(first=offer.decision)
    return offer


def _undo_deferral(user: User, token: UUID) -> Offer | None:
    for deferrals in (Skip.objects.all(), Flag.objects.open()):
        if deferral := deferrals.filter(user=user, token=token).first():
            deferral.delete()
            return deferral.offer
    return None
