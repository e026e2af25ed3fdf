"""Create or update a batch of offers, and have them scored."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from django.db import IntegrityError, transaction

from offers.importing.groups import assign_groups, group_decisions
from offers.models import Import, Offer, OfferBody, TitleWords
from offers.models.bulk import insert_all
from offers.records import OfferText
from offers.reposts import Fingerprint, fingerprint
from offers.search import searchable
from offers.signals import offers_need_scoring
from offers.standing import OPINION_FIELDS, SETTLED_FIELDS, forget_opinion, settle
from ontology.catalogue import active_catalogue

REWRITTEN_FIELDS = ("title", "text_hash", "group", "urgent", "decision", "text_changed")


class Change(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


class Incoming(NamedTuple):
    """An offer with all that can be computed before a transaction opens."""

    source: str
    external_id: str
    text: OfferText
    text_hash: str
    fingerprint: Fingerprint | None
    words: str

    @classmethod
    def of(cls, source: str, external_id: str, text: OfferText) -> "Incoming":
        """`text` comes from `clean_text`. An empty id becomes a hash of the text."""
        text_hash = text.digest()
        return cls(source, external_id or text_hash, text, text_hash, fingerprint(text), searchable(text.title))

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.external_id


class Stored(NamedTuple):
    offer: Offer
    change: Change


def store_offers(
    batch: Sequence[Incoming], *, origin: Import | None = None, urgent: bool = False, bulk: bool = False
) -> list[Stored]:
    """One outcome per entry. An id that the batch repeats keeps its first text, and counts as unchanged."""
    firsts: dict[tuple[str, str], Incoming] = {}
    for entry in batch:
        firsts.setdefault(entry.key, entry)
    try:
        stored = _store(list(firsts.values()), origin, urgent, bulk)
    except IntegrityError:  # another import has just created one of them, and is now visible
        stored = _store(list(firsts.values()), origin, urgent, bulk)
    outcomes = []
    for entry in batch:
        outcomes.append(stored[entry.key])
        stored[entry.key] = Stored(outcomes[-1].offer, Change.UNCHANGED)
    return outcomes


@transaction.atomic
def _store(batch: list[Incoming], origin: Import | None, urgent: bool, bulk: bool) -> dict[tuple[str, str], Stored]:
    known = Offer.objects.filter(
        external_id__in=[entry.external_id for entry in batch], source__in={entry.source for entry in batch}
    )
    stored = {(o.source, o.external_id): Stored(o, Change.UNCHANGED) for o in known.locked_with_decisions()}
    changed: list[tuple[Offer, Incoming]] = []
    for entry in batch:
        if entry.key not in stored:
            offer = Offer(origin=origin, source=entry.source, external_id=entry.external_id)
            stored[entry.key] = Stored(offer, Change.CREATED)
        elif (offer := stored[entry.key].offer).text_hash != entry.text_hash:
            forget_opinion(offer)
            stored[entry.key] = Stored(offer, Change.UPDATED)
        else:
            continue
        offer.title, offer.text_hash, offer.urgent = entry.text.title, entry.text_hash, offer.urgent or urgent
        changed.append((offer, entry))
    if changed:
        _place(changed)
        _write(changed)
        offers_need_scoring.send(Offer, ids=[offer.pk for offer, _ in changed], bulk=bulk)
    return stored


def _place(changed: list[tuple[Offer, Incoming]]) -> None:
    """A person's decision on the offer itself is kept and flagged; an inherited one goes with the group."""
    assign_groups([(offer, entry.fingerprint) for offer, entry in changed])
    inherited = group_decisions({offer.group for offer, _ in changed})
    catalogue = active_catalogue()
    for offer, _ in changed:
        if offer.decision and offer.decision.offer_id == offer.pk:
            offer.text_changed = offer.decision.text.digest() != offer.text_hash
        else:
            offer.decision = inherited.get(offer.group)
        settle(offer, catalogue)


def _write(changed: list[tuple[Offer, Incoming]]) -> None:
    updated = [offer for offer, _ in changed if offer.pk]
    Offer.objects.save_all(updated, [*REWRITTEN_FIELDS, *OPINION_FIELDS, *SETTLED_FIELDS])
    insert_all(offer for offer, _ in changed if not offer.pk)
    OfferBody.objects.filter(offer__in=updated).delete()
    TitleWords.objects.filter(offer__in=updated).delete()
    insert_all(OfferBody.of(offer, entry.text) for offer, entry in changed)
    insert_all(TitleWords(offer_id=offer.pk, words=entry.words) for offer, entry in changed)
