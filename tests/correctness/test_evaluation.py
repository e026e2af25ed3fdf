"""The two-level cross-validation, on a ranker that would cheat if it were allowed to."""

import numpy as np
import pytest

from correctness.estimators import METHODS, classifiers
from correctness.evaluation import K_VALUES, SELECTED, Spread, estimator_performances, roc_auc_by_k, two_level_folds
from correctness.rankings import Rankings

CLASSES = 3


@pytest.fixture(autouse=True)
def small_forests(monkeypatch):
    monkeypatch.setattr(classifiers, "TREES", 10)


def memorising_system(shuffled):
    """Scores a class by its nearest training point, so a query it was fitted on is right, with a telling score."""
    random = np.random.default_rng(0)
    labels = np.arange(900) % CLASSES
    points = np.eye(CLASSES)[labels] + random.normal(size=(900, CLASSES)) / 2
    labels = random.permutation(labels) if shuffled else labels
    # Every query comes twice, as a repost would.
    groups = np.tile(np.arange(900), 2)
    points, labels = points[groups], labels[groups]

    def rank(training, held_out):
        distances = np.linalg.norm(points[held_out, None] - points[training], axis=2)
        scores = np.column_stack([-distances[:, labels[training] == c].min(axis=1) for c in range(CLASSES)])
        return Rankings.of(scores, labels[held_out, None] == np.arange(CLASSES), same_domain=scores > -0.3)

    return list(two_level_folds(rank, groups))


def test_no_score_comes_from_a_ranker_that_saw_the_query_or_the_held_out_fold():
    groups = np.arange(40) // 2

    def rank(training, held_out):
        seen = np.isin(np.arange(20), groups[training])
        return Rankings.of(groups[held_out, None], evidence=np.tile(seen, (len(held_out), 1)))

    folds = list(two_level_folds(rank, groups))
    assert [(len(fold.training), len(fold.held_out)) for fold in folds] == [(32, 8)] * 5
    for training, held_out, _ in folds:
        own, hidden = training.scores[:, 0].astype(int), held_out.scores[:, 0].astype(int)
        assert not training.evidence[np.arange(32), own].any()
        assert not training.evidence[:, hidden].any()
        assert not held_out.evidence[:, hidden].any()
        assert held_out.evidence[:, own].all()


def test_with_shuffled_labels_nothing_looks_better_than_chance():
    folds = memorising_system(shuffled=True)
    accuracy = np.mean([fold.held_out.right.mean() for fold in folds])
    guessing = -(accuracy * np.log(accuracy) + (1 - accuracy) * np.log(1 - accuracy))
    assert accuracy == pytest.approx(1 / CLASSES, abs=0.05)
    for name, performance in estimator_performances(folds):
        assert performance.measures["roc_auc"].mean < 0.56, name
        assert performance.measures["log_loss"].mean > guessing - 0.01, name
        assert performance.curve.coverage_at(0.9) < 0.02, name


def test_with_true_labels_the_top_k_scores_tell_more_than_the_first_alone():
    folds = memorising_system(shuffled=False)
    areas = {name: performance.measures["roc_auc"].mean for name, performance in estimator_performances(folds)}
    assert list(areas) == [*METHODS, SELECTED]
    assert areas["constant"] == 0.5
    assert min(areas["top-k-sigmoid"], areas[SELECTED]) > 0.75
    by_k = {k: spread.mean for name, k, spread in roc_auc_by_k(folds) if name == "sigmoid"}
    assert tuple(by_k) == K_VALUES
    assert by_k[1] + 0.1 < by_k[4] == areas["top-k-sigmoid"]


def test_a_spread_leaves_out_the_folds_where_a_measure_is_undefined():
    assert str(Spread.of([0.6, np.nan, 0.8])) == "0.700 ± 0.100"
    assert str(Spread.of([np.nan])) == "n/a"
