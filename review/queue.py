"""Hands each person their next offers."""

import random
from collections.abc import Collection, Iterator
from itertools import chain

from django.contrib.auth.models import User

from offers.models import OfferQuerySet
from review import leases, piles
from review.models import Lease
from review.piles import Piles
from review.selection import Selection

# How often each pile is tried first. Second reviews keep up with first ones even if every offer gets one.
ORDINARY, AUDITS, SECOND_REVIEWS, REPAIRS = 3, 1, 3, 1
OVERDUE_CHANCE = 0.1


def claim(user: User, selection: Selection, count: int = 1, holding: Collection[int] = ()) -> list[Lease]:
    """Lease up to `count` offers beyond those in `holding`. Offers already leased to this person come back first."""
    claimed = leases.resume(user, str(selection), holding)[:count]
    while len(claimed) < count and (lease := _claim_one(user, selection)):
        claimed.append(lease)
    return claimed


def claim_from(pile: OfferQuerySet, user: User, selection: str) -> Iterator[Lease]:
    """Lease the offers of a pile in turn, each only when the caller asks for it."""
    while candidates := list(piles.unleased(pile).only("group")[: piles.WINDOW]):
        for candidate in candidates:
            if lease := leases.take(user, candidate, selection):
                # Between the read and the lease, a colleague may have decided it and let it go.
                if offer := pile.with_text().filter(pk=candidate.pk).first():
                    lease.offer = offer
                    yield lease
                else:
                    leases.release(user, candidate.group)


def _claim_one(user: User, selection: Selection) -> Lease | None:
    return next((lease for pile in _piles(user, selection) for lease in claim_from(pile, user, str(selection))), None)


def _piles(user: User, selection: Selection) -> Piles:
    offers = piles.open_to(user)
    chosen = offers.filter(selection.condition)
    if piles.anything_urgent():
        urgent = piles.tier(chosen, True)
        yield from _mixed(
            (ORDINARY, piles.in_order(urgent, selection)), (AUDITS, piles.audits(urgent, selection, True))
        )
    if selection.condition and random.random() < OVERDUE_CHANCE:
        yield from piles.overdue(offers)
    usual = piles.tier(chosen, False)
    yield from _mixed(
        (ORDINARY, piles.in_order(usual, selection)),
        (AUDITS, piles.audits(usual, selection, False)),
        (SECOND_REVIEWS, piles.second_reviews(chosen, user)),
        (REPAIRS, piles.repairs(chosen)),
    )


def _mixed(*weighted: tuple[int, Piles]) -> Piles:
    """In a random order, where each comes first in proportion to its weight."""
    return chain.from_iterable(pile for _, pile in sorted(weighted, key=lambda pair: random.expovariate(pair[0])))
