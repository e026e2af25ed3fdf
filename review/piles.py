"""The piles of work that the queue draws from, each an ordered set of offers that an index can serve."""

import random
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from offers.models import Offer, OfferQuerySet
from review.blindness import in_audited_group, is_decoy
from review.models import Flag, Lease, SecondReview, Skip
from review.selection import Order, Selection

WINDOW = 20  # candidates read at a time
OVERDUE_AFTER = timedelta(days=3)

Piles = Iterator[OfferQuerySet]


def open_to(user: User) -> OfferQuerySet:
    """Every offer but those that are flagged, or that this person has just skipped."""
    return Offer.objects.filter(
        ~Exists(Flag.objects.open().filter(group=OuterRef("group"))),
        ~Exists(Skip.objects.in_force().filter(user=user, group=OuterRef("group"))),
    )


def unleased(offers: OfferQuerySet) -> OfferQuerySet:
    return offers.filter(~Exists(Lease.objects.filter(group=OuterRef("group"), expires_at__gt=timezone.now())))


def tier(offers: OfferQuerySet, urgent: bool) -> OfferQuerySet:
    # `urgent=False` is written `NOT urgent`, for which SQLite uses no index.
    return offers.filter(queued=True, urgent__in=[urgent])


def anything_urgent() -> bool:
    # Ordered, unlike `exists()`, so that the database reads the queue's index and not the table.
    return tier(Offer.objects.all(), True).order_by("pk").values_list("pk").first() is not None


def in_order(queued: OfferQuerySet, selection: Selection) -> Piles:
    """By age, audits keep their natural place. By Ĉ that place would give them away, so they are left out."""
    if selection.order == Order.OLDEST:
        yield queued.order_by("pk")
    else:
        sign = "-" if selection.order == Order.MOST_SURE else ""
        # `audit=False` excludes nothing more, but lets the database use the indexes by Ĉ.
        yield queued.filter(~in_audited_group(), audit=False).order_by(f"{sign}correctness", f"{sign}pk")


def audits(queued: OfferQuerySet, selection: Selection, urgent: bool) -> Piles:
    """The audits that `in_order` left out, from a random place."""
    if selection.order != Order.OLDEST and (start := _random_id(tier(Offer.objects.filter(audit=True), urgent))):
        yield queued.filter(audit=True, pk__gte=start).order_by("pk")
        yield queued.filter(audit=True, pk__lt=start).order_by("pk")


def second_reviews(offers: OfferQuerySet, user: User) -> Piles:
    waiting = SecondReview.objects.current(SecondReview.State.WAITING).exclude(first__user=user)
    yield from _among(offers, waiting.values_list("first__offer", flat=True))


def repairs(offers: OfferQuerySet) -> Piles:
    """Offers whose text changed after their decision, and those that the model could not score."""
    yield from _among(offers, Offer.objects.filter(text_changed=True).values_list("pk", flat=True))
    yield from _among(offers, Offer.objects.filter(status=Offer.Status.FAILED).values_list("pk", flat=True))


def overdue(offers: OfferQuerySet) -> Piles:
    """Long-waiting audits whatever the filters, or habits would bias the sample; decoys come along to cover them."""
    for urgent in (True, False):
        queued = tier(Offer.objects.all(), urgent)
        if start := _random_id(queued):
            near = queued.filter(pk__gte=start).order_by("pk").values_list("pk", "group", "audit", "created_at")
            limit = timezone.now() - OVERDUE_AFTER
            ids = [pk for pk, group, audit, born in near[:WINDOW] if born < limit and (audit or is_decoy(group))]
            yield offers.filter(pk__in=ids, queued=True).order_by("pk")


def _among(offers: OfferQuerySet, ids: "QuerySet[Any, int]") -> Piles:
    if ids.exists():
        yield offers.filter(pk__in=ids).order_by("pk")


def _random_id(offers: OfferQuerySet) -> int | None:
    ids = offers.order_by("pk").values_list("pk", flat=True)
    first = ids.first()
    return first and random.randint(first, max(first, ids.last() or first))
