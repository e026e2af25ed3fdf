"""The offers that the queue draws from: a person's selection, which are decided blind, and sets that indexes serve."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, TextChoices
from django.db.models.lookups import Exact
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from categorizer import ledger
from offers.models import Offer, OfferQuerySet, held_by
from offers.models.offer import SUGGESTED_GRAND_DOMAIN
from review.models import Flag, Lease, SecondReview, Skip

WINDOW = 20  # candidates read at a time
TITLES = 50  # tried by frequency, before falling back on age
HIDDEN_SHARE = 0.25  # of offers are decoys: decided without seeing Ĉ, so that a hidden Ĉ does not mark an audit
OVERDUE_AFTER = timedelta(days=3)

Candidates = Iterator[OfferQuerySet]  # to be tried in turn


class Order(TextChoices):
    OLDEST = "oldest", _("Oldest first")
    LEAST_SURE = "least_sure", _("Least sure first")
    MOST_SURE = "most_sure", _("Most sure first")
    MOST_REPEATED = "most_repeated", _("Most repeated first")


@dataclass(frozen=True)
class Selection:
    """An annotator's choice of order and filters."""

    order: str = Order.OLDEST
    origin: int | None = None  # the id of an import
    domain: str = ""  # of the first suggestion: grand ("D") or professional ("D11")

    def __str__(self) -> str:
        return f"{self.order}:{self.origin or ''}:{self.domain}"

    @cached_property
    def condition(self) -> Q:
        condition = held_by(self.origin) if self.origin else Q()
        if self.domain:
            condition &= Q(Exact(SUGGESTED_GRAND_DOMAIN, self.domain[0]))
        if len(self.domain) > 1:
            condition &= Q(suggested_code__startswith=self.domain)
        return condition

    def includes(self, offer: Offer) -> bool:
        held = self.origin in (None, offer.origin_id) or offer.rows.filter(upload=self.origin).exists()
        return held and offer.suggested_code.startswith(self.domain)


def in_audited_group() -> Exists:
    return Exists(Offer.objects.filter(group=OuterRef("group"), audit=True))


def is_decoy(group: int) -> bool:
    """Fixed for a group, so that asking again shows nothing new."""
    return salted_hmac("romulus.decoy", str(group), algorithm="sha256").digest()[0] < HIDDEN_SHARE * 256


def visible_correctness(offer: Offer) -> float | None:
    """The Ĉ that may be shown before a decision from the queue."""
    # A second review comes out of order, like an audit, so its Ĉ would give it away too.
    hidden = offer.decision_id or is_decoy(offer.group) or Offer.objects.filter(group=offer.group, audit=True).exists()
    return None if hidden else offer.correctness


def open_to(user: User) -> OfferQuerySet:
    """Every offer but those that are closed or flagged, or that this person has just skipped."""
    return Offer.objects.filter(
        ~Exists(Flag.objects.open().filter(group=OuterRef("group"))),
        ~Exists(Skip.objects.in_force().filter(user=user, group=OuterRef("group"))),
        closed_at=None,
    )


def unleased(offers: OfferQuerySet) -> OfferQuerySet:
    return offers.filter(~Exists(Lease.objects.filter(group=OuterRef("group"), expires_at__gt=timezone.now())))


def tier(offers: OfferQuerySet, urgent: bool) -> OfferQuerySet:
    # `urgent=False` is written `NOT urgent`, for which SQLite uses no index.
    return offers.filter(queued=True, urgent__in=[urgent])


def anything_urgent() -> bool:
    # Ordered, unlike `exists()`, so that the database reads the queue's index and not the table.
    return tier(Offer.objects.all(), True).order_by("pk").values_list("pk").first() is not None


def in_order(queued: OfferQuerySet, selection: Selection, user: User | None = None, urgent: bool = False) -> Candidates:
    """By age, audits keep their natural place. By Ĉ it would give them away, and by title bias the sample."""
    if selection.order == Order.OLDEST:
        yield queued.order_by("pk")
    elif selection.order == Order.MOST_REPEATED:
        ordinary = queued.filter(~in_audited_group()).order_by("pk")
        yield from (ordinary.filter(title_key=key) for key in _repeated_titles(selection, user, urgent))
        yield ordinary
    else:
        sign = "-" if selection.order == Order.MOST_SURE else ""
        # `audit=False` excludes nothing more, but lets the database use the indexes by Ĉ.
        yield queued.filter(~in_audited_group(), audit=False).order_by(f"{sign}correctness", f"{sign}pk")


def drawn(queued: OfferQuerySet) -> Candidates:
    """The fair sample's waiting offers, in the order of the draw."""
    if ids := ledger.waiting_ids():
        yield queued.filter(pk__in=ids).order_by("ledger_entry__passed_over", "ledger_entry")


def audits(queued: OfferQuerySet, selection: Selection, urgent: bool) -> Candidates:
    """Drawn offers keep moving behind a long queue. Then their reposts, which `in_order` left out."""
    yield from drawn(queued)
    if selection.order != Order.OLDEST and (start := _random_id(tier(Offer.objects.filter(audit=True), urgent))):
        yield queued.filter(audit=True, pk__gte=start).order_by("pk")
        yield queued.filter(audit=True, pk__lt=start).order_by("pk")


def decoys(queued: OfferQuerySet) -> Candidates:
    """Offers from anywhere in the queue, so that a rare title among repeated ones need not be an audit."""
    if start := _random_id(tier(Offer.objects.all(), False)):
        near = queued.filter(pk__gte=start, audit=False).order_by("pk").values_list("pk", "group")
        yield queued.filter(pk__in=[pk for pk, group in near[:WINDOW] if is_decoy(group)]).order_by("pk")


def second_reviews(offers: OfferQuerySet, user: User) -> Candidates:
    waiting = SecondReview.objects.current(SecondReview.State.WAITING).exclude(first__user=user)
    yield from _among(offers, waiting.values_list("first__offer", flat=True))


def repairs(offers: OfferQuerySet) -> Candidates:
    """Offers whose text changed after their decision, and those that the model could not score."""
    yield from _among(offers, Offer.objects.filter(text_changed=True).values_list("pk", flat=True))
    yield from _among(offers, Offer.objects.filter(status=Offer.Status.FAILED).values_list("pk", flat=True))


def waiting(offers: OfferQuerySet, user: User) -> Candidates:
    """All that this person could be asked about, in no particular order."""
    yield offers.filter(queued=True)
    yield from second_reviews(offers, user)
    yield from repairs(offers)


def overdue(offers: OfferQuerySet) -> Candidates:
    """Long-waiting audits whatever the filters, or habits would bias the sample; decoys come along to cover them."""
    for urgent in (True, False):
        queued = tier(Offer.objects.all(), urgent)
        if start := _random_id(queued):
            near = queued.filter(pk__gte=start).order_by("pk").values_list("pk", "group", "audit", "created_at")
            limit = timezone.now() - OVERDUE_AFTER
            ids = [pk for pk, group, audit, born in near[:WINDOW] if born < limit and (audit or is_decoy(group))]
            yield offers.filter(pk__in=ids, queued=True).order_by("pk")


def _repeated_titles(selection: Selection, user: User | None, urgent: bool) -> list[int]:
    """Those that a colleague has on screen come last: one decision may be about to file all their offers."""
    # Without `open_to`, so that the count reads the index of titles alone.
    waiting = tier(Offer.objects.filter(selection.condition), urgent).filter(title_key__isnull=False)
    sizes = waiting.values_list("title_key").annotate(size=Count("*")).filter(size__gt=1).order_by("-size", "title_key")
    theirs = Lease.objects.filter(expires_at__gt=timezone.now()).exclude(user=user)
    taken = set(theirs.values_list("offer__title_key", flat=True))
    return sorted((key for key, _size in sizes[:TITLES]), key=taken.__contains__)


def _among(offers: OfferQuerySet, ids: "QuerySet[Any, int]") -> Candidates:
    if ids.exists():
        yield offers.filter(pk__in=ids).order_by("pk")


def _random_id(offers: OfferQuerySet) -> int | None:
    ids = offers.order_by("pk").values_list("pk", flat=True)
    first = ids.first()
    return first and random.randint(first, max(first, ids.last() or first))
