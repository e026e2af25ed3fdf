"""Folds, the measures of Ĉ, and the precision/coverage curve."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve

from correctness import metrics
from correctness.coverage import CoverageCurve, precision_bounds
from correctness.folds import first_of_each, grouped_folds

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@seeded
@given(st.lists(st.sampled_from("abcdefgh"), min_size=2, max_size=40).filter(lambda groups: len(set(groups)) > 1))
def test_folds_hold_each_row_out_once_and_never_split_a_group(groups):
    folds = grouped_folds(groups)
    assert len(folds) == min(5, len(set(groups)))
    assert sorted(row for _, held_out in folds for row in held_out) == list(range(len(groups)))
    for training, held_out in folds:
        assert len(training) + len(held_out) == len(groups)
        assert not {groups[row] for row in training} & {groups[row] for row in held_out}


def test_a_single_group_gives_no_fold():
    assert grouped_folds([7, 7]) == grouped_folds([]) == []


def test_each_group_is_stood_for_by_its_first_member():
    assert first_of_each(["b", "a", "b", "c", "a"]).tolist() == [0, 1, 3]


def test_the_measures_count_ties_as_half_and_stay_finite():
    assert metrics.roc_auc([0.9, 0.5, 0.5], [1, 1, 0]) == 0.75
    assert metrics.log_loss([0.5, 0.25], [1, 1]) == pytest.approx(1.5 * math.log(2))
    assert metrics.log_loss([1.0], [0]) < 40
    assert metrics.mean_squared_error([0.5, 1], [1, 0]) == 0.625


def test_reliability_bins_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    estimates = random.integers(0, 50, 500) / 50 + 0.01
    right = random.random(500) < estimates**2
    accuracies, means = calibration_curve(right, estimates, n_bins=10)
    bins = metrics.reliability_bins(estimates, right)
    assert [b.accuracy for b in bins] == pytest.approx(accuracies)
    assert [b.mean_correctness for b in bins] == pytest.approx(means)


def test_calibration_error_weighs_each_bin_by_its_size():
    assert metrics.calibration_error([1, 1, 1, 0.2], [1, 1, 0, 0]) == pytest.approx(0.75 / 3 + 0.25 * 0.2)


def test_what_cannot_be_measured_is_nan():
    assert math.isnan(metrics.roc_auc([0.2, 0.9], [True, True]))
    assert math.isnan(metrics.roc_auc([0.2, 0.9], [False, False]))
    assert math.isnan(metrics.log_loss([], []))
    assert math.isnan(metrics.calibration_error([], []))


@pytest.mark.parametrize("estimates", [[0.5], [0.5, 1.2], [0.5, math.nan]])
def test_estimates_that_are_not_one_probability_an_answer_are_refused(estimates):
    with pytest.raises(ValueError, match="correctness"):
        metrics.log_loss(estimates, [True, False])


@seeded
@given(st.lists(st.tuples(st.sampled_from([0, 0.25, 0.5, 0.9, 1]), st.booleans()), max_size=30))
def test_each_point_of_the_curve_is_what_its_threshold_assigns(answers):
    curve = CoverageCurve.of([estimate for estimate, _ in answers], [right for _, right in answers])
    assert len(curve) == len({estimate for estimate, _ in answers} - {0})
    for threshold, coverage, precision in zip(curve.thresholds, curve.coverage, curve.precision, strict=True):
        assigned = [right for estimate, right in answers if estimate > threshold]
        assert (coverage, precision) == pytest.approx((len(assigned) / len(answers), np.mean(assigned)))


def test_coverage_at_a_precision_looks_past_an_early_mistake():
    curve = CoverageCurve.of([0.9, 0.8, 0.7, 0.6, 0.5], [False, True, True, True, False])
    assert (curve.coverage_at(0.75), curve.coverage_at(0.8)) == (0.8, 0)
    assert curve.thinned(2).assigned.tolist() == [1, 5]


@pytest.mark.parametrize("right", [0, 1, 17, 20])
def test_the_band_is_scipys_exact_interval(right):
    assert precision_bounds(right, 20, 0.9) == pytest.approx(tuple(binomtest(right, 20).proportion_ci(0.8)))
