"""Find reposts: offers whose title and text are both nearly identical.

A fingerprint is a MinHash of the text's word triples. Its bands, salted with the normalised title, are the keys under
which candidates are looked up; its signature then confirms a candidate. Both are stored, so changing how they are
computed calls for a migration.
"""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from offers.records import OfferText

BANDS = 3
BAND_WIDTH = 2
SIGNATURE_LENGTH = 64
MIN_SIMILARITY = 0.8
# Below this, a text ("Voir l'annonce sur notre site") says no more than the title does.
MIN_WORDS = 8
# One title above one boilerplate can fill a key with distinct jobs; this keeps the look-up linear.
MAX_CANDIDATES = 50

_WORDS_ONLY = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256)).lower()
_GENDER_MARK = re.compile(rb"\b(?:[hfm] ?[hf](?: (?:x|d|nb))?|e|homme femme)\b")
# From a hash function, since NumPy does not promise that a seed gives the same numbers in every version.
_MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"reposts").digest(4 * SIGNATURE_LENGTH), "<u4")[:, None] | np.uint32(1)


class Fingerprint(NamedTuple):
    keys: tuple[int, ...]  # BANDS integers that fit a signed 64-bit column
    signature: bytes

    def resembles(self, signature: bytes) -> bool:
        """Confirm a candidate that shares one of the keys."""
        difference = int.from_bytes(self.signature) ^ int.from_bytes(signature)
        return difference.to_bytes(SIGNATURE_LENGTH).count(0) >= MIN_SIMILARITY * SIGNATURE_LENGTH


def fingerprint(text: OfferText) -> Fingerprint | None:
    """Return None for an offer with too little text to be anyone's repost."""
    # The company description is left out: it is the same for all of an employer's jobs.
    words = _plain(f"{text.description} {text.profile}").split()
    if len(words) < MIN_WORDS:
        return None
    hashes = np.fromiter(map(crc32, words), np.uint32, len(words))
    triples = hashes[:-2] * np.uint32(0x9E3779B1) + hashes[1:-1] * np.uint32(0x85EBCA77) + hashes[2:]
    minima = (_MULTIPLIERS * (triples ^ (triples >> 15))).min(axis=1).astype("<u4")
    title = b" ".join(_GENDER_MARK.sub(b"", b" ".join(_plain(text.title).split())).split())
    bands = minima[: BANDS * BAND_WIDTH].reshape(BANDS, BAND_WIDTH)
    keys = tuple(int.from_bytes(hashlib.blake2b(band.tobytes() + title, digest_size=8).digest()) >> 1 for band in bands)
    return Fingerprint(keys, (minima >> 8).astype(np.uint8).tobytes())


class RepostIndex:
    """The first offer of each group of reposts, under its keys."""

    def __init__(self) -> None:
        self._originals: defaultdict[int, list[tuple[int, bytes]]] = defaultdict(list)

    def has_room(self, key: int) -> bool:
        return len(self._originals.get(key, ())) < MAX_CANDIDATES

    def add(self, group: int, original: Fingerprint) -> None:
        for key in original.keys:
            if self.has_room(key):
                self._originals[key].append((group, original.signature))

    def find(self, offer: Fingerprint) -> int | None:
        candidates = (candidate for key in offer.keys for candidate in self._originals.get(key, ()))
        return next((group for group, signature in candidates if offer.resembles(signature)), None)


def group_reposts(texts: Sequence[OfferText]) -> list[int]:
    """Give each offer the position of the first offer that it reposts, or else its own."""
    index = RepostIndex()
    groups = list(range(len(texts)))
    for position, text in enumerate(texts):
        if (offer := fingerprint(text)) is None:
            continue
        if (group := index.find(offer)) is None:
            index.add(position, offer)
        else:
            groups[position] = group
    return groups


def _plain(text: str) -> bytes:
    """Lower-case ASCII letters and digits, with spaces for the rest."""
    decomposed = unicodedata.normalize("NFD", text.replace("’", " "))
    return decomposed.encode("ascii", "ignore").translate(_WORDS_ONLY)
