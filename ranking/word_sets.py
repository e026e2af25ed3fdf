"""Finds the known titles that a title contains, by looking up each subset of its words.

The cost depends on the title alone, whereas a sparse product would visit every title that says "responsable".
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ranking.vectors import Document, Vocabulary, cell_rows, search_sorted

WORDS = 7  # of a title: the first ones
# A known title of at least this many words is also found with one missing, but for its first.
SHORTEST_PARTIAL = 3
# The job comes first in a title, then its details: each word counts this much less than the one before.
DECAY = 0.6
_SUBSETS = np.arange(1, 2**WORDS)
_MEMBERS = _SUBSETS >> np.arange(WORDS)[:, None] & 1  # words × subsets


class WordSets:
    def __init__(self, vocabulary: Vocabulary, titles: csr_array, rarities: np.ndarray, unknown_rarity: float) -> None:
        """`titles` × the vocabulary has each title's words in order."""
        self._vocabulary, self._title_count = vocabulary, titles.shape[0]
        # A set's key is the sum of its words'. The last two places stand for no word, and for an unknown one.
        self._hashes = np.append(np.random.default_rng(0).integers(2**60, size=len(vocabulary)), [0, 0])
        self._rarities = np.append(rarities, [0, unknown_rarity]).astype(np.float32)
        words = _padded(cell_rows(titles), titles.indices, self._title_count)
        lengths, hashes, masses = (words >= 0).sum(axis=1), self._hashes[words], self._rarities[words]
        hashes[:, 0], masses[:, 0], whole, mass = 0, 0, hashes.sum(axis=1), masses.sum(axis=1)
        # Each title once without each of its words; leaving out the first now leaves out nothing.
        rows, missing = np.nonzero((words >= 0) & ((lengths >= SHORTEST_PARTIAL)[:, None] | (np.arange(WORDS) == 0)))
        order = np.argsort(keys := whole[rows] - hashes[rows, missing])
        self._titles, self._shares = rows[order], (1 - masses[rows, missing] / mass[rows])[order]
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        self._keys, self._starts = np.append(keys[order][starts], np.iinfo(np.int64).max), np.append(starts, len(keys))

    def find(self, titles: Sequence[Document]) -> tuple[csr_array, csr_array]:
        """Titles × known titles, twice: their cosine, then how much of the title's start the known one covers."""
        words = _padded(*self._vocabulary.locate(titles), len(titles))
        absent = (words < 0) @ (1 << np.arange(WORDS))
        rows, subsets = np.nonzero(absent[:, None] & _SUBSETS == 0)
        keys = np.einsum("sw,ws->s", self._hashes[words][rows], _MEMBERS[:, subsets])
        places = search_sorted(self._keys, keys)
        found = self._keys[places] == keys
        rows, subsets, places = rows[found], subsets[found], places[found]
        sizes = self._starts[places + 1] - self._starts[places]
        entries = np.arange(sizes.sum()) + np.repeat(self._starts[places] - np.cumsum(sizes) + sizes, sizes)
        starts = np.searchsorted(np.repeat(rows, sizes), np.arange(len(titles) + 1))

        def covered(weights: np.ndarray) -> np.ndarray:
            shares = np.einsum("sw,ws->s", weights[rows], _MEMBERS[:, subsets]) / weights.sum(axis=1)[rows]
            return np.repeat(shares.astype(np.float32), sizes) * self._shares[entries]

        masses, shape = self._rarities[words], (len(titles), self._title_count)
        cosines, leading = np.sqrt(covered(masses)), covered(masses * DECAY ** np.arange(WORDS))
        known = self._titles[entries]
        return csr_array((cosines, known, starts), shape), csr_array((leading, known, starts), shape)


def _padded(rows: np.ndarray, words: np.ndarray, count: int) -> np.ndarray:
    """Titles × their first words, with -2 past the end."""
    places, padded = np.arange(len(rows)) - np.searchsorted(rows, rows), np.full((count, WORDS), -2)
    padded[rows[places < WORDS], places[places < WORDS]] = words[places < WORDS]
    return padded
