"""Matches an offer's title with known titles: quickly by their words, or forgiving typos and derived forms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from ranking.postings import Grouped, keep_cells
from ranking.terms import character_grams
from ranking.vectors import Document, Vocabulary, cell_rows, inverse_frequencies, unit_rows, with_values
from ranking.word_sets import WordSets

# Two words whose character n-grams have a lower cosine are unrelated.
LEAST_LIKENESS = 0.35
# A word that resembles no known one is mostly a place or a brand: it lowers a match only a little.
UNKNOWN_WEIGHT = 0.4
# The job comes first in a title, then its details: each word counts this much less than the one before.
DECAY = 0.75

_grams = lru_cache(maxsize=20_000)(lambda word: tuple(set(character_grams(word))))


class Query(NamedTuple):
    """Titles over their own words, and how those resemble the index's."""

    places: csr_array  # titles × own words: DECAY to the power of each word's position
    rarity: np.ndarray  # by own word
    likeness: csr_array  # own words × known words

    @property
    def plain(self) -> csr_array:
        return unit_rows(with_values(self.places, np.sqrt(self.rarity)[self.places.indices]))

    @property
    def leading(self) -> csr_array:
        return unit_rows(with_values(self.places, self.places.data * self.rarity[self.places.indices]))


@dataclass(frozen=True)
class Matches:
    """The known titles that offers' titles contain. Its properties are offers × categories."""

    index: "TitleIndex"
    cosines: csr_array  # offers × known titles
    leading_shares: csr_array  # the same, where an offer's first words count most

    @cached_property
    def best(self) -> np.ndarray:
        return self.index.by_category(self.cosines).best()

    @property
    def leading(self) -> np.ndarray:
        return self.index.by_category(self.leading_shares).best()

    @property
    def support(self) -> np.ndarray:
        return self.index.by_category(self.cosines).support()


@dataclass(frozen=True)
class TitleIndex:
    """Titles that each belong to a category: the ROME's job titles, or those of validated offers."""

    vocabulary: Vocabulary
    idf: np.ndarray
    places: csr_array  # titles × words, as in Query
    categories: np.ndarray
    category_count: int

    @classmethod
    def of(cls, titles: Sequence[Document], categories: np.ndarray, category_count: int) -> Self:
        vocabulary = Vocabulary.of(titles)
        places = _places(vocabulary, titles)
        return cls(vocabulary, inverse_frequencies(places), places, categories, category_count)

    def matches(self, titles: Sequence[Document]) -> Matches:
        return Matches(self, *self._word_sets.find(titles))

    def query(self, titles: Sequence[Document]) -> Query:
        met = Vocabulary.of(titles)
        return Query(_places(met, titles), *self._resemblances(met.terms))

    def cosines(self, query: Query) -> csr_array:
        """Offers × known titles."""
        return _capped(query.plain @ query.likeness @ self._plain)

    def leading_cosines(self, query: Query) -> csr_array:
        """The same, where first words and rare words count most."""
        return _capped(query.leading @ _squared(query.likeness) @ self._leading)

    def by_category(self, similarities: csr_array) -> Grouped:
        return Grouped(similarities, self.categories, self.category_count)

    def _resemblances(self, words: Sequence[str]) -> tuple[np.ndarray, csr_array]:
        """Each word's rarity, and its likeness to each known word."""
        gram_vocabulary, known_by_gram = self._spellings
        grams = [_grams(word) for word in words]
        likeness = gram_vocabulary.count(grams) @ known_by_gram
        likeness.data /= np.sqrt(np.fromiter(map(len, grams), np.float32))[cell_rows(likeness)]
        likeness = keep_cells(likeness, likeness.data > LEAST_LIKENESS)
        # A word is as rare as the known word that it resembles most.
        ascending = np.argsort(likeness.data, kind="stable")
        rarity = np.full(len(words), UNKNOWN_WEIGHT * self.idf.max(initial=1), np.float32)
        rarity[cell_rows(likeness)[ascending]] = (self.idf[likeness.indices] * likeness.data)[ascending]
        return rarity, likeness

    @cached_property
    def _word_sets(self) -> WordSets:
        return WordSets(self.vocabulary, self.places, self.idf, UNKNOWN_WEIGHT * self.idf.max(initial=1))

    @cached_property
    def _spellings(self) -> tuple[Vocabulary, csr_array]:
        grams = [_grams(word) for word in self.vocabulary.terms]
        vocabulary = Vocabulary.of(grams)
        return vocabulary, unit_rows(vocabulary.count(grams)).T.tocsr()

    @cached_property
    def _plain(self) -> csr_array:
        return self._by_word(np.sqrt(self.idf)[self.places.indices])

    @cached_property
    def _leading(self) -> csr_array:
        return self._by_word(self.places.data * self.idf[self.places.indices])

    def _by_word(self, weights: np.ndarray) -> csr_array:
        return unit_rows(with_values(self.places, weights)).T.tocsr()


def _places(vocabulary: Vocabulary, titles: Sequence[Document]) -> csr_array:
    rows, columns = vocabulary.locate(titles)
    positions = np.arange(len(rows)) - np.searchsorted(rows, rows)
    starts = np.searchsorted(rows, np.arange(len(titles) + 1)).astype(np.int32)
    return csr_array(((DECAY**positions).astype(np.float32), columns, starts), shape=(len(titles), len(vocabulary)))


def _squared(matrix: csr_array) -> csr_array:
    return with_values(matrix, np.square(matrix.data))


def _capped(matrix: csr_array) -> csr_array:
    """One word can resemble several, which would take a similarity past 1."""
    return with_values(matrix, np.minimum(matrix.data, 1))
