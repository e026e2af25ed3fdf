import math
from collections import Counter

import numpy as np
import pytest

from categorizer.engine.index import CategoryIndex
from categorizer.engine.rankers import PaperRanker
from categorizer.engine.reading import Readings
from offers.records import OfferText
from ontology.records import CATEGORY_FIELDS
from ranking.terms import terms
from tests.factories import JOBS, small_edition

OFFERS = [
    *JOBS.values(),
    OfferText(),
    OfferText("", "Du pain, du pain et des gâteaux.", "CAP boulanger", "Une boucherie de quartier"),
]


def idf(documents):
    counts = Counter(term for document in documents for term in set(document))
    return {term: math.log((1 + len(documents)) / (1 + count)) + 1 for term, count in counts.items()}


def vector(document, weights):
    return {term: (1 + math.log(count)) * weights[term] for term, count in Counter(document).items() if term in weights}


def cosine(one, other):
    lengths = math.hypot(*one.values()) * math.hypot(*other.values())
    return sum(weight * other.get(term, 0) for term, weight in one.items()) / lengths if lengths else 0


def plain_scores(offer, categories, weights):
    fields = [[terms(" ".join(category.texts[name])) for category in categories] for name in CATEGORY_FIELDS]
    offer_idf = idf([[term for field in category for term in field] for category in zip(*fields, strict=True)])
    return [
        sum(
            weights[f][g] * cosine(vector(terms(offer[f]), offer_idf), vector(fields[g][o], idf(fields[g])))
            for f in range(4)
            for g in range(14)
        )
        for o in range(len(categories))
    ]


@pytest.fixture(scope="module")
def ranker():
    return PaperRanker(CategoryIndex.of(small_edition()), np.random.default_rng(0).normal(size=(4, 14)))


def test_the_fast_scorer_equals_the_formula_written_out_plainly(ranker):
    expected = [plain_scores(offer, small_edition().categories, ranker.field_weights) for offer in OFFERS]
    np.testing.assert_allclose(ranker.scores(Readings.of(OFFERS)), expected, atol=1e-5)


def test_lambda_is_learned_on_the_very_cosines_that_score(ranker):
    fields, candidates = ranker.catalogue.fields, np.tile([5, 0, 3], (len(OFFERS), 1))
    vectors = fields.offer_vectors(Readings.of(OFFERS))
    weighted = fields.cosines(vectors, candidates) @ ranker.field_weights.ravel()
    np.testing.assert_allclose(weighted, ranker.score_vectors(vectors)[:, [5, 0, 3]], atol=1e-5)
