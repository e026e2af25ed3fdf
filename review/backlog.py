"""How much is left for a person, and where the rest is."""

from itertools import chain
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils import timezone

from offers.models import Offer
from review import piles
from review.models import Lease, Skip
from review.selection import Selection

COUNTED = 1000  # counting stops here, so that a long queue costs no more than a short one


class Backlog(NamedTuple):
    """In groups of reposts, within the selection."""

    waiting: int  # free to claim; at most COUNTED
    with_colleagues: int
    skipped: int


def backlog(user: User, selection: Selection) -> Backlog:
    free = piles.unleased(piles.open_to(user).filter(selection.condition))
    work = chain([free.filter(queued=True)], piles.second_reviews(free, user), piles.repairs(free))
    groups = {group for pile in work for group in pile.order_by().values_list("group", flat=True).distinct()[:COUNTED]}
    leased = Lease.objects.filter(expires_at__gt=timezone.now()).exclude(user=user)
    skipped = Skip.objects.in_force().filter(user=user)
    return Backlog(
        min(len(groups), COUNTED),
        sum(selection.includes(lease.offer) for lease in leased.select_related("offer")),
        len({s.group for s in skipped.select_related("offer") if _is_open(s.offer) and selection.includes(s.offer)}),
    )


def _is_open(offer: Offer) -> bool:
    return offer.queued or offer.text_changed or offer.status == Offer.Status.FAILED
