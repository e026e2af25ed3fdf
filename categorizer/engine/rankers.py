"""The two rankers: the paper's weighted cosines, and the full one that builds on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from categorizer.engine import format_one
from categorizer.engine.features import FEATURES, Batch, Described, best_columns, missing_fields
from categorizer.engine.index import CategoryIndex
from categorizer.engine.network import Lists, Network
from categorizer.engine.precedents import Precedents
from categorizer.engine.reading import Readings
from categorizer.engine.shortlist import LENGTH, Shortlister
from correctness.rankings import Rankings
from ranking.postings import Postings

# Ĉ looks no further down a list.
OBSERVED = 10
# An offer is recognised if the ontology knows this share of its terms, this many of them, or nearly knows its title.
KNOWN_SHARE = 0.3
KNOWN_TERMS = 20
KNOWN_TITLE = 0.45
# Nor is it if the text model gives this chance that it names no job, unless people have validated such a title.
NO_JOB = 0.5


class Ranked(NamedTuple):
    """Each offer's best categories, best first."""

    columns: np.ndarray
    scores: np.ndarray  # NaN throughout for an offer that is not recognised
    evidence: np.ndarray  # what else may tell whether the first is right

    @classmethod
    def of(cls, columns: np.ndarray, scores: np.ndarray, evidence: np.ndarray, recognised: np.ndarray) -> Self:
        order = np.lexsort((columns, -scores))
        scores = np.where(recognised[:, None], np.take_along_axis(scores, order, axis=1), np.nan)
        return cls(np.take_along_axis(columns, order, axis=1), scores, evidence)

    @classmethod
    def concatenate(cls, parts: Sequence["Ranked"]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: np.ndarray) -> "Ranked":
        return Ranked(self.columns[rows], self.scores[rows], self.evidence[rows])

    def observations(self, catalogue: CategoryIndex, answers: np.ndarray | None = None) -> Rankings:
        """The input of the Ĉ estimators."""
        columns = self.columns[:, :OBSERVED]
        domains = catalogue.domains[columns]
        right = None if answers is None else relevance(columns, answers) & ~np.isnan(self.scores[:, :1])
        return Rankings(self.scores[:, :OBSERVED].astype(float), right, domains == domains[:, :1], self.evidence)


def relevance(columns: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Which columns are right. `answers` has each offer's right columns, padded with -1."""
    return (columns[:, :, None] == answers[:, None, :]).any(axis=2)


@dataclass(frozen=True)
class PaperRanker:
    catalogue: CategoryIndex
    field_weights: np.ndarray

    @cached_property
    def folded(self) -> list[Postings]:
        return self.catalogue.fields.fold(self.field_weights)

    def scores(self, readings: Readings) -> np.ndarray:
        return self.score_vectors(self.catalogue.fields.offer_vectors(readings))

    def score_vectors(self, vectors: list[csr_array]) -> np.ndarray:
        return np.sum([postings.scores(field) for postings, field in zip(self.folded, vectors, strict=True)], axis=0)

    def rank(self, readings: Readings) -> Ranked:
        vectors = self.catalogue.fields.offer_vectors(readings)
        scores = self.score_vectors(vectors)
        columns = best_columns(scores, LENGTH)
        best = np.take_along_axis(scores, columns, axis=1)
        return Ranked.of(columns, best, _gaps(best, missing_fields(readings)), _recognised(readings, vectors))

    def rank_batch(self, batch: Batch) -> Ranked:
        return self.rank(batch.readings)


@dataclass(frozen=True)
class FullRanker:
    base: PaperRanker
    precedents: Precedents
    shortlister: Shortlister
    network: Network

    @property
    def catalogue(self) -> CategoryIndex:
        return self.base.catalogue

    @property
    def field_weights(self) -> np.ndarray:
        return self.base.field_weights

    def scores(self, readings: Readings) -> np.ndarray:
        """Categories that are no candidates follow them, in the order of the first guess."""
        batch = Batch(readings, self.catalogue, self.precedents)
        candidates, lists, blend = self.shortlister.shortlist(_examine(batch, self.base, self.shortlister.names)[0])
        refined, rough = self.network.scores(lists), batch.guess if blend is None else blend
        cut = np.partition(rough, -candidates.shape[1], axis=1)[:, [-candidates.shape[1]]]
        scores = rough - cut + refined.min(axis=1, keepdims=True) - 0.01
        np.put_along_axis(scores, candidates, refined, axis=1)
        return scores

    def rank(self, readings: Readings) -> Ranked:
        return self.rank_batch(Batch(readings, self.catalogue, self.precedents))

    def rank_batch(self, batch: Batch) -> Ranked:
        described, recognised = _examine(batch, self.base, self.shortlister.names)
        candidates, lists, _ = self.shortlister.shortlist(described)
        return rerank(self.network, candidates, lists, recognised)


def examine(
    readings: Readings, base: PaperRanker, precedents: Precedents, names: Iterable[str] = FEATURES
) -> tuple[Described, np.ndarray]:
    """The full ranker's features, and whether each offer is recognised."""
    return _examine(Batch(readings, base.catalogue, precedents), base, names)


def _examine(batch: Batch, base: PaperRanker, names: Iterable[str]) -> tuple[Described, np.ndarray]:
    readings, catalogue = batch.readings, batch.catalogue
    if not catalogue.text:
        vectors = catalogue.fields.offer_vectors(readings)
        described = format_one.describe(readings, vectors, catalogue, base.folded, batch.precedents)
        titles = (described.features[name] for name in ("job_title", "validated_title"))
        return described, _recognised(readings, vectors) | _near(*titles)
    known, read = sum(counts.sum(axis=1) for counts in batch.term_counts), readings.lengths[:, :3].sum(axis=1)
    worded = (known > KNOWN_SHARE * read) | (known >= KNOWN_TERMS) | _near(batch.official.best, batch.market.best)
    return batch.describe(names), worded & (batch.text.jobs[-1] < NO_JOB) | _near(batch.validated.best)


def _near(*title_matches: np.ndarray) -> np.ndarray:
    return np.any([matches.max(axis=1) >= KNOWN_TITLE for matches in title_matches], axis=0)


def rerank(network: Network, candidates: np.ndarray, lists: Lists, recognised: np.ndarray) -> Ranked:
    scores = network.scores(lists)
    first = lists.features[np.arange(len(scores)), scores.argmax(axis=1)]
    evidence = np.hstack([_gaps(scores, lists.context[:, :2] > 0), lists.context[:, 2:5], first])
    return Ranked.of(candidates, scores, evidence, recognised)


def _gaps(scores: np.ndarray, missing: np.ndarray) -> np.ndarray:
    """A missing field changes both the odds and what a lead is worth."""
    share = 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1, keepdims=True)
    return np.hstack([missing, missing * share, np.log(share) - np.log(1.001 - share)])


def _recognised(readings: Readings, vectors: list[csr_array]) -> np.ndarray:
    known = np.sum([np.diff(field.indptr) for field in vectors], axis=0)
    recognised = known >= KNOWN_TERMS
    for row in np.flatnonzero((known > 0) & ~recognised).tolist():
        distinct = sum(len(set(each.indices[each.indptr[row] : each.indptr[row + 1]])) for each in readings.fields)
        recognised[row] = known[row] >= KNOWN_SHARE * distinct
    return recognised
