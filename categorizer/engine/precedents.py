"""What the validated offers (Γ) say of each new offer and category."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from categorizer.engine.reading import Readings, batches
from categorizer.engine.titles import TitleIndex
from ranking.postings import Postings, keep_largest
from ranking.ridge import ridge
from ranking.vectors import TfIdf, Vocabulary, count_cells, inverse_frequencies, tf_idf, unit_rows, with_values

# Nearest offers are sought through each offer's weightiest terms, and each term's weightiest offers, so that the
# search costs the same however large Γ grows.
TERMS_PER_OFFER = 24
OFFERS_PER_TERM = 80
RIDGE_PENALTY, RIDGE_STEPS, LEAST_WEIGHT = 1.0, 5, 0.01
# Words are learned from the latest so many cases, which bounds time and memory. Titles and counts come from all.
WORDED_CASES = 20_000
# Identical titles beyond this many in one category add time but no evidence.
TITLE_COPIES = 8
# The fields that make an offer's vector. The title is repeated so that it weighs despite a long description.
DOCUMENT = (0, 0, 0, 0, 1, 2)


@dataclass(frozen=True)
class Precedents:
    keys: np.ndarray
    categories: np.ndarray
    titles: TitleIndex
    weighting: TfIdf
    by_term: csr_array  # terms × cases
    corrections: csr_array  # categories × terms: a ridge regression on what the first guess got wrong
    confusions: csr_array  # what the ontology alone guessed × what people decided, in cases

    @classmethod
    def of(cls, keys: np.ndarray, cases: Readings, categories: np.ndarray, guesses: csr_array) -> Self:
        """A case is a validated offer and one of its right categories. `guesses` has the first guess for each."""
        category_count = guesses.shape[1]
        members = count_cells(categories, np.arange(len(cases)), (category_count, len(cases)))
        latest = np.arange(len(cases))[-WORDED_CASES:]
        weighting, vectors = _weighted(cases, latest)
        mistakes = (members.T - guesses).tocsr()[latest]
        corrections = ridge(vectors, mistakes, RIDGE_PENALTY, steps=RIDGE_STEPS, least=LEAST_WEIGHT)
        earlier = csr_array((len(cases) - len(latest), vectors.shape[1]), dtype=np.float32)
        return cls(
            keys=keys,
            categories=categories,
            titles=_title_index(cases, categories, category_count),
            weighting=weighting,
            by_term=keep_largest(vstack([earlier, _gist(vectors)]).T.tocsr(), OFFERS_PER_TERM),
            corrections=corrections,
            confusions=(members @ guesses).T.tocsr(),
        )

    def vectors(self, readings: Readings) -> csr_array:
        return tf_idf(readings.counts(self.weighting.vocabulary, DOCUMENT)[0], self.weighting.idf)

    def similarities(self, vectors: csr_array) -> csr_array:
        """Offers × cases."""
        return _gist(vectors) @ self.by_term

    def corrections_for(self, readings: Readings, candidates: np.ndarray | None = None) -> np.ndarray:
        """Offers × candidates, or every category: what their words add to the first guess, or take from it."""
        vectors, postings = self.vectors(readings), self._corrections
        return postings.scores(vectors) if candidates is None else postings.scores_at(vectors, candidates)

    def confused_with(self, guesses: csr_array) -> np.ndarray:
        """Offers × categories: the chances of what people decided when the first guess was such."""
        # Each category starts with one imaginary case that confirms its guess.
        shares = with_values(guesses, guesses.data / (self._totals[1][guesses.indices] + 1))
        return (shares @ self.confusions + shares).toarray()

    @cached_property
    def prior(self) -> np.ndarray:
        decided, _ = self._totals
        return np.log((decided + 1) / (decided.mean() + 1))

    @cached_property
    def underrated(self) -> np.ndarray:
        decided, guessed = self._totals
        return np.log((decided + 1) / (guessed + 1))

    @cached_property
    def _totals(self) -> tuple[np.ndarray, np.ndarray]:
        decided = np.bincount(self.categories, minlength=self.confusions.shape[0])
        return decided.astype(np.float32), self.confusions.sum(axis=1)

    @cached_property
    def overruled(self) -> float:
        """How often people chose another category than the first guess: much, where they have their own conventions."""
        return (self.confusions.sum() - self.confusions.trace()) / (self.confusions.sum() + 50)

    @cached_property
    def _corrections(self) -> Postings:
        return Postings(self.corrections)


def _weighted(cases: Readings, rows: np.ndarray) -> tuple[TfIdf, csr_array]:
    # Batch by batch, since counting takes several times the memory of its result.
    every_term = Vocabulary(cases.terms)
    counts = vstack([cases.take(some).counts(every_term, DOCUMENT)[0] for some in batches(rows.tolist())], format="csr")
    # A term met once is more often someone's name than a trade.
    kept = sorted(np.flatnonzero(np.bincount(counts.indices) > 1).tolist(), key=cases.terms.__getitem__)
    counts = counts[:, kept]
    weighting = TfIdf(Vocabulary(cases.terms[column] for column in kept), inverse_frequencies(counts))
    return weighting, tf_idf(counts, weighting.idf)


def _gist(vectors: csr_array) -> csr_array:
    return unit_rows(keep_largest(vectors, TERMS_PER_OFFER))


def _title_index(cases: Readings, categories: np.ndarray, category_count: int) -> TitleIndex:
    copies = Counter(zip(map(tuple, cases.title_words), categories.tolist(), strict=True))
    kept = [title for title, count in copies.items() for _ in range(min(count, TITLE_COPIES))]
    owners = np.array([category for _, category in kept], np.int32)
    return TitleIndex.of([words for words, _ in kept], owners, category_count)
