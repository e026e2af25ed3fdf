"""A learned text model: an offer is the sum of its features' vectors, and each ROME 4.0 job is a direction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, dok_array

from categorizer.engine.reading import Readings, digests
from offers.records import OfferText
from ontology.lexicon import Job
from ranking.job_titles import title_words
from ranking.terms import term_keys, terms
from ranking.vectors import Document, Vocabulary, cell_rows, count_cells, search_sorted, with_values

# The shipped vectors were learned under these: changing one calls for `learn_defaults`, and spoils stored models.
TITLE_WORDS = 12
TITLE_DECAY = 0.9
GRAM = 4
PAIR_WEIGHTS = (0.7, 0.5, 0.4)  # by distance between the two words
HEAD_WEIGHT = 0.7
BODY_TERMS = 300
BODY_HALF_WEIGHT_AT = 100
LEVELS = 16  # a coordinate takes four bits
LEAST_SHARE = 1e-5
NEW_JOB_SHARE = 0.7
_FADING = 1 / (1 + np.arange(BODY_TERMS, dtype=np.float32) / BODY_HALF_WEIGHT_AT)


class Bags(NamedTuple):
    """Texts as weighted features. A feature is known by its hash, so the model holds no one's words."""

    weights: csr_array  # texts × keys
    keys: np.ndarray


@lru_cache(maxsize=100_000)
def _word_keys(word: str) -> tuple[int, ...]:
    """The word's own, then its character n-grams'."""
    padded = f"<{word}>".encode()
    return crc32(b"w " + padded), *(crc32(padded[at : at + GRAM]) for at in range(len(padded) - GRAM + 1))


def title_bags(titles: Sequence[Document]) -> Bags:
    """Words, their n-grams, pairs of nearby words in either order, and the first word once more."""
    titles = [title[:TITLE_WORDS] for title in titles]
    vocabulary = Vocabulary(set(chain.from_iterable(titles)))
    rows, words = vocabulary.locate(titles)
    places = np.arange(len(rows)) - np.searchsorted(rows, rows)
    weights = TITLE_DECAY**places
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]

    listed = list(map(_word_keys, vocabulary.terms))
    sizes = np.fromiter(map(len, listed), np.int64, len(listed))
    starts, flat = np.cumsum(sizes) - sizes, np.fromiter(chain.from_iterable(listed), np.uint32, sizes.sum())
    own, grams = flat[starts[words]], sizes[words] - 1
    owner = np.repeat(np.arange(len(rows)), grams)
    gram_keys = flat[starts[words][owner] + 1 + np.arange(len(owner)) - (np.cumsum(grams) - grams)[owner]]
    parts = [
        (rows, own, weights),
        (rows[owner], gram_keys, (weights / np.sqrt(grams.clip(1)))[owner]),
        (rows[places == 0], ~own[places == 0], np.full(np.sum(places == 0), HEAD_WEIGHT)),
    ]
    for gap, share in enumerate(PAIR_WEIGHTS, 1):
        second = np.flatnonzero(places >= gap)
        parts.append((rows[second], own[second] + own[second - gap], share * weights[second - gap]))
    every_row, every_key, every_weight = map(np.concatenate, zip(*parts, strict=True))
    keys, columns = np.unique(every_key, return_inverse=True)
    return Bags(csr_array((every_weight.astype(np.float32), (every_row, columns)), (len(titles), len(keys))), keys)


def body_bags(readings: Readings) -> Bags:
    """The terms of the description and the profile. Duties come early, and benefits late."""
    description, profile = map(_fading, readings.fields[1:3], readings.rows[1:3])
    return Bags(scaled_body(description + 0.7 * profile), readings.by_term(term_keys))


def _fading(field: csr_array, rows: np.ndarray) -> csr_array:
    places = np.arange(field.nnz) - field.indptr[rows]
    read = np.flatnonzero(places < BODY_TERMS)
    # One sort of integers gathers each term's occurrences, with their places.
    cells = np.sort((rows[read] << 32 | field.indices[read]) * BODY_TERMS + places[read])
    cells, weights = cells // BODY_TERMS, _FADING[cells % BODY_TERMS]
    firsts = np.flatnonzero(np.diff(cells, prepend=-1))
    starts = np.searchsorted(cells[firsts], np.arange(field.shape[0] + 1) << 32).astype(np.int32)
    return csr_array((np.add.reduceat(weights, firsts), cells[firsts].astype(np.int32), starts), field.shape)


def scaled_body(counts: csr_array) -> csr_array:
    """Repeats count less and less, and a text of a few words weighs less than a whole one."""
    rows = cell_rows(counts)
    return with_values(counts, np.sqrt(counts.data / (np.bincount(rows, counts.data) + 5)[rows]))


@dataclass(frozen=True, eq=False)
class TextModel:
    codes: tuple[str, ...]  # the jobs; `directions` and `biases` end with one more row, for "no job"
    directions: np.ndarray
    biases: np.ndarray
    keys: np.ndarray  # sorted
    packed: np.ndarray  # keys × half the dimensions: two coordinates to a byte
    steps: np.ndarray  # by key: what one level of a coordinate is worth
    recalled: np.ndarray  # sorted digests of the offers that it learned from

    @classmethod
    def quantised(
        cls,
        codes: Sequence[str],
        directions: np.ndarray,
        biases: np.ndarray,
        keys: np.ndarray,
        vectors: np.ndarray,
        recalled: np.ndarray,
    ) -> Self:
        # A third of a standard deviation is the best step for sixteen levels of a normal variable.
        steps = (np.sqrt(np.square(vectors).mean(axis=1)) / 3).astype(np.float16).clip(1e-6)
        levels = np.floor(vectors / steps[:, None] + LEVELS / 2).clip(0, LEVELS - 1).astype(np.uint8)
        low, high = np.hsplit(levels, 2)
        return cls(tuple(codes), directions, biases, keys, low | high << 4, steps, np.unique(recalled))

    def embed(self, bags: Bags) -> np.ndarray:
        """Texts × dimensions. A feature that was never learned adds nothing."""
        is_used = np.bincount(bags.weights.indices, minlength=len(bags.keys)) > 0
        keys, columns = bags.keys[is_used], (np.cumsum(is_used, dtype=np.int32) - 1)[bags.weights.indices]
        rows = search_sorted(self.keys, keys)
        packed, steps = self.packed[rows], self.steps[rows].astype(np.float32) * (self.keys[rows] == keys)
        levels = np.hstack([packed & 15, packed >> 4], dtype=np.float32) - np.float32((LEVELS - 1) / 2)
        cells = bags.weights.data * steps[columns], columns, bags.weights.indptr
        return csr_array(cells, shape=(bags.weights.shape[0], len(keys))) @ levels

    def knows(self, terms: Sequence[str]) -> np.ndarray:
        keys = term_keys(terms)
        return self.keys[search_sorted(self.keys, keys)] == keys

    def __contains__(self, word: object) -> bool:
        """Whether it has met this word of a title, there or in a description."""
        return not self._key_set.isdisjoint(_title_or_body_keys(word))

    def shares(self, embedded: np.ndarray) -> np.ndarray:
        """Texts × jobs, then "no job": probabilities."""
        return softmax(embedded @ self.directions.T + self.biases)

    def recalls(self, texts: Sequence[OfferText]) -> np.ndarray:
        return np.isin(digests(texts), self.recalled)

    @cached_property
    def _key_set(self) -> frozenset[int]:
        return frozenset(self.keys.tolist())


@lru_cache(maxsize=100_000)
def _title_or_body_keys(word: str) -> tuple[int, ...]:
    return _word_keys(word)[0], *term_keys(terms(word)).tolist()


def softmax(scores: np.ndarray, axis: int = 1) -> np.ndarray:
    """In place. The floor keeps the smallest shares from being denormal numbers, which are slow."""
    scores -= scores.max(axis, keepdims=True)
    np.exp(np.maximum(scores, -30, out=scores), out=scores)
    scores *= 1 / scores.sum(axis, keepdims=True)
    return scores


class TextScores(NamedTuple):
    whole: np.ndarray  # offers × categories, as log-probabilities
    # The model's jobs, then "no job" × offers, as probabilities: from the whole offer, then from each part alone.
    jobs: np.ndarray
    title: np.ndarray
    body: np.ndarray
    agreement: np.ndarray  # by offer: how much likelier than by chance it is that title and body name the same job


@dataclass(frozen=True)
class TextScorer:
    """The text model, folded onto the categories of an edition."""

    model: TextModel
    by_job: csr_array  # the edition's jobs × the model's
    by_category: csr_array

    @classmethod
    def of(cls, model: TextModel, jobs: Sequence[Job], homes: np.ndarray) -> Self:
        """A job that is newer than the model shares the chances of those that its titles were filed under."""
        columns = {code: column for column, code in enumerate(model.codes)}
        by_job = dok_array((len(jobs), len(model.biases)), dtype=np.float32)
        for row, job in enumerate(jobs):
            if job.code in columns:
                by_job[row, columns[job.code]] = 1
            else:
                shares = model.shares(model.embed(title_bags(list(map(title_words, job.titles)))))
                by_job[row, np.unique(shares[:, :-1].argmax(axis=1))] = NEW_JOB_SHARE
        members = count_cells(homes, np.arange(len(jobs)), (homes.max() + 1, len(jobs)))
        return cls(model, by_job.tocsr(), members @ by_job.tocsr())

    def scores(self, titles: Sequence[Document], readings: Readings) -> TextScores:
        # Jobs are rows, so that folding them onto categories adds whole rows.
        model, bags = self.model, (title_bags(titles), body_bags(readings))
        title, body = (softmax(self._affine @ _with_ones(model.embed(each)).T, axis=0) for each in bags)
        whole = title * body
        agreement = np.log(1 / self._prior.clip(1e-4) @ whole)
        # The whole offer's vector is the sum of the two, so its probabilities are their product, less one prior.
        whole /= self._prior[:, None]
        whole *= 1 / whole.sum(axis=0)
        return TextScores(np.log((self.by_category @ whole).T + LEAST_SHARE, order="C"), whole, title, body, agreement)

    def of_candidates(self, shares: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """From jobs × offers, the log-probabilities of each offer's candidates."""
        return np.log((self.by_category @ shares)[candidates, np.arange(len(candidates))[:, None]] + LEAST_SHARE)

    @cached_property
    def _prior(self) -> np.ndarray:
        return softmax(self.model.biases.copy(), axis=0)

    @cached_property
    def _affine(self) -> np.ndarray:
        return np.column_stack([self.model.directions, self.model.biases])


def _with_ones(vectors: np.ndarray) -> np.ndarray:
    return np.hstack([vectors, np.ones((len(vectors), 1), vectors.dtype)])
