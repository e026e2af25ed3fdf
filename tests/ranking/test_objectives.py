"""Learning-to-rank objectives, and the linear ranker fitted under them."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression

from ranking.metrics import METRICS
from ranking.objectives import OBJECTIVES, fit_linear
from ranking.objectives.base import Judgements

TARGETS = {"ap": "AP", "ndcg": "NDCG", "ndcg@10": "NDCG@10", "p@10": "P@10"}
TRUE_WEIGHTS = np.array([2.0, -1.0, 0.0, 0.5])
every_objective = pytest.mark.parametrize("name", OBJECTIVES)


def ragged_lists(length=24):
    """Lists of 0 to `length` candidates, with 0 to 3 relevant."""
    random = np.random.default_rng(1)
    mask = np.arange(length) < np.array([length, length, length, length, 13, 1, 0])[:, None]
    relevant = np.arange(length) < np.array([0, 1, 2, 3, 2, 1, 0])[:, None]
    return random.normal(size=mask.shape) * 2, relevant, mask


def queries(count, seed=0):
    random = np.random.default_rng(seed)
    features = random.normal(size=(count, 14, 4)).astype(np.float32)
    utility = features @ TRUE_WEIGHTS + random.gumbel(size=(count, 14))
    return features, utility == utility.max(axis=1, keepdims=True)


@every_objective
def test_the_gradient_is_the_slope_of_the_loss(name):
    scores, relevant, mask = ragged_lists()
    objective = OBJECTIVES[name]
    slopes = approx_fprime(scores.ravel(), lambda flat: objective(flat.reshape(scores.shape), relevant, mask)[0].sum())
    gradient = objective(scores, relevant, mask)[1]
    assert np.abs(gradient).max() > 0.005
    assert gradient.ravel() == pytest.approx(slopes, abs=1e-5)


@every_objective
def test_padding_changes_nothing(name):
    scores, relevant, mask = ragged_lists()
    losses, gradient = OBJECTIVES[name](np.where(mask, scores, np.nan), relevant | ~mask, mask)
    short_losses, short_gradient = OBJECTIVES[name](scores[4:5, :13], relevant[4:5, :13])
    assert losses[4] == pytest.approx(short_losses[0])
    assert gradient[4, :13] == pytest.approx(short_gradient[0])
    assert not gradient[~mask].any()


@every_objective
def test_huge_scores_do_not_overflow(name):
    scores, relevant, mask = ragged_lists()
    assert all(np.isfinite(part).all() for part in OBJECTIVES[name](scores * 1e4, relevant, mask))


@pytest.mark.parametrize("target", TARGETS)
def test_lambdarank_weighs_a_pair_by_what_swapping_it_does_to_the_metric(target):
    scores, relevant, mask = ragged_lists()
    judged, metric = Judgements.of(relevant, mask), METRICS[TARGETS[target]]
    weights = OBJECTIVES[f"lambdarank-{target}"].pair_weights(scores, judged)
    for row, (query, hit) in enumerate(zip(*judged.hits, strict=True)):
        for miss in np.flatnonzero(mask[query] & ~relevant[query]):
            swapped = scores.copy()
            swapped[query, [hit, miss]] = scores[query, [miss, hit]]
            change = metric(swapped, relevant, mask) - metric(scores, relevant, mask)
            assert weights[row, miss] == pytest.approx(abs(change[query]))


@pytest.mark.parametrize("target", TARGETS)
def test_softrank_becomes_its_metric_as_the_scores_draw_apart(target):
    scores, relevant, mask = ragged_lists(length=16)
    losses, _ = OBJECTIVES[f"softrank-{target}"](scores * 1e5, relevant, mask)
    assert -losses == pytest.approx(METRICS[TARGETS[target]](scores, relevant, mask))


@every_objective
def test_every_objective_finds_the_direction_that_ranks_best(name):
    weights = fit_linear(*queries(400), objective=OBJECTIVES[name])
    assert weights @ TRUE_WEIGHTS / np.linalg.norm(weights) / np.linalg.norm(TRUE_WEIGHTS) > 0.95


def test_the_pointwise_fit_is_scikit_learns_logistic_regression():
    features, relevant = queries(300)
    expected = LogisticRegression(C=1e6, tol=1e-8).fit(features.reshape(-1, 4), relevant.ravel()).coef_[0]
    weights = fit_linear(features, relevant, objective=OBJECTIVES["pointwise"], l2=1e-6)
    assert weights == pytest.approx(expected, abs=0.01)


def test_a_features_unit_does_not_change_the_ranker():
    features, relevant = queries(100)
    units = np.array([1, 1000, 0.001, 1], dtype=np.float32)
    plain = fit_linear(features, relevant, objective=OBJECTIVES["listwise"], l2=10)
    scaled = fit_linear(features * units, relevant, objective=OBJECTIVES["listwise"], l2=10)
    assert scaled * units == pytest.approx(plain, abs=0.01)


def test_the_prior_holds_against_ten_queries_and_yields_to_thousands():
    prior = np.array([1.0, 1.0, 1.0, 1.0])
    few, many = (fit_linear(*queries(n), objective=OBJECTIVES["listwise"], l2=50, prior=prior) for n in (10, 5000))
    assert few == pytest.approx(prior, abs=0.5)
    assert many == pytest.approx(TRUE_WEIGHTS, abs=0.15)


def test_what_the_queries_say_nothing_about_stays_at_the_prior():
    features, relevant = queries(50)
    features[:, :, 2] = 7
    listwise, prior = OBJECTIVES["listwise"], np.full(4, 3.0)
    assert fit_linear(features, relevant, objective=listwise, prior=prior)[2] == pytest.approx(3)
    assert (fit_linear(features, relevant & False, objective=listwise, prior=prior) == prior).all()
    assert (fit_linear(features[:0], relevant[:0], objective=listwise, prior=prior) == prior).all()


def test_a_query_of_weight_two_counts_as_two_queries():
    features, relevant = queries(60)
    rows, options = np.r_[0:60, 0:20], {"objective": OBJECTIVES["listwise"], "l2": 1e-3}
    weighted = fit_linear(features, relevant, query_weights=np.bincount(rows).astype(float), **options)
    assert weighted == pytest.approx(fit_linear(features[rows], relevant[rows], **options), abs=0.01)


def test_a_warm_start_needs_a_single_step():
    features, relevant = queries(200)
    listwise = OBJECTIVES["listwise"]
    best = fit_linear(features, relevant, objective=listwise)
    assert fit_linear(features, relevant, objective=listwise, start=best, iterations=1) == pytest.approx(best, abs=0.01)
    assert fit_linear(features, relevant, objective=listwise, iterations=1) != pytest.approx(best, abs=0.01)
