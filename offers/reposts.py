"""Find reposts: offers whose title and text are both nearly identical.

A fingerprint is a MinHash of the text's word triples. Its bands, salted with the normalised title, are the keys under
which candidates are looked up; its signature then confirms a candidate. Both are stored, so changing how they are
computed calls for a migration.
"""

import codecs
import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from offers.records import OfferText
from ranking.tokens import Tokens

BANDS = 3
BAND_WIDTH = 2
SIGNATURE_LENGTH = 64
MIN_SIMILARITY = 0.8
# Below this, a text ("Voir l'annonce sur notre site") says no more than the title does.
MIN_WORDS = 8
# One title above one boilerplate can fill a key with distinct jobs; this keeps the look-up linear.
MAX_CANDIDATES = 50
AT_ONCE = 500

_GENDER_MARK = re.compile(rb"\b(?:[hfm] ?[hf](?: (?:x|d|nb))?|e|homme femme)\b")
# From a hash function, since NumPy does not promise that a seed gives the same numbers in every version.
_MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"reposts").digest(4 * SIGNATURE_LENGTH), "<u4")[:, None] | np.uint32(1)


def _unaccented(text: str) -> bytes:
    return unicodedata.normalize("NFD", text).encode("ascii", "ignore")


def _beyond_latin(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _unaccented(error.object[error.start : error.end]), error.end


# Latin-1 goes through tables, and only the rest through Unicode's, which are slow.
_LATIN = [_unaccented(chr(byte)).lower() for byte in range(256)]
_WORDS_ONLY = b"".join(letter if letter.isalnum() else b" " for letter in _LATIN)
_DROPPED = bytes(byte for byte, letter in enumerate(_LATIN) if not letter)
codecs.register_error("romulus.reposts", _beyond_latin)


class Fingerprint(NamedTuple):
    keys: tuple[int, ...]  # BANDS integers that fit a signed 64-bit column
    signature: bytes

    def resembles(self, signature: bytes) -> bool:
        """Confirm a candidate that shares one of the keys."""
        difference = int.from_bytes(self.signature) ^ int.from_bytes(signature)
        return difference.to_bytes(SIGNATURE_LENGTH).count(0) >= MIN_SIMILARITY * SIGNATURE_LENGTH


def fingerprint(text: OfferText) -> Fingerprint | None:
    """Return None for an offer with too little text to be anyone's repost."""
    return fingerprints([text])[0]


def fingerprints(texts: Sequence[OfferText]) -> list[Fingerprint | None]:
    found: list[Fingerprint | None] = []
    for start in range(0, len(texts), AT_ONCE):
        some = texts[start : start + AT_ONCE]
        # The company description is left out: it is the same for all of an employer's jobs.
        tokens = Tokens([b"%s %s" % (_plain(text.description), _plain(text.profile)) for text in some])
        lengths = np.diff(tokens.text_ends, prepend=0)
        worded = lengths >= MIN_WORDS
        minima = iter(_min_hashes(tokens.checksums(), (tokens.text_ends - lengths)[worded], tokens.text_ends[worded]))
        found += [_of(text.title, next(minima)) if kept else None for text, kept in zip(some, worded, strict=True)]
    return found


def _min_hashes(words: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[bytes]:
    """For each span of hashed words, SIGNATURE_LENGTH minima over its triples, of four bytes each."""
    words = np.pad(words, (0, 1))  # `reduceat` takes no bound past the last value
    triples = words[:-2] * np.uint32(0x9E3779B1) + words[1:-1] * np.uint32(0x85EBCA77) + words[2:]
    mixed, bounds = triples ^ (triples >> 15), np.column_stack([starts, ends - 2]).ravel()
    minima = [np.minimum.reduceat(part * mixed, bounds, axis=1)[:, ::2] for part in np.split(_MULTIPLIERS, 16)]
    return [row.tobytes() for row in np.concatenate(minima, dtype="<u4").T]


def _of(title: str, minima: bytes) -> Fingerprint:
    salt = b" ".join(_GENDER_MARK.sub(b"", b" ".join(_plain(title).split())).split())
    bands = [minima[4 * BAND_WIDTH * band : 4 * BAND_WIDTH * (band + 1)] for band in range(BANDS)]
    keys = [int.from_bytes(hashlib.blake2b(band + salt, digest_size=8).digest()) >> 1 for band in bands]
    return Fingerprint(tuple(keys), minima[1::4])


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
    for position, offer in enumerate(fingerprints(texts)):
        if offer is None:
            continue
        if (group := index.find(offer)) is None:
            index.add(position, offer)
        else:
            groups[position] = group
    return groups


def _plain(text: str) -> bytes:
    """Lower-case ASCII letters and digits, with spaces for the rest."""
    return text.replace("’", " ").encode("latin-1", "romulus.reposts").translate(_WORDS_ONLY, _DROPPED)
