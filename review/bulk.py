"""Confirming many offers that share their first suggestion. Audits never take part."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, TypedDict
from uuid import UUID, uuid5

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext

from offers.models import Decision, Offer, OfferQuerySet
from review import candidates
from review.actions import decide, skip, undo_each
from review.candidates import Selection, in_audited_group
from review.models import Skip
from review.queue import lease_each
from romulus.errors import UserError

BATCH = 18
COUNTED = 5000  # offers at the head of the queue, among which categories are counted


class Tick(TypedDict):
    offer: int
    text_hash: str
    ticked: bool


class Confirmation(NamedTuple):
    confirmed: int
    tokens: list[UUID]  # of the decisions and of the unticked offers alike, for `undo`
    refusals: list[str]  # what became of each offer that is neither confirmed nor unticked


def largest_categories(user: User, selection: Selection) -> list[tuple[str, int]]:
    offers = _eligible(user, selection).exclude(suggested_code="")
    head: dict[int, str] = {}
    for urgent in (True, False):
        head |= candidates.tier(offers, urgent).order_by("pk").values_list("group", "suggested_code")[:COUNTED]
    return sorted(Counter(head.values()).items(), key=lambda pair: (-pair[1], pair[0]))


def claim_batch(user: User, selection: Selection, code: str, tab: str = "") -> list[Offer]:
    """Sorted by title, so that the odd one out stands out."""
    offers = _eligible(user, selection).filter(queued=True, code=code)
    head = candidates.unleased(offers).order_by("-urgent", "pk").values_list("pk", flat=True)[: 10 * BATCH]
    ordered = offers.filter(pk__in=list(head)).order_by("-urgent", "pk")
    claimed = islice(lease_each(ordered, user, "bulk", tab), BATCH)
    return sorted((lease.offer for lease in claimed), key=lambda offer: offer.title.casefold())


def confirm(user: User, code: str, ticks: Sequence[Tick], token: UUID, seconds: float) -> Confirmation:
    """Decide the ticked offers, and leave the others to the one-by-one queue. One refusal does not stop the rest."""
    audits = Offer.objects.filter(in_audited_group(), pk__in=[tick["offer"] for tick in ticks])
    left_out = set(audits.values_list("pk", flat=True))
    confirmed, tokens, refusals = 0, [], []
    for tick in (tick for tick in ticks if tick["offer"] not in left_out):
        offer, own = tick["offer"], _token_of(token, tick["offer"])
        try:
            if tick["ticked"]:
                each = seconds / len(ticks)
                receipt = decide(user, offer, [code], text_hash=tick["text_hash"], token=own, seconds=each, bulk=True)
                if receipt.second_opinion:
                    late = gettext("A colleague decided it first, so your answer is kept as a second review.")
                    refusals.append(_about(offer, late))
                else:
                    confirmed += 1
            else:
                skip(user, offer, token=own, unticked=True)
        except UserError as error:
            refusals.append(_about(offer, str(error)))
        else:
            tokens.append(own)
    return Confirmation(confirmed, tokens, refusals)


def undo_batch(user: User, token: UUID, offer_ids: Sequence[int]) -> tuple[int, list[str]]:
    """Return how many confirmations are undone, and why each of the others stands."""
    offers = {_token_of(token, offer): offer for offer in offer_ids}
    refusals = undo_each(user, offers).refusals
    undone = Decision.objects.filter(user=user, token__in=offers.keys() - refusals.keys()).count()
    return undone, [_about(offers[own], reason) for own, reason in refusals.items()]


def _token_of(batch: UUID, offer_id: int) -> UUID:
    return uuid5(batch, str(offer_id))


def _about(offer_id: int, message: str) -> str:
    offer = Offer.objects.filter(pk=offer_id).first()
    return gettext("“%(offer)s”: %(message)s") % {"offer": str(offer)[:70], "message": message} if offer else message


def _eligible(user: User, selection: Selection) -> OfferQuerySet:
    unticked = Skip.objects.filter(group=OuterRef("group"), unticked=True)
    return candidates.open_to(user).filter(selection.condition, ~in_audited_group(), ~Exists(unticked))
