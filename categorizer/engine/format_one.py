"""The features of a model stored in format 1, which has no text model. They cover every category."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from categorizer.engine.features import LEAST_GUESS, Described, context, relative
from categorizer.engine.index import CategoryIndex, Features
from categorizer.engine.precedents import Precedents
from categorizer.engine.reading import Readings
from offers.records import OFFER_FIELDS
from ranking.postings import Grouped, Postings, presence
from ranking.vectors import count_cells, with_values

GUESS_WEIGHTS = {
    "job_title": 5.0,
    "job_title_leading": 3.0,
    "job_title_quoted": 1.5,
    "bm25_title": 2.0,
    "bm25_description": 4.0,
}


def describe(
    readings: Readings,
    vectors: list[csr_array],
    catalogue: CategoryIndex,
    folded: list[Postings],
    precedents: Precedents,
) -> Described:
    features = ontology_features(catalogue, readings, vectors)
    for name, postings, field in zip(OFFER_FIELDS, folded, vectors, strict=True):
        features[f"cosines_{name}"] = postings.scores(field)
    features |= validation_features(precedents, readings, first_guess(features))
    return Described(features, context(readings, precedents))


def ontology_features(catalogue: CategoryIndex, readings: Readings, vectors: list[csr_array]) -> Features:
    titles, query = catalogue.titles, catalogue.titles.query(readings.title_words)
    by_title = titles.cosines(query)
    cosines, (quoted, quoted_pair) = titles.by_category(by_title), catalogue.quoted(readings.titles, by_title)
    return {
        "job_title": cosines.best(),
        "job_title_support": np.log1p(cosines.support()),
        "job_title_leading": titles.by_category(titles.leading_cosines(query)).best(),
        "job_title_quoted": quoted,
        "job_title_pair_quoted": quoted_pair,
        "job_title_count": catalogue.title_counts,
        "bm25_title": relative(catalogue.bm25_postings.scores(presence(vectors[0]))),
        "bm25_description": relative(catalogue.bm25_postings.scores(presence(vectors[1]))),
        "glossary_title": catalogue.glossary.title_matches(readings.title_words),
        "glossary_description": relative(catalogue.glossary.bm25_scores(vectors[1])),
    }


def validation_features(precedents: Precedents, readings: Readings, guesses: csr_array) -> Features:
    titles, similarities = precedents.titles, precedents.similarities(precedents.vectors(readings))
    cosines = titles.by_category(titles.cosines(titles.query(readings.title_words)))
    neighbours = Grouped(similarities, precedents.categories, guesses.shape[1])
    return {
        "validated_title": cosines.best(),
        "validated_title_support": np.log1p(cosines.support()),
        "neighbour": neighbours.best(),
        "neighbour_support": np.log1p(20 * neighbours.support()),
        "correction": precedents.corrections_for(readings),
        "prior": precedents.prior,
        "underrated": precedents.underrated,
        "confusion": np.log(precedents.confused_with(guesses) + 0.003),
    }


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


def gather(features: Features, candidates: np.ndarray) -> np.ndarray:
    """Offers × candidates × features."""
    cells = candidates + next(iter(features.values())).shape[-1] * np.arange(len(candidates))[:, None]
    gathered = [values.ravel().take(cells if values.ndim == 2 else candidates) for values in features.values()]
    return np.stack(gathered, axis=2, dtype=np.float32)
