"""What the validated offers (Γ) say of each new offer and category."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from categorizer.engine.catalogue import Features
from categorizer.engine.reading import Reading
from categorizer.engine.titles import TitleIndex
from ranking.postings import Grouped, Postings, keep_largest
from ranking.vectors import TfIdf, Vocabulary, inverse_frequencies, tf_idf, unit_rows

# Nearest offers are sought through each offer's weightiest terms, and each term's weightiest offers, so that the
# search costs the same however large Γ grows.
TERMS_PER_OFFER = 32
OFFERS_PER_TERM = 150
TERMS_PER_CENTROID = 600
# Identical titles beyond this many in one category add time but no evidence.
TITLE_COPIES = 8
# Title terms are repeated so that they weigh in an offer's vector despite a long description.
TITLE_REPEATS = 4


class Case(NamedTuple):
    """A validated offer and one of its right categories."""

    key: int
    reading: Reading
    category: int


@dataclass(frozen=True)
class Precedents:
    keys: np.ndarray
    categories: np.ndarray
    titles: TitleIndex
    weighting: TfIdf
    by_term: csr_array  # terms × cases
    centroids: csr_array  # categories × terms
    confusions: csr_array  # what the ontology alone guessed × what people decided, in cases

    @classmethod
    def of(cls, cases: Sequence[Case], guesses: csr_array) -> Self:
        """`guesses` is cases × categories: the first guess for each."""
        category_count = guesses.shape[1]
        categories = np.array([case.category for case in cases], np.int32)
        members = csr_array(
            (np.ones(len(cases), np.float32), (categories, np.arange(len(cases), dtype=np.int32))),
            shape=(category_count, len(cases)),
        )
        documents = [_document(case.reading) for case in cases]
        # A term met once is more often someone's name than a trade.
        uses = Counter(chain.from_iterable(map(set, documents)))
        vocabulary = Vocabulary(sorted(term for term, count in uses.items() if count > 1))
        counts = vocabulary.count(documents)
        weighting = TfIdf(vocabulary, inverse_frequencies(counts))
        vectors = tf_idf(counts, weighting.idf)
        return cls(
            keys=np.array([case.key for case in cases], np.int64),
            categories=categories,
            titles=_title_index(cases, category_count),
            weighting=weighting,
            by_term=keep_largest(_gist(vectors).T.tocsr(), OFFERS_PER_TERM),
            centroids=keep_largest(unit_rows(members @ vectors), TERMS_PER_CENTROID),
            confusions=(members @ guesses).T.tocsr(),
        )

    def vectors(self, readings: Sequence[Reading]) -> csr_array:
        return self.weighting.transform([_document(reading) for reading in readings])

    def similarities(self, vectors: csr_array) -> csr_array:
        """Offers × cases."""
        return _gist(vectors) @ self.by_term

    def features(self, readings: Sequence[Reading], guesses: csr_array) -> Features:
        vectors, category_count = self.vectors(readings), guesses.shape[1]
        titles, query = self.titles, self.titles.query([reading.title_words for reading in readings])
        cosines = titles.by_category(titles.cosines(query))
        neighbours = Grouped(self.similarities(vectors), self.categories, category_count)
        decided, guessed = self._totals
        # Each category starts with one imaginary case that confirms its guess.
        shares = guesses.multiply(1 / (guessed + 1)).tocsr()
        return {
            "validated_title": cosines.best(),
            "validated_title_support": np.log1p(cosines.support()),
            "validated_title_leading": titles.by_category(titles.leading_cosines(query)).best(),
            "neighbour": neighbours.best(),
            "neighbour_support": np.log1p(20 * neighbours.support()),
            "centroid": self._centroids.scores(vectors),
            "prior": np.log((decided + 1) / (decided.mean() + 1)),
            "underrated": np.log((decided + 1) / (guessed + 1)),
            "confusion": np.log((shares @ self.confusions + shares).toarray() + 0.003),
        }

    @cached_property
    def _totals(self) -> tuple[np.ndarray, np.ndarray]:
        decided = np.bincount(self.categories, minlength=self.confusions.shape[0])
        return decided.astype(np.float32), self.confusions.sum(axis=1)

    @cached_property
    def _centroids(self) -> Postings:
        return Postings(self.centroids)


def _document(reading: Reading) -> list[str]:
    return reading.fields[0] * TITLE_REPEATS + reading.body


def _gist(vectors: csr_array) -> csr_array:
    return unit_rows(keep_largest(vectors, TERMS_PER_OFFER))


def _title_index(cases: Sequence[Case], category_count: int) -> TitleIndex:
    copies = Counter((tuple(case.reading.title_words), case.category) for case in cases)
    kept = [title for title, count in copies.items() for _ in range(min(count, TITLE_COPIES))]
    categories = np.array([category for _, category in kept], np.int32)
    return TitleIndex.of([words for words, _ in kept], categories, category_count)
