"""Gathers every feature of the full ranker, for each offer and category."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from categorizer.engine.catalogue import Catalogue, Features
from categorizer.engine.precedents import Precedents
from categorizer.engine.reading import Readings
from offers.records import OFFER_FIELDS
from ranking.postings import Postings
from ranking.vectors import count_cells, with_values

# The first guess is a fixed blend of the ontology's features, so what Γ says of its mistakes holds across versions.
GUESS_WEIGHTS = {
    "job_title": 5.0,
    "job_title_leading": 3.0,
    "job_title_quoted": 1.5,
    "bm25_title": 2.0,
    "bm25_description": 4.0,
}
LEAST_GUESS = 0.005
# The default weights have seen no larger Γ.
LARGEST_SEEN = 5000
TYPICAL_LOG_SIZES = np.log1p([3, 100, 100])  # words in a title, terms in a description, cases in Γ


class Described(NamedTuple):
    features: Features
    context: np.ndarray  # offers × what is known of the offer and of Γ, whatever the category


def guess_scores(features: Features) -> np.ndarray:
    return blend(features, GUESS_WEIGHTS.items())


def blend(features: Features, weights: Iterable[tuple[str, float]]) -> np.ndarray:
    total = np.zeros_like(features["job_title"])
    for name, weight in weights:
        total += np.float32(weight) * features[name]
    return total


def first_guess(features: Features) -> csr_array:
    """Offers × categories: the likely answers before any validation."""
    shares = softmax(guess_scores(features), axis=1)
    cells = np.flatnonzero(shares > LEAST_GUESS)
    return with_values(count_cells(*np.divmod(cells, shares.shape[1]), shares.shape), shares.ravel()[cells])


def describe(
    readings: Readings,
    vectors: list[csr_array],
    catalogue: Catalogue,
    folded: list[Postings],
    precedents: Precedents,
) -> Described:
    features = catalogue.features(readings, vectors)
    guesses = first_guess(features)
    for name, postings, field in zip(OFFER_FIELDS, folded, vectors, strict=True):
        features[f"cosines_{name}"] = postings.scores(field)
    features |= precedents.features(readings, guesses)
    body_lengths, base_size = readings.lengths[:, 1:3].sum(axis=1), np.full(len(readings), len(precedents.keys))
    sizes = np.column_stack([list(map(len, readings.title_words)), body_lengths, base_size])
    lengths = np.log1p(np.minimum(sizes, LARGEST_SEEN)) / TYPICAL_LOG_SIZES - 1
    return Described(features, np.hstack([2 * missing_fields(readings), 2 * lengths], dtype=np.float32))


def missing_fields(readings: Readings) -> np.ndarray:
    """Offers × 2: whether it has no title, and whether it has no description."""
    return readings.lengths[:, :2] == 0


def gather(features: Features, candidates: np.ndarray) -> np.ndarray:
    """Offers × candidates × features."""
    gathered = np.empty((len(features), *candidates.shape), np.float32)
    cells = candidates + next(iter(features.values())).shape[-1] * np.arange(len(candidates))[:, None]
    for values, kept in zip(features.values(), gathered, strict=True):
        kept[:] = values.ravel().take(cells if values.ndim == 2 else candidates)
    return np.ascontiguousarray(gathered.transpose(1, 2, 0))


def best_columns(scores: np.ndarray, count: int) -> np.ndarray:
    """Each row's highest scores, in no particular order."""
    count = min(count, scores.shape[1])
    return np.argpartition(-scores, count - 1, axis=1)[:, :count]
