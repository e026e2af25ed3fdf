import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from ranking.postings import Grouped, Postings, keep_largest
from ranking.ridge import ridge
from ranking.vectors import TfIdf, Vocabulary, bm25

documents = st.lists(st.lists(st.sampled_from("abcdef"), max_size=8), min_size=1, max_size=6)


def sparse(shape, density, seed=0):
    return random_array(shape, density=density, format="csr", dtype=np.float32, rng=seed)


@given(documents.filter(any), documents)
def test_tf_idf_equals_scikit_learns(known, new):
    expected = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(known).transform(new)
    np.testing.assert_allclose(TfIdf.fit(known).transform(new).toarray(), expected.toarray(), atol=1e-6)


def test_bm25_follows_the_okapi_formula():
    texts = [["pain", "pain", "four"], ["four"]]
    vocabulary = Vocabulary.of(texts)
    expected = math.log(1 + 1.5 / 1.5) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2))
    assert bm25(vocabulary.count(texts))[0, vocabulary.columns["pain"]] == pytest.approx(expected)


def test_postings_give_the_plain_product_for_common_and_rare_terms_alike():
    stored, queries = sparse((200, 60), 0.04), sparse((7, 60), 0.3, seed=1)
    np.testing.assert_allclose(Postings(stored).scores(queries), expected := (queries @ stored.T).toarray(), atol=1e-5)
    few = np.random.default_rng(0).integers(stored.shape[0], size=(queries.shape[0], 3))
    np.testing.assert_allclose(
        Postings(stored).scores_at(queries, few), np.take_along_axis(expected, few, 1), atol=1e-5
    )


def test_each_row_keeps_its_largest_values():
    matrix = csr_array([[0.1, 1.0, 0.5, 0.3], [0, 0, 0, 0], [0, 0.2, 0, 0]])
    assert keep_largest(matrix, 2).toarray().tolist() == [[0, 1.0, 0.5, 0], [0, 0, 0, 0], [0, 0.2, 0, 0]]


def test_similarities_are_summed_up_by_group():
    grouped = Grouped(csr_array(np.float32([[0.5, 1, 0.25], [0, 0, 0]])), np.array([2, 2, 0]), 3)
    assert grouped.best().tolist() == [[0.25, 0, 1], [0, 0, 0]]
    assert grouped.support().tolist() == [[0.25**4, 0, 1 + 0.5**4], [0, 0, 0]]


def test_ridge_converges_to_scikit_learns():
    vectors, targets = sparse((50, 12), 0.3), sparse((50, 70), 0.03, seed=1)
    expected = Ridge(alpha=2, fit_intercept=False).fit(vectors.toarray(), targets.toarray()).coef_
    np.testing.assert_allclose(ridge(vectors, targets, 2.0, steps=15, least=0).toarray(), expected, atol=1e-4)
