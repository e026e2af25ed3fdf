"""Put incoming offers in the groups of the stored offers that they repost."""

import hashlib
from collections.abc import Sequence

from django.db.models import Q

from offers.models import GroupFingerprint, Offer
from offers.models.bulk import Among, insert_rows
from offers.reposts import Fingerprint, RepostIndex

KEY_FIELDS = ("key_0", "key_1", "key_2")


def assign_groups(offers: Sequence[tuple[Offer, Fingerprint | None]]) -> None:
    """Set each offer's group, in memory, and store the fingerprints of the new groups."""
    index = _stored_candidates([fingerprint for _, fingerprint in offers if fingerprint])
    founded = []
    for offer, fingerprint in offers:
        if fingerprint is None:
            offer.group = _number(offer.source, offer.external_id, offer.text_hash)
        elif (group := index.find(fingerprint)) is not None:
            offer.group = group
        else:
            # Numbered after the text, so that two workers who meet it at once agree.
            offer.group = _number(offer.text_hash)
            # A full key is not stored again, or each look-up of it would read more rows than the last.
            keys = [key if index.has_room(key) else offer.group for key in fingerprint.keys]
            index.add(offer.group, fingerprint)
            founded.append(dict(zip(KEY_FIELDS, keys, strict=True), group=offer.group, signature=fingerprint.signature))
    insert_rows(GroupFingerprint, founded, or_update=[])


def _stored_candidates(fingerprints: Sequence[Fingerprint]) -> RepostIndex:
    index = RepostIndex()
    if fingerprints:
        bands = zip(*(fingerprint.keys for fingerprint in fingerprints), strict=True)
        any_key = Q(*(Among(name, keys) for name, keys in zip(KEY_FIELDS, bands, strict=True)), _connector=Q.OR)
        candidates = GroupFingerprint.objects.filter(any_key).values_list("group", "signature", *KEY_FIELDS)
        for group, signature, *keys in candidates:
            index.add(group, Fingerprint(tuple(keys), bytes(signature)))
    return index


def _number(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\x1f".join(parts).encode(), digest_size=8).digest()) >> 1
