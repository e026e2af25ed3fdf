"""Confirming many offers that share their first suggestion. Audits never take part."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, TypedDict
from uuid import UUID, uuid5

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef

from offers.models import Offer, OfferQuerySet
from review import piles
from review.blindness import in_audited_group
from review.deciding import decide
from review.deferring import skip
from review.models import Skip
from review.queue import claim_from
from review.selection import Selection
from romulus.errors import UserError

BATCH = 18
SURVEYED = 5000  # offers at the head of the queue, among which categories are counted


class Tick(TypedDict):
    offer: int
    text_hash: str
    ticked: bool


class Confirmation(NamedTuple):
    confirmed: int
    tokens: list[UUID]  # of the decisions and of the unticked offers alike, for `undo`
    refusals: list[str]


def largest_categories(user: User, selection: Selection) -> list[tuple[str, int]]:
    offers = _eligible(user, selection).exclude(suggested_code="")
    head: dict[int, str] = {}
    for urgent in (True, False):
        head |= piles.tier(offers, urgent).order_by("pk").values_list("group", "suggested_code")[:SURVEYED]
    return sorted(Counter(head.values()).items(), key=lambda pair: (-pair[1], pair[0]))


def claim_batch(user: User, selection: Selection, code: str) -> list[Offer]:
    """Sorted by title, so that the odd one out stands out."""
    offers = _eligible(user, selection).filter(queued=True, code=code)
    head = piles.unleased(offers).order_by("-urgent", "pk").values_list("pk", flat=True)[: 10 * BATCH]
    pile = offers.filter(pk__in=list(head)).order_by("-urgent", "pk")
    claimed = islice(claim_from(pile, user, "bulk"), BATCH)
    return sorted((lease.offer for lease in claimed), key=lambda offer: offer.title.casefold())


def confirm(user: User, code: str, ticks: Sequence[Tick], token: UUID, seconds: float) -> Confirmation:
    """Decide the ticked offers, and leave the others to the one-by-one queue. One refusal does not stop the rest."""
    audits = Offer.objects.filter(in_audited_group(), pk__in=[tick["offer"] for tick in ticks])
    left_out = set(audits.values_list("pk", flat=True))
    confirmed, tokens, refusals = 0, [], []
    for tick in (tick for tick in ticks if tick["offer"] not in left_out):
        own = uuid5(token, str(tick["offer"]))
        try:
            if tick["ticked"]:
                each = seconds / len(ticks)
                decide(user, tick["offer"], [code], text_hash=tick["text_hash"], token=own, seconds=each, bulk=True)
            else:
                skip(user, tick["offer"], token=own, unticked=True)
        except UserError as error:
            refusals.append(str(error))
        else:
            confirmed += tick["ticked"]
            tokens.append(own)
    return Confirmation(confirmed, tokens, refusals)


def _eligible(user: User, selection: Selection) -> OfferQuerySet:
    unticked = Skip.objects.filter(group=OuterRef("group"), unticked=True)
    return piles.open_to(user).filter(selection.condition, ~in_audited_group(), ~Exists(unticked))
