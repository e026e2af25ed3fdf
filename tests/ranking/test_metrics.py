"""Retrieval metrics, against scikit-learn and worked examples."""

import numpy as np
import pytest
from sklearn import metrics as reference

from ranking import metrics


@pytest.fixture
def lists():
    random = np.random.default_rng(0)
    scores = random.normal(size=(30, 15))
    mask = np.arange(15) < random.integers(4, 16, size=(30, 1))
    relevant = random.random((30, 15)) < 0.2
    relevant[:, 0], relevant[:, 1] = True, False
    return scores, relevant, mask


def each(lists):
    return [(relevant[mask], scores[mask]) for scores, relevant, mask in zip(*lists, strict=True)]


def test_average_precision_agrees_with_scikit_learn(lists):
    expected = [reference.average_precision_score(*query) for query in each(lists)]
    assert metrics.average_precision(*lists) == pytest.approx(expected)


@pytest.mark.parametrize("k", [None, 1, 3, 10])
def test_ndcg_agrees_with_scikit_learn(lists, k):
    expected = [reference.ndcg_score([relevant], [scores], k=k) for relevant, scores in each(lists)]
    assert metrics.ndcg(*lists, k=k) == pytest.approx(expected)


@pytest.mark.parametrize("k", [1, 4])
def test_precision_and_recall_at_k_agree_with_scikit_learn(lists, k):
    chosen = [(relevant, scores >= np.sort(scores)[-k]) for relevant, scores in each(lists)]
    assert metrics.precision_at(*lists, k=k) == pytest.approx([reference.precision_score(*query) for query in chosen])
    assert metrics.recall_at(*lists, k=k) == pytest.approx([reference.recall_score(*query) for query in chosen])


def test_mrr_is_scikit_learns_label_ranking_precision_when_one_candidate_is_relevant(lists):
    scores = lists[0]
    relevant = np.eye(15, dtype=bool)[np.arange(30) % 15]
    expected = reference.label_ranking_average_precision_score(relevant, scores)
    assert metrics.reciprocal_rank(scores, relevant).mean() == pytest.approx(expected)


def test_reciprocal_rank_counts_only_the_first_relevant_candidate():
    assert metrics.reciprocal_rank(np.array([[3, 2, 1]]), np.array([[0, 1, 1]])) == [0.5]


def test_the_precision_recall_curve_agrees_with_scikit_learn(lists):
    for precision, recall, query in zip(*metrics.precision_recall_curve(*lists), each(lists), strict=True):
        expected_precision, expected_recall, _ = reference.precision_recall_curve(*query)
        assert precision[: len(query[0])] == pytest.approx(expected_precision[-2::-1])
        assert recall[: len(query[0])] == pytest.approx(expected_recall[-2::-1])


@pytest.mark.parametrize("name", metrics.METRICS)
def test_a_query_whose_only_relevant_candidate_is_padding_scores_zero(name):
    assert metrics.METRICS[name](np.array([[1.0, 9.0]]), np.array([[False, True]]), np.array([[True, False]])) == [0]
