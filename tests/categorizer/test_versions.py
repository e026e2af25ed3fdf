import pytest
from django.core.management import CommandError, call_command

from categorizer import training
from categorizer.assessments import outcomes
from categorizer.models import ModelVersion
from categorizer.threshold import activate_version, change_policy
from categorizer.training import train_version
from categorizer.versions import active_version
from correctness.policy import policy_of
from romulus.background.upkeep import request_upkeep
from tests.factories import JOBS, VAGUE, finish_runs, make_offer, record_decision

pytestmark = pytest.mark.usefixtures("edition")


@pytest.fixture
def validate(person):
    def validate_jobs(rounds=1, **fields):
        for code, text in list(JOBS.items()) * rounds:
            record_decision(make_offer(text, score=False, **fields).pk, [code], user=person("annotator"))

    return validate_jobs


def upkeep():
    request_upkeep()
    finish_runs()


def test_a_version_that_is_no_worse_is_activated_and_the_queue_scored_again(validate):
    change_policy(mode="off")
    waiting = make_offer(VAGUE)
    validate(2)
    version = train_version()
    finish_runs()
    waiting.refresh_from_db()
    assert (version.outcome, version.validations, version.comparison["offers"]) == ("no_worse", 16, 16)
    assert waiting.model_version == active_version().pk == version.pk


def test_a_worse_version_is_kept_but_not_activated_unless_named(validate, monkeypatch):
    default = active_version()
    validate()
    outcome_of = training.outcome_of
    monkeypatch.setattr(training, "outcome_of", lambda *pair: outcome_of(*pair)._replace(suggested=[]))
    assert train_version().outcome == "worse"
    assert active_version() == default
    assert train_version(ranker="paper") == active_version()


def test_nothing_is_trained_when_nothing_changed(validate):
    validate()
    train_version()
    assert train_version() is None


def test_rolling_back_restores_the_version_and_is_logged(validate, person):
    default = active_version()
    validate()
    train_version(ranker="paper")
    activate_version(default, person("admin"))
    change = policy_of("offers").changes.first()
    assert make_offer().model_version == default.pk
    assert (change.user, change.after["model_version"]) == (person("admin"), default.pk)


def test_an_offer_that_a_version_was_trained_on_keeps_its_out_of_fold_answer(person):
    offers = [make_offer(text, score=False) for text in JOBS.values()]
    for offer, code in zip(offers, JOBS, strict=True):
        record_decision(offer.pk, [code], user=person("annotator"))
    version = train_version(ranker="full")
    before = outcomes(version)[0]
    record_decision(offers[0].pk, ["M1203"], user=person("annotator"))
    after = outcomes(version)[0]
    assert (after.correctness, before.right, after.right) == (before.correctness, True, False)


def test_enough_new_validations_start_a_training(validate, settings):
    settings.RETRAIN_AFTER = 10
    validate()
    upkeep()
    assert ModelVersion.objects.count() == 1
    validate()
    upkeep()
    upkeep()
    assert list(ModelVersion.objects.order_by("pk").values_list("validations", flat=True)) == [0, 16]


def test_only_the_fair_sample_certifies(validate, settings):
    settings.RETRAIN_AFTER = 0
    validate(5)
    upkeep()
    assert not policy_of("offers").certified
    assert policy_of("offers").certificate["validations_needed"] > 0
    validate(5, audit=True)
    upkeep()
    assert policy_of("offers").certified
    assert policy_of("offers").certificate["evidence"] == 40


def test_the_command_prints_the_active_version_and_sets_the_target(validate, capsys):
    validate()
    call_command("train", "--ranker", "paper", "--target-precision", "0.95")
    output = capsys.readouterr()
    assert output.out == f"Active version: {active_version().pk} (paper ranker, 8 validations)\n"
    assert "uncertified" in output.err
    assert policy_of("offers").threshold >= 0.95


@pytest.mark.parametrize("arguments", [["--ranker", "best"], ["--objective", "x"], ["--target-precision", "90"]])
def test_the_command_refuses_a_mistake_before_training(arguments):
    with pytest.raises(CommandError):
        call_command("train", *arguments)
    assert ModelVersion.objects.count() == 1
