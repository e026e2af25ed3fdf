"""Why a category is suggested: the job title that matched, the words that counted, the nearest validated offers."""

from collections.abc import Sequence

import numpy as np

from categorizer.engine.catalogue import Catalogue
from categorizer.engine.precedents import Precedents
from categorizer.engine.reading import Readings, shortened
from categorizer.engine.records import Explanation
from offers.records import OfferText
from ontology.records import JobTitleRecord
from ranking.terms import term_spans
from ranking.words import strip_markup

WORDS = 8
NEIGHBOURS = 3
LEAST_TITLE_MATCH = 0.3
LEAST_SIMILARITY = 0.08
# A word counts if it brings this share of what the weightiest one does.
LEAST_SHARE = 0.12
# About the ratio of the fields' λ.
FIELD_EMPHASIS = (1.0, 2.0, 0.3, 0.1)


def explain(catalogue: Catalogue, precedents: Precedents, text: OfferText, codes: Sequence[str]) -> list[Explanation]:
    readings = Readings.of([text])
    query = catalogue.titles.query(readings.title_words)
    title_matches = (catalogue.titles.cosines(query) + catalogue.titles.leading_cosines(query)).toarray()[0] / 2
    similarities = precedents.similarities(precedents.vectors(readings)).toarray()[0]
    vectors = catalogue.fields.offer_vectors(readings)
    weights = sum(emphasis * field.toarray()[0] for emphasis, field in zip(FIELD_EMPHASIS, vectors, strict=True))
    spellings = _spellings(text)

    def explanation(code: str) -> Explanation:
        if (column := catalogue.columns.get(code)) is None:
            return Explanation(code, None, (), ())
        titles = _best(title_matches * (catalogue.titles.categories == column), 1, LEAST_TITLE_MATCH)
        job_titles = (JobTitleRecord(catalogue.title_labels[row], catalogue.title_codes[row]) for row in titles)
        shares = weights * catalogue.bm25_weights[[column]].toarray()[0]
        terms = (catalogue.fields.vocabulary.terms[term] for term in _best(shares, WORDS, LEAST_SHARE * shares.max()))
        cases = _best(similarities * (precedents.categories == column), NEIGHBOURS, LEAST_SIMILARITY)
        return Explanation(
            code,
            next(job_titles, None),
            tuple(spellings[term] for term in terms if term in spellings),
            tuple((int(precedents.keys[case]), min(float(similarities[case]), 1.0)) for case in cases),
        )

    return list(map(explanation, codes))


def _best(values: np.ndarray, count: int, least: float) -> np.ndarray:
    above = np.flatnonzero(values > least)
    return above[np.argsort(-values[above], kind="stable")[:count]]


def _spellings(text: OfferText) -> dict[str, str]:
    """Each term as the offer first spells it."""
    plain = strip_markup(" ".join(shortened(text)))
    spellings: dict[str, str] = {}
    for start, end, term in term_spans(plain):
        spellings.setdefault(term, plain[start:end])
    return spellings
