"""Hands each person their next offers, and says how many are left."""

import random
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils import timezone

from categorizer import ledger
from offers.models import Offer, OfferQuerySet
from review import candidates, leases
from review.candidates import Candidates, Order, Selection
from review.models import Lease, Skip

# How often each kind of work is tried first. Second reviews keep up with first ones even if every offer gets one.
ORDINARY, AUDITS, SECOND_REVIEWS, REPAIRS = 3, 1, 3, 1
REPEATED = 8  # in place of ORDINARY, by title
OVERDUE_CHANCE = 0.1
COUNTED = 1000  # counting stops here, so that a long queue costs no more than a short one


class Backlog(NamedTuple):
    """In groups of reposts, within the selection."""

    waiting: int  # free to claim; at most COUNTED
    with_colleagues: int  # or in another tab
    skipped: int


def claim(
    user: User, selection: Selection, count: int = 1, holding: Collection[int] = (), tab: str = ""
) -> list[Lease]:
    """Lease up to `count` offers beyond those in `holding`. Offers already leased to this tab come back first."""
    claimed = leases.resume(user, str(selection), holding, tab)[:count]
    sample_first = len(claimed) < count and ledger.fill_sample()
    while len(claimed) < count and (lease := _claim_one(user, selection, tab, sample_first)):
        claimed.append(lease)
    return claimed


def hold(user: User, offer_ids: Collection[int], tab: str = "") -> list[int]:
    """Those of these offers that this tab may show: its leases are renewed, and lapsed ones taken again if free."""
    held = list(Lease.objects.filter(user=user, tab=tab, offer__in=offer_ids).values_list("offer", flat=True))
    leases.renew(user, held)
    if others := set(offer_ids).difference(held):
        for offers in candidates.waiting(candidates.open_to(user).filter(pk__in=others), user):
            held += [lease.offer_id for lease in lease_each(offers, user, "held", tab)]
    return held


def lease_each(offers: OfferQuerySet, user: User, selection: str, tab: str = "") -> Iterator[Lease]:
    """Lease these offers in turn, each only when the caller asks for it."""
    while free := list(candidates.unleased(offers).only("group")[: candidates.WINDOW]):
        for candidate in free:
            if lease := leases.take(user, candidate, selection, tab):
                # Between the read and the lease, a colleague may have decided it and let it go.
                if offer := offers.with_text().filter(pk=candidate.pk).first():
                    lease.offer = offer
                    yield lease
                else:
                    leases.release(user, candidate.group)


def backlog(user: User, selection: Selection, tab: str = "") -> Backlog:
    free = candidates.unleased(candidates.open_to(user).filter(selection.condition))
    groups: set[int] = set()
    for offers in candidates.waiting(free, user):
        groups.update(offers.order_by().values_list("group", flat=True).distinct()[:COUNTED])
    leased = Lease.objects.filter(expires_at__gt=timezone.now()).exclude(user=user, tab=tab)
    skipped = Skip.objects.in_force().filter(user=user)
    return Backlog(
        min(len(groups), COUNTED),
        sum(selection.includes(lease.offer) for lease in leased.select_related("offer")),
        len({s.group for s in skipped.select_related("offer") if _is_open(s.offer) and selection.includes(s.offer)}),
    )


def _claim_one(user: User, selection: Selection, tab: str, sample_first: bool) -> Lease | None:
    each = (lease_each(offers, user, str(selection), tab) for offers in _by_priority(user, selection, sample_first))
    return next(chain.from_iterable(each), None)


def _by_priority(user: User, selection: Selection, sample_first: bool) -> Candidates:
    offers = candidates.open_to(user)
    chosen = offers.filter(selection.condition)
    if candidates.anything_urgent():
        urgent = candidates.tier(chosen, True)
        yield from _mixed(
            (ORDINARY, candidates.in_order(urgent, selection, user, True)),
            (AUDITS, candidates.audits(urgent, selection, True)),
        )
    if selection.condition and random.random() < OVERDUE_CHANCE:
        yield from candidates.overdue(offers)
    usual = candidates.tier(chosen, False)
    # Whoever asks for repeated titles files many offers with each decision, so the sample takes only its share.
    by_title = selection.order == Order.MOST_REPEATED
    if sample_first and not by_title:
        yield from candidates.drawn(usual)
    yield from _mixed(
        (REPEATED if by_title else ORDINARY, candidates.in_order(usual, selection, user)),
        *([(AUDITS, candidates.decoys(usual))] if by_title else []),
        (AUDITS, candidates.audits(usual, selection, False)),
        (SECOND_REVIEWS, candidates.second_reviews(chosen, user)),
        (REPAIRS, candidates.repairs(chosen)),
    )


def _mixed(*weighted: tuple[int, Candidates]) -> Candidates:
    """In a random order, where each comes first in proportion to its weight."""
    return chain.from_iterable(sets for _, sets in sorted(weighted, key=lambda pair: random.expovariate(pair[0])))


def _is_open(offer: Offer) -> bool:
    return offer.queued or offer.text_changed or offer.status == Offer.Status.FAILED
