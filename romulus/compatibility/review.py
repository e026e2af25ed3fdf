"""Adapters for released names of `review`."""

from collections.abc import Iterator

from django.contrib.auth.models import User

from offers.models import OfferQuerySet
from review.models import Lease
from review.queue import lease_each


def claim_from(pile: OfferQuerySet, user: User, selection: str) -> Iterator[Lease]:
    return lease_each(pile, user, selection)
