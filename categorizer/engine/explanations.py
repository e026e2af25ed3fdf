"""Why a category is suggested: the title and the words that the ROME or the lexicon has, the nearest validations."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import vstack

from categorizer.engine.index import CategoryIndex
from categorizer.engine.precedents import Precedents
from categorizer.engine.reading import Readings, shortened
from categorizer.engine.records import Explanation
from categorizer.engine.titles import TitleIndex
from offers.records import OfferText
from ontology.records import JobTitleRecord
from ranking.postings import presence
from ranking.stop_words import STOP_WORDS
from ranking.terms import term_spans
from ranking.vectors import unit_rows
from ranking.words import strip_markup

WORDS = 8
NEIGHBOURS = 3
LEAST_TITLE_MATCH = 0.3
MARKET_TITLE_LEAD = 0.1
LEAST_SIMILARITY = 0.08
# A word counts if it brings this share of what the weightiest one does.
LEAST_SHARE = 0.12
# About the ratio of the fields' λ.
FIELD_EMPHASIS = (1.0, 2.0, 0.3, 0.1)


def explain(
    catalogue: CategoryIndex, precedents: Precedents, text: OfferText, codes: Sequence[str]
) -> list[Explanation]:
    readings = Readings.of([text])
    words, glossary = catalogue.speller.mend(readings.title_words[0]), catalogue.glossary
    official, market = (_title_matches(titles, words) for titles in (catalogue.titles, glossary.titles))
    similarities = precedents.similarities(precedents.vectors(readings)).toarray()[0]
    counts = readings.counts(catalogue.fields.vocabulary, *([field] for field in range(len(FIELD_EMPHASIS))))
    weights = FIELD_EMPHASIS @ unit_rows(presence(vstack(counts, format="csr")))
    spellings = _spellings(text)

    def job_title(column: int) -> JobTitleRecord | None:
        """The ROME's, which has a code, unless one of the lexicon's is closer."""
        own, others = (
            official * (catalogue.titles.categories == column),
            market * (glossary.titles.categories == column),
        )
        if glossary.labels and others.max() > max(own.max() + MARKET_TITLE_LEAD, LEAST_TITLE_MATCH):
            return JobTitleRecord(glossary.labels[others.argmax()])
        closest = JobTitleRecord(catalogue.title_labels[own.argmax()], catalogue.title_codes[own.argmax()])
        return closest if own.max() > LEAST_TITLE_MATCH else None

    def explanation(code: str) -> Explanation:
        if (column := catalogue.columns.get(code)) is None:
            return Explanation(code, None, (), ())
        shares = weights * (catalogue.bm25_weights[[column]] + glossary.bm25_weights[[column]]).toarray()[0]
        terms = (catalogue.fields.vocabulary.terms[term] for term in _best(shares, WORDS, LEAST_SHARE * shares.max()))
        cases = _best(similarities * (precedents.categories == column), NEIGHBOURS, LEAST_SIMILARITY)
        return Explanation(
            code,
            job_title(column),
            tuple(spellings[term] for term in terms if term in spellings),
            tuple((int(precedents.keys[case]), min(float(similarities[case]), 1.0)) for case in cases),
        )

    return list(map(explanation, codes))


def _title_matches(titles: TitleIndex, words: Sequence[str]) -> np.ndarray:
    query = titles.query([words])
    return (titles.cosines(query) + titles.leading_cosines(query)).toarray()[0] / 2


def _best(values: np.ndarray, count: int, least: float) -> np.ndarray:
    above = np.flatnonzero(values > least)
    return above[np.argsort(-values[above], kind="stable")[:count]]


def _spellings(text: OfferText) -> dict[str, str]:
    """Each term as the offer first spells it."""
    plain = strip_markup(" ".join(shortened(text)))
    spellings: dict[str, str] = {}
    for start, end, term in term_spans(plain):
        if plain[start:end].lower() not in STOP_WORDS["english"]:
            spellings.setdefault(term, plain[start:end])
    return spellings
