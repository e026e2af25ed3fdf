"""Give a batch of offers their text, in a fixed number of queries: create them, update them, and have them scored."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import date
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import CharField, Func, Q

from offers.models import Change, EarlierText, GroupFingerprint, Import, Offer, OfferQuerySet, StoredText, TitleWords
from offers.models.bulk import Among, insert_all, insert_rows, lock_texts, retrying
from offers.models.texts import store_once
from offers.records import OfferText
from offers.reposts import Fingerprint, RepostIndex, fingerprints
from offers.search import searchable
from offers.signals import offers_need_scoring
from offers.standing import DECIDED_FIELDS, OPINION_FIELDS, find_decisions, forget_opinion, settle
from offers.titles import title_key
from ontology.catalogue import active_catalogue

KEY_FIELDS = ("key_0", "key_1", "key_2")
ROW_FIELDS = ("origin", "body", "title", "title_key", "text_hash", "group", "urgent", "posted_on")
REWRITTEN_FIELDS = (*ROW_FIELDS, *OPINION_FIELDS, "rule", *DECIDED_FIELDS)


class Incoming(NamedTuple):
    """An offer with all that can be computed before a transaction opens."""

    source: str
    external_id: str
    text: OfferText
    text_hash: str
    fingerprint: Fingerprint | None
    words: str
    posted_on: date | None = None

    @classmethod
    def of(cls, source: str, external_id: str, text: OfferText, posted_on: date | None = None) -> "Incoming":
        """`text` comes from `clean_text`. An empty id becomes a hash of the text."""
        return cls.of_all([(source, external_id, text, posted_on)])[0]

    @classmethod
    def of_all(cls, offers: Sequence[tuple[str, str, OfferText, date | None]]) -> list["Incoming"]:
        found = []
        for (source, own_id, text, posted_on), own in zip(offers, fingerprints([o[2] for o in offers]), strict=True):
            digest = text.digest()
            found.append(cls(source, own_id or digest, text, digest, own, searchable(text.title), posted_on))
        return found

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
    stored = retrying(partial(_store, list(firsts.values()), origin, urgent, bulk))
    outcomes = []
    for entry in batch:
        outcomes.append(stored[entry.key])
        stored[entry.key] = Stored(outcomes[-1].offer, Change.UNCHANGED)
    return outcomes


def namesakes(batch: Collection[Incoming]) -> OfferQuerySet:
    """The stored offers that have one of these ids, in one of these sources."""
    # Hidden from its index: PostgreSQL takes a new source for a rare one, and would read all its offers for each batch.
    source = Func("source", template="(%(expressions)s || '')", output_field=CharField())
    return Offer.objects.filter(
        Among("external_id", (entry.external_id for entry in batch)), Among(source, (entry.source for entry in batch))
    )


def rewrite(changes: Sequence[tuple[Offer, Incoming]], *, bulk: bool) -> None:
    """Save new or locked offers with another text. Each gets back the answers that it had for that text, if any."""
    if not changes:
        return
    offers = [offer for offer, _ in changes]
    known = [offer for offer in offers if offer.pk]
    texts = {entry.text_hash: entry.text for _, entry in changes}
    text_ids = store_once(StoredText, texts, lambda digest: texts[digest]._asdict())
    insert_all(_as_earlier(offer) for offer in known if offer.body_id)
    for offer, entry in changes:
        offer.title, offer.text_hash, offer.body_id = entry.text.title, entry.text_hash, text_ids[entry.text_hash]
        offer.title_key = title_key(offer.title)
    assign_groups([(offer, entry.fingerprint) for offer, entry in changes])
    _take_back_opinions(known)
    find_decisions(offers)
    catalogue = active_catalogue()
    for offer in offers:
        settle(offer, catalogue)
    Offer.objects.save_all(known, REWRITTEN_FIELDS)
    insert_all(offer for offer in offers if not offer.pk)
    titles = [{"offer_id": offer.pk, "words": entry.words} for offer, entry in changes]
    insert_rows(TitleWords, titles, or_update=["words"] if known else None)
    if unassigned := [offer.pk for offer in offers if offer.status != Offer.Status.AUTO]:
        offers_need_scoring.send(Offer, ids=unassigned, bulk=bulk)


def assign_groups(offers: Sequence[tuple[Offer, Fingerprint | None]]) -> None:
    """Put each offer in the group of those that it reposts, in memory, and store the fingerprints of new groups."""
    index = _stored_candidates([own for _, own in offers if own])
    founded = []
    for offer, own in offers:
        if own is None:
            offer.group = _group_number(offer.source, offer.external_id, offer.text_hash)
        elif (group := index.find(own)) is not None:
            offer.group = group
        else:
            # Numbered after the text, so that two workers who meet it at once agree.
            offer.group = _group_number(offer.text_hash)
            # A full key is not stored again, or each look-up of it would read more rows than the last.
            keys = [key if index.has_room(key) else offer.group for key in own.keys]
            index.add(offer.group, own)
            founded.append(dict(zip(KEY_FIELDS, keys, strict=True), group=offer.group, signature=own.signature))
    insert_rows(GroupFingerprint, founded, or_update=[])


def give_opinion(offer: Offer, earlier: EarlierText | None, codes: Collection[str]) -> None:
    """Set OPINION_FIELDS, in memory, as they were for an earlier text, unless the category has left these codes."""
    forget_opinion(offer)
    if earlier:
        offer.group = earlier.group
        if earlier.opinion["suggested_code"] in codes:
            for name, value in earlier.opinion.items():
                setattr(offer, name, value)
    if offer.recalled:
        offer.threshold = None


def _store(batch: list[Incoming], origin: Import | None, urgent: bool, bulk: bool) -> dict[tuple[str, str], Stored]:
    lock_texts()
    offers = {(offer.source, offer.external_id): offer for offer in namesakes(batch).locked_with_decisions()}
    stored, changes, touched = {}, [], []
    # Django builds an object from positional values three times faster than from defaults.
    blank: Any = attrgetter(*(field.attname for field in Offer._meta.concrete_fields))(Offer(origin=origin))
    for entry in batch:
        offer = offers.get(entry.key) or Offer(*blank)
        offer.source, offer.external_id = entry.key
        before = offer.urgent, offer.posted_on
        offer.urgent, offer.posted_on = offer.urgent or urgent, entry.posted_on or offer.posted_on
        if offer.text_hash != entry.text_hash:
            stored[entry.key] = Stored(offer, Change.UPDATED if offer.pk else Change.CREATED)
            changes.append((offer, entry))
        else:
            stored[entry.key] = Stored(offer, Change.UNCHANGED)
            if before != (offer.urgent, offer.posted_on):
                touched.append(offer)
    Offer.objects.save_all(touched, ["urgent", "posted_on"])
    rewrite(changes, bulk=bulk)
    return stored


def _as_earlier(offer: Offer) -> EarlierText:
    opinion = {name: getattr(offer, name) for name in OPINION_FIELDS}
    return EarlierText(offer_id=offer.pk, body_id=offer.body_id, group=offer.group, opinion=opinion)


def _take_back_opinions(offers: Sequence[Offer]) -> None:
    if not offers:
        return
    found = EarlierText.objects.filter(offer__in=offers, body__in={offer.body_id for offer in offers})
    earlier = {(text.offer_id, text.body_id): text for text in found}
    taken, codes = [], active_catalogue().labels
    for offer in offers:
        give_opinion(offer, text := earlier.get((offer.pk, offer.body_id or 0)), codes)
        if text:
            taken.append(text.pk)
    EarlierText.objects.filter(pk__in=taken).delete()


def _stored_candidates(sought: Sequence[Fingerprint]) -> RepostIndex:
    index = RepostIndex()
    if sought:
        bands = zip(*(own.keys for own in sought), strict=True)
        any_key = Q(*(Among(name, keys) for name, keys in zip(KEY_FIELDS, bands, strict=True)), _connector=Q.OR)
        candidates = GroupFingerprint.objects.filter(any_key).values_list("group", "signature", *KEY_FIELDS)
        for group, signature, *keys in candidates:
            index.add(group, Fingerprint(tuple(keys), bytes(signature)))
    return index


def _group_number(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\x1f".join(parts).encode(), digest_size=8).digest()) >> 1
