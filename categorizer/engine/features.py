"""Gathers every feature of the full ranker, for each offer and category."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from categorizer.engine.catalogue import Catalogue, Features
from categorizer.engine.precedents import Precedents
from categorizer.engine.reading import Reading
from offers.records import OFFER_FIELDS
from ranking.postings import Postings

# The first guess is a fixed blend of the ontology's features, so what Γ says of its mistakes holds across versions.
GUESS_WEIGHTS = {
    "job_title": 5.0,
    "job_title_leading": 3.0,
    "job_title_quoted": 1.5,
    "job_title_in_opening": 1.0,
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
    return np.sum([weight * features[name] for name, weight in GUESS_WEIGHTS.items()], axis=0)


def first_guess(features: Features) -> csr_array:
    """Offers × categories: the likely answers before any validation."""
    shares = softmax(guess_scores(features), axis=1)
    return csr_array(np.where(shares > LEAST_GUESS, shares, 0))


def describe(
    readings: Sequence[Reading],
    vectors: list[csr_array],
    catalogue: Catalogue,
    folded: list[Postings],
    precedents: Precedents,
) -> Described:
    features = catalogue.features(readings, vectors)
    guesses = first_guess(features)
    for name, postings, field in zip(OFFER_FIELDS, folded, vectors, strict=True):
        features[f"cosines_{name}"] = postings.scores(field)
    domains = catalogue.domains
    by_domain = guesses @ np.eye(domains.max() + 1, dtype=np.float32)[domains]
    features["domain"] = np.log(by_domain + 0.003)[:, domains]
    features |= precedents.features(readings, guesses)
    sizes = [
        (len(reading.title_words), len(reading.fields[1]) + len(reading.fields[2]), len(precedents.keys))
        for reading in readings
    ]
    lengths = np.log1p(np.minimum(np.reshape(sizes, (-1, 3)), LARGEST_SEEN)) / TYPICAL_LOG_SIZES - 1
    return Described(features, np.hstack([2 * missing_fields(readings), 2 * lengths], dtype=np.float32))


def missing_fields(readings: Sequence[Reading]) -> np.ndarray:
    """Offers × 2: whether it has no title, and whether it has no description."""
    return np.reshape([(not reading.fields[0], not reading.fields[1]) for reading in readings], (-1, 2))


def gather(features: Features, candidates: np.ndarray) -> np.ndarray:
    """Offers × candidates × features."""
    rows = np.arange(len(candidates))[:, None]
    return np.dstack(
        [values[rows, candidates] if values.ndim == 2 else values[candidates] for values in features.values()]
    )


def best_columns(scores: np.ndarray, count: int) -> np.ndarray:
    """Each row's highest scores, in no particular order."""
    count = min(count, scores.shape[1])
    return np.argpartition(-scores, count - 1, axis=1)[:, :count]
