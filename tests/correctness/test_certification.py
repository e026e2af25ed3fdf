"""Certifying a threshold, and noticing that audits contradict it."""

import numpy as np
import pytest
from mapie.risk_control.methods import compute_hoeffding_bentkus_p_value

from benchmarks.certification import World, audits_until_refuted, from_the_smallest_sample, read_off_the_curve, simulate
from correctness.certification import certify, p_value, refute, under_target
from correctness.forecast import project


def sample(size, seed=0):
    random = np.random.default_rng(seed)
    correctness = random.beta(2, 0.6, size)
    return correctness, random.random(size) < correctness


@pytest.mark.parametrize("target", [0.5, 0.9, 0.99])
@pytest.mark.parametrize("assigned", [32, 256, 2048])  # powers of two, so that MAPIE's ceil(rate × n) is exact
def test_p_values_agree_with_mapie(target, assigned):
    errors = np.arange(assigned // 2)
    expected = compute_hoeffding_bentkus_p_value(errors / assigned, assigned, 1 - target, binary=True)[:, 0]
    assert p_value(errors, assigned, target) == pytest.approx(expected, rel=1e-6)


def test_the_miss_rate_is_within_the_stated_risk_and_most_coverage_is_kept():
    outcome = simulate(World.of(), size=1000, target=0.9, runs=500)
    assert outcome.missed <= 0.1
    assert outcome.certified > 0.98
    assert outcome.kept > 0.85


def test_the_simulation_tells_certification_from_the_naive_rules():
    world = World.of()
    assert simulate(world, 1000, 0.9, 100, read_off_the_curve).missed > 0.35
    assert simulate(world, 1000, 0.9, 100, from_the_smallest_sample).certified < 0.7


@pytest.mark.parametrize("world", [{"bias": 1.5}, {"bias": -1.5}, {"decimals": 1}])
def test_a_badly_calibrated_or_coarse_correctness_still_certifies(world):
    outcome = simulate(World.of(**world), size=1000, target=0.9, runs=200)
    assert outcome.missed <= 0.14  # the stated risk, plus two standard errors of so few runs
    assert outcome.kept > 0.7


@pytest.mark.parametrize("target", [0.5, 0.7, 0.9, 0.95, 0.99])
def test_a_certificate_describes_what_its_threshold_assigns(target):
    correctness, right = sample(8000)
    certificate = certify(correctness, right, target=target)
    assigned = right[correctness > certificate.threshold]
    assert (certificate.coverage, certificate.precision) == pytest.approx((len(assigned) / 8000, assigned.mean()))
    assert p_value((~assigned).sum(), len(assigned), target) <= 0.1
    assert certificate.strictest >= certificate.threshold


def test_more_confidence_costs_coverage():
    assert certify(*sample(2000), confidence=0.999).coverage < certify(*sample(2000), confidence=0.8).coverage


def test_the_start_does_not_depend_on_the_labels():
    correctness, right = sample(2000)
    assert certify(correctness, right).strictest == certify(correctness, right | True).strictest


def test_twenty_two_right_answers_are_the_least_that_certifies_ninety_percent():
    assert not certify([0.99] * 21, [True] * 21).certified
    assert certify([0.99] * 22, [True] * 22).threshold < 0.99


def test_reposts_count_once():
    certificate = certify([0.99] * 100, [True] * 100, groups=np.arange(100) % 10)
    assert (certificate.evidence, certificate.certified) == (10, False)


def test_an_answer_that_recognised_nothing_is_never_assigned():
    assert certify([0.9] * 200 + [0], [True] * 200 + [False]).threshold == 0


@pytest.mark.parametrize("target", [0.8, 0.9, 0.95])
def test_the_validations_asked_for_are_usually_enough(target):
    first_tries = [certify(*sample(10, seed), target=target) for seed in range(30)]
    sizes = [10 + first.validations_needed for first in first_tries if not first.certified]
    assert np.mean([certify(*sample(size, seed), target=target).certified for seed, size in enumerate(sizes)]) > 0.6


def test_no_evidence_asks_for_more_as_the_target_rises():
    needs = [certify([], [], target=target).validations_needed for target in (0.5, 0.9, 0.99)]
    assert 0 < needs[0] < needs[1] < needs[2]


def test_a_target_beyond_the_model_is_said_to_be_out_of_reach():
    correctness, _ = sample(3000)
    certificate = certify(correctness, np.arange(3000) % 4 > 0)
    assert (certificate.threshold, certificate.validations_needed) == (None, None)


@pytest.mark.parametrize("options", [{"target": 90}, {"target": 1}, {"confidence": 0}])
def test_a_target_or_confidence_that_is_no_probability_is_refused(options):
    with pytest.raises(ValueError, match="between 0 and 1"):
        certify([0.9], [True], **options)


@pytest.mark.parametrize(
    ("right", "total", "alarm"), [(0, 0, False), (8, 10, False), (87, 100, False), (83, 100, True)]
)
def test_audits_raise_the_alarm_only_when_significantly_under_target(right, total, alarm):
    assert under_target(right, total, 0.9) is alarm


def test_a_recent_fall_is_found_behind_a_long_good_record():
    record = [True] * 19 + [False]
    assert refute(record * 30, 0.9) is None
    assert refute([*record * 30, *[True] * 40, *[False, True, True] * 12], 0.9) == 640
    assert refute([False, False, True], 0.9) is None


def test_the_alarm_is_quick_after_a_fall_and_seldom_false():
    assert np.median(audits_until_refuted(0.92, 0.78, 0.9, 100)) < 80
    assert np.isfinite(audits_until_refuted(0.92, 0.92, 0.9, 100)).mean() <= 0.05


def test_a_projection_comes_close_to_what_the_answers_then_earn():
    world = World.of(noise=0.01)
    population = world.correctness[::100]
    found = project([], [], population, target=0.9, confidence=0.9, threshold=0.99, fallback=0.99)
    best = (world.truth.cumsum() / np.arange(1, len(world.truth) + 1) >= 0.9).mean()
    assert found.coverage == (population > 0.99).mean()
    later = simulate(world, 300, 0.9, 200)
    assert found.coverage_later == pytest.approx(best * later.kept, abs=0.1)
    assert simulate(world, found.to_certificate, 0.9, 200).certified == pytest.approx(0.5, abs=0.25)


def test_rounding_does_not_set_offers_with_one_text_on_both_sides_of_the_threshold():
    noise = np.random.default_rng(0).normal(0, 1e-8, 100)
    found = certify(np.repeat([0.98, 0.6], [60, 40]) + noise, [True] * 60 + [False] * 40)
    assert found.coverage == 0.6
    assert 0.6 + 1e-7 < found.threshold < 0.61
