"""The full ranker's features. Each is computed for the few candidates that a first guess keeps for an offer.

To add one, list it in `FEATURES` and run `romulus learn_defaults`.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from categorizer.engine.index import CategoryIndex, Features
from categorizer.engine.precedents import Precedents
from categorizer.engine.reading import Readings
from categorizer.engine.text_model import TextScorer, TextScores
from categorizer.engine.titles import Matches
from ranking.postings import keep_cells

CANDIDATES = 20
# The first guess is a fixed blend that needs no Γ, so what Γ says of its mistakes holds across versions.
TEXT_WEIGHT, MARKET_TITLE_WEIGHT, OFFICIAL_TITLE_WEIGHT = 0.7, 3.0, 1.5
LEAST_GUESS = 0.005
# Among the jobs of one category, what a matching title is worth against the text model's log-probability.
JOB_TITLE_WEIGHT = 5.0
# The default weights have seen no larger Γ.
LARGEST_SEEN = 5000
TYPICAL_LOG_SIZES = np.log1p([3, 100, 100])  # words in a title, terms in a description, cases in Γ


class Described(NamedTuple):
    features: Features
    context: np.ndarray  # offers × what is known of the offer and of Γ, whatever the category
    candidates: np.ndarray | None = None  # the features' categories, unless they cover them all


class Batch:
    """Offers, and the work that several features share. Each part is done once, if a feature asks for it."""

    def __init__(self, readings: Readings, catalogue: CategoryIndex, precedents: Precedents) -> None:
        self.readings, self.catalogue, self.precedents = readings, catalogue, precedents
        self.glossary = catalogue.glossary

    def describe(self, names: Iterable[str]) -> Described:
        features = {name: FEATURES[name](self) for name in names}
        return Described(features, context(self.readings, self.precedents), self.candidates)

    @cached_property
    def guess(self) -> np.ndarray:
        """Offers × categories: scores before any validation."""
        scores = TEXT_WEIGHT * self.text.whole
        scores += MARKET_TITLE_WEIGHT * self.market.best
        scores += OFFICIAL_TITLE_WEIGHT * self.official.best
        return scores

    @cached_property
    def guesses(self) -> csr_array:
        """Offers × categories: the chances of the likeliest by the first guess."""
        columns = self._guessed
        shares = softmax(np.take_along_axis(self.guess, columns, axis=1), axis=1).ravel()
        starts = np.arange(len(columns) + 1) * columns.shape[1]
        return keep_cells(csr_array((shares, columns.ravel(), starts), self.guess.shape), shares > LEAST_GUESS)

    @cached_property
    def candidates(self) -> np.ndarray:
        """Offers × category columns: the first guess's, and those that people chose for such offers instead."""
        if not len(self.precedents.keys):
            return self._guessed
        lead = self.guess - self.guess.max(axis=1, keepdims=True)
        return best_columns(np.exp(lead) + self.confusions + self.validated.best**2, CANDIDATES)

    def at(self, values: np.ndarray) -> np.ndarray:
        """From offers × categories to offers × candidates."""
        return values.ravel().take(self._cells)

    @property
    def scorer(self) -> TextScorer:
        assert self.catalogue.text, "a model without a text model has the features of `format_one`"
        return self.catalogue.text

    @cached_property
    def title_words(self) -> list[list[str]]:
        return list(map(self.catalogue.speller.mend, self.readings.title_words))

    @cached_property
    def term_counts(self) -> list[csr_array]:
        """Offers × the terms of the ROME and the lexicon: in the title, then in the description and the profile."""
        return self.readings.counts(self.catalogue.fields.vocabulary, [0], [1, 2])

    @cached_property
    def text(self) -> TextScores:
        return self.scorer.scores(self.title_words, self.readings)

    @cached_property
    def text_parts(self) -> list[np.ndarray]:
        """The candidates' log-probabilities: from the whole offer, its title alone, its body alone."""
        parts = (self.scorer.of_candidates(shares, self.candidates) for shares in (self.text.title, self.text.body))
        return [self.at(self.text.whole), *parts]

    @cached_property
    def official(self) -> Matches:
        return self.catalogue.titles.matches(self.title_words)

    @cached_property
    def market(self) -> Matches:
        return self.glossary.titles.matches(self.title_words)

    @cached_property
    def validated(self) -> Matches:
        return self.precedents.titles.matches(self.readings.title_words)

    @cached_property
    def quoted(self) -> list[np.ndarray]:
        return list(map(self.at, self.catalogue.quoted(self.readings.titles, self.official.cosines)))

    @cached_property
    def confusions(self) -> np.ndarray:
        return self.precedents.confused_with(self.guesses)

    def best_jobs(self, columns: np.ndarray) -> np.ndarray:
        """For each offer's categories, the likeliest of their ROME 4.0 jobs, as a place in the glossary's list."""
        jobs, rows = self.glossary.jobs_by_category[columns], np.arange(len(columns))[:, None, None]
        shares, matches = self.scorer.by_job @ self.text.jobs, self.glossary.job_matches(self.market.cosines)
        best = (np.log(shares[jobs, rows]) + JOB_TITLE_WEIGHT * matches[rows, jobs]).argmax(axis=2)
        return np.take_along_axis(jobs, best[:, :, None], axis=2)[:, :, 0]

    @cached_property
    def _guessed(self) -> np.ndarray:
        return best_columns(self.guess, CANDIDATES)

    @cached_property
    def _cells(self) -> np.ndarray:
        return self.candidates + len(self.catalogue.codes) * np.arange(len(self.readings))[:, None]


# Each gives offers × candidates, or offers × 1. A stored model names those that it needs: none may be redefined.
FEATURES: dict[str, Callable[[Batch], np.ndarray]] = {
    "text": lambda b: b.text_parts[0],
    "text_title": lambda b: b.text_parts[1],
    "text_body": lambda b: b.text_parts[2],
    "text_share": lambda b: np.exp(b.text_parts[0]),
    "text_title_share": lambda b: np.exp(b.text_parts[1]),
    "text_body_share": lambda b: np.exp(b.text_parts[2]),
    "text_agreement": lambda b: b.text.agreement[:, None],
    "text_conflict": lambda b: (-b.text.agreement[:, None]).clip(0, 4),
    "market_title": lambda b: b.at(b.market.best),
    "market_title_exact": lambda b: b.at(b.market.best) ** 8,
    "market_title_leading": lambda b: b.at(b.market.leading),
    "market_title_support": lambda b: np.log1p(b.at(b.market.support)),
    "market_title_words": lambda b: b.at(relative(b.glossary.bm25_scores(b.term_counts[0]))),
    "market_duties": lambda b: b.at(relative(b.glossary.bm25_scores(b.term_counts[1]))),
    "market_frequency": lambda b: b.glossary.category_frequencies[b.candidates],
    "official_title": lambda b: b.at(b.official.best),
    "official_title_leading": lambda b: b.at(b.official.leading),
    "official_title_quoted": lambda b: b.quoted[0],
    "official_title_pair_quoted": lambda b: b.quoted[1],
    "official_title_count": lambda b: b.catalogue.title_counts[b.candidates],
    "edition_is_official": lambda b: np.full((len(b.readings), 1), any(b.catalogue.title_codes[:1])),
    "edition_is_folded": lambda b: np.full((len(b.readings), 1), b.catalogue.is_folded),
    "english_title": lambda b: b.glossary.englishness(b.title_words)[:, None],
    "english_body": lambda b: b.readings.englishness[:, None],
    "validated_title": lambda b: b.at(b.validated.best),
    "validated_title_support": lambda b: np.log1p(b.at(b.validated.support)),
    "validated_words": lambda b: b.precedents.corrections_for(b.readings, b.candidates),
    "validated_share": lambda b: b.precedents.prior[b.candidates],
    "validated_beyond_guess": lambda b: b.precedents.underrated[b.candidates],
    "validated_instead": lambda b: np.log(b.at(b.confusions) + 0.003),
    "validated_overruling": lambda b: np.full((len(b.readings), 1), b.precedents.overruled),
}


def context(readings: Readings, precedents: Precedents) -> np.ndarray:
    body_lengths, base_sizes = readings.lengths[:, 1:3].sum(axis=1), np.full(len(readings), len(precedents.keys))
    sizes = np.column_stack([list(map(len, readings.title_words)), body_lengths, base_sizes])
    lengths = np.log1p(np.minimum(sizes, LARGEST_SEEN)) / TYPICAL_LOG_SIZES - 1
    return np.hstack([2 * missing_fields(readings), 2 * lengths], dtype=np.float32)


def missing_fields(readings: Readings) -> np.ndarray:
    """Offers × 2: whether it has no title, and whether it has no description."""
    return readings.lengths[:, :2] == 0


def relative(scores: np.ndarray) -> np.ndarray:
    """BM25 grows with the offer's length; its ratio to the best one does not."""
    return scores / (scores.max(axis=1, keepdims=True) + 1)


def best_columns(scores: np.ndarray, count: int) -> np.ndarray:
    """Each row's highest scores, in no particular order."""
    count = min(count, scores.shape[1])
    return np.argpartition(-scores, count - 1, axis=1)[:, :count].copy()  # a view would keep every column alive
