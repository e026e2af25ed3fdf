"""The correctness estimators, their storage, and the choice among them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from correctness.estimators import METHODS, fit_estimator, load_estimator
from correctness.metrics import log_loss, roc_auc
from correctness.rankings import Rankings
from correctness.selection import out_of_fold, select_estimator

PORTABLE = [name for name, method in METHODS.items() if method.portable]
score_lists = st.lists(st.lists(st.floats(-1e3, 1e3), max_size=6), max_size=8)


def with_outcomes(rankings, right):
    relevant = np.zeros_like(rankings.relevant)
    relevant[:, 0] = right
    return replace(rankings, relevant=relevant)


def test_lists_are_sorted_with_their_flags_and_short_ones_are_padded():
    rankings = Rankings.of([[1, 3, 2], [5], [], [-np.inf, 0]], [[0, 1, 0], [0], [], [1, 0]])
    assert rankings.right.tolist() == [True, False, False, False]
    assert rankings.top(4, floor=0.5).tolist() == [[3, 2, 1, 0.5], [5, 0.5, 0.5, 0.5], [0.5] * 4, [0] * 4]


def test_batches_of_different_widths_join():
    joined = Rankings.concatenate([Rankings.of([[1]], [[1]]), Rankings.of([[1, 2, 3]], [[1, 0, 0]])])
    assert joined.relevant.tolist() == [[True, False, False], [False, False, True]]


def test_maximum_and_distance_follow_the_papers_formulas():
    rankings = Rankings.of([[7, 4, 2, 1]])  # 6, 3, 1 and 0 above the lowest score
    assert fit_estimator("maximum", rankings).predict(rankings) == pytest.approx([0.6])
    assert fit_estimator("distance", rankings).predict(rankings) == pytest.approx([0.3])
    assert fit_estimator("constant", rankings).predict(rankings) == [0.5]


@pytest.mark.parametrize(
    ("name", "reference", "tolerance"),
    [
        ("top-k-sigmoid", LogisticRegression(C=1e6), 0.02),
        ("top-k-neighbours", KNeighborsClassifier(20, weights="distance"), 1e-9),
    ],
)
def test_the_classifiers_agree_with_scikit_learn(simulated, name, reference, tolerance):
    train, test = simulated(4000), simulated(50, seed=1)
    expected = reference.fit(train.scores[:, :4], train.right).predict_proba(test.scores[:, :4])[:, 1]
    assert fit_estimator(name, train).predict(test) == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("name", [name for name in METHODS if name != "constant"])
def test_every_estimator_beats_chance_and_copes_with_short_lists(simulated, name):
    estimator, test = fit_estimator(name, simulated(200)), simulated(1500, seed=1)
    assert roc_auc(estimator.predict(test), test.right) > 0.53
    nothing, *others = estimator.predict(Rankings.of([[], [2.0], [2.0, 1.0]], evidence=np.zeros((3, 2))))
    assert nothing == 0
    assert all(0 <= estimate <= 1 for estimate in others)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(train=score_lists, test=score_lists, first_is_right=st.booleans())
def test_any_lists_give_probabilities_that_survive_json(train, test, first_is_right):
    known = Rankings.of(train, [[first_is_right and score == max(row) for score in row] for row in train])
    for name in PORTABLE:
        estimator = fit_estimator(name, known)
        estimates = estimator.predict(Rankings.of(test))
        assert ((estimates >= 0) & (estimates <= 1)).all()
        loaded = load_estimator(json.loads(json.dumps(estimator.to_json(), allow_nan=False)))
        assert loaded.predict(Rankings.of(test)) == pytest.approx(estimates)


def test_a_forest_is_not_stored_and_an_unknown_format_is_not_loaded(simulated):
    with pytest.raises(ValueError, match="pickle"):
        fit_estimator("top-k-forest", simulated(0)).to_json()
    with pytest.raises(ValueError, match="another version"):
        load_estimator(fit_estimator("maximum", simulated(5)).to_json() | {"format": 99})


@pytest.mark.parametrize(
    ("name", "clue"),
    [("domain-sigmoid", lambda r: r.same_domain[:, 1]), ("evidence-sigmoid", lambda r: r.evidence[:, 0] > 0)],
)
def test_the_richer_sigmoids_see_what_the_scores_do_not_show(simulated, name, clue):
    rankings = simulated(400)
    rankings = with_outcomes(rankings, clue(rankings))
    assert roc_auc(out_of_fold(name, rankings), rankings.right) > 0.95
    assert roc_auc(out_of_fold("top-k-sigmoid", rankings), rankings.right) < 0.6


def test_selection_keeps_the_lowest_log_loss_among_those_that_load_without_pickle(simulated):
    rankings = simulated(600)
    selection = select_estimator(rankings)
    assert list(selection.log_losses) == PORTABLE
    assert selection.log_losses[selection.estimator.name] == min(selection.log_losses.values())
    assert selection.correctness == pytest.approx(out_of_fold(selection.estimator.name, rankings))


@pytest.mark.parametrize("count", [0, 1, 10])
@pytest.mark.parametrize("labels", ["true", "all right", "all wrong"])
def test_a_handful_of_validations_do_not_spoil_the_prior(simulated, count, labels):
    prior, test, few = fit_estimator("evidence-sigmoid", simulated(2000)), simulated(2000, 1), simulated(count, 2)
    few = few if labels == "true" else with_outcomes(few, labels == "all right")
    estimates = select_estimator(few, prior=prior).estimator.predict(test)
    tolerance = 0.1 if labels == "all wrong" else 0.02
    assert log_loss(estimates, test.right) < log_loss(prior.predict(test), test.right) + tolerance


def test_labels_that_all_agree_never_give_certainty(simulated):
    few = with_outcomes(simulated(10), True)
    assert select_estimator(few).estimator.predict(few).max() < 0.9


def test_copies_in_one_group_cannot_vouch_for_each_other(simulated):
    originals = with_outcomes(simulated(300), np.random.default_rng(3).random(300) < 0.5)
    groups = np.tile(np.arange(300), 2)
    doubled = originals[groups]
    assert roc_auc(out_of_fold("top-k-neighbours", doubled), doubled.right) > 0.9
    assert roc_auc(out_of_fold("top-k-neighbours", doubled, groups), doubled.right) < 0.6


def test_evidence_that_hardly_varied_does_not_swamp_the_rest_when_it_moves(simulated):
    train, test = simulated(300), simulated(300, seed=1)
    estimator = fit_estimator("evidence-sigmoid", replace(train, evidence=6 + train.evidence / 100))
    steady, moved = (estimator.predict(replace(test, evidence=np.full((300, 2), size))) for size in (6, 6.2))
    assert moved == pytest.approx(steady, abs=0.1)
