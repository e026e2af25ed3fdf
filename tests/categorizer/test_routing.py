import pytest

from categorizer import routing
from categorizer.engine import Model
from categorizer.ledger import is_drawn
from categorizer.models import ReviewRule
from categorizer.scheduling import score_later
from categorizer.threshold import assignable_offers, change_policy
from categorizer.training import train_version
from categorizer.versions import active_version
from offers.models import Assignment, Offer
from offers.records import OfferText
from tests.factories import JOBS, VAGUE, finish_runs, make_offer, record_decision


@pytest.fixture(autouse=True)
def no_audits(edition):
    change_policy(uncertified_audit_share=0)


@pytest.fixture
def while_scoring(monkeypatch):
    """Have something happen between the reading of a batch and the writing of its results."""

    def arrange(event):
        predict, events = routing._predict, [event]

        def predict_then(model, texts):
            predictions = predict(model, texts)
            while events:
                events.pop()()
            return predictions

        monkeypatch.setattr(routing, "_predict", predict_then)

    return arrange


def test_a_confident_offer_is_assigned_with_its_model_correctness_and_threshold():
    offer = make_offer(JOBS["F1703"])
    assignment = Assignment.objects.get()
    assert (offer.status, offer.code, offer.queued) == ("auto", "F1703", False)
    assert (assignment.code, assignment.model_version) == ("F1703", active_version().pk)
    assert assignment.correctness > assignment.threshold


def test_a_doubtful_offer_is_queued_with_five_suggestions():
    offer = make_offer(VAGUE)
    assert (offer.status, offer.queued, len(offer.suggestions)) == ("review", True, 5)


@pytest.mark.parametrize("text", [OfferText(), OfferText("zzqxw kkjhg", "!!! ???")])
def test_an_unrecognisable_offer_is_never_assigned(text):
    change_policy(mode="manual", manual_threshold=0)
    offer = make_offer(text)
    assert (offer.status, offer.code, offer.correctness) == ("review", "", 0)


@pytest.mark.parametrize("rule", [{"kind": "category", "value": "D1102"}, {"kind": "source", "value": "board"}])
def test_an_always_reviewed_category_or_source_is_queued(rule):
    ReviewRule.objects.create(**rule)
    assert make_offer(source="board").status == "review"
    assert not assignable_offers().exists()


def test_an_audited_offer_stays_assigned_and_joins_the_queue():
    change_policy(uncertified_audit_share=1)
    offer = make_offer()
    assert (offer.status, offer.audit, offer.queued) == ("auto", True, True)


def test_the_audit_draw_takes_the_share_asked(settings):
    settings.SECRET_KEY = "seed"
    assert sum(is_drawn(group, 0.02) for group in range(20_000)) == pytest.approx(400, abs=60)


def test_lowering_the_threshold_assigns_waiting_offers_but_not_recalled_ones():
    change_policy(mode="off")
    waiting, recalled = make_offer(), make_offer(recalled=True)
    assert list(assignable_offers()) == [waiting]
    change_policy(mode="manual", manual_threshold=0.1)
    finish_runs()
    assert dict(Offer.objects.values_list("pk", "status")) == {waiting.pk: "auto", recalled.pk: "review"}


def test_scoring_twice_assigns_once():
    score_later([make_offer().pk], bulk=False)
    finish_runs()
    assert Assignment.objects.count() == 1


def test_a_decision_made_during_scoring_is_not_overwritten(while_scoring, person):
    offer = make_offer(score=False)
    while_scoring(lambda: record_decision(offer.pk, ["F1703"], user=person("annotator")))
    routing.score_offers([offer.pk])
    assert Offer.objects.values_list("status", "code").get() == ("validated", "F1703")
    assert not Assignment.objects.exists()


def test_an_answer_for_text_that_changed_during_scoring_is_dropped(while_scoring):
    offer = make_offer(score=False)
    while_scoring(lambda: Offer.objects.update(text_hash=VAGUE.digest()))
    routing.score_offers([offer.pk])
    assert Offer.objects.get().status == "pending"


def test_a_batch_is_scored_again_when_the_model_changes_under_it(while_scoring):
    while_scoring(lambda: train_version(ranker="paper"))
    assert make_offer().model_version == active_version().pk
    assert active_version().ranker == "paper"


def test_an_offer_that_makes_scoring_raise_fails_alone(monkeypatch):
    predict = Model.predict_with_jobs
    monkeypatch.setattr(
        Model, "predict_with_jobs", lambda model, texts: 1 / 0 if VAGUE in texts else predict(model, texts)
    )
    score_later([make_offer(text, score=False).pk for text in (JOBS["D1102"], VAGUE, JOBS["F1703"])], bulk=False)
    finish_runs()
    assert list(Offer.objects.order_by("pk").values_list("status", flat=True)) == ["auto", "failed", "auto"]
