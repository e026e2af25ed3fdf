import pytest

from offers.decisions import Conflict, undo_decision
from offers.models import Decision, Offer
from offers.validations import judged_texts, validations
from ontology.catalogue import active_catalogue
from romulus.errors import UserError
from tests.factories import JOBS, VAGUE, make_offer, record_decision

pytestmark = pytest.mark.usefixtures("edition")


@pytest.fixture
def decide(person):
    return lambda offer, *codes, **details: record_decision(offer.pk, codes, user=person("annotator"), **details)


def state(offer):
    return Offer.objects.values_list("status", "code", "queued").get(pk=offer.pk)


def base():
    return [validation.codes for validation in validations(active_catalogue())]


def test_only_a_persons_decision_enters_the_base(decide):
    offer = make_offer()
    assert offer.status == "auto"
    assert base() == []
    decide(offer, "d1104", "D1102")
    assert state(offer) == ("validated", "D1104", False)
    assert base() == [("D1104", "D1102")]


def test_no_category_is_a_decision_too(decide):
    offer = make_offer(VAGUE)
    decide(offer)
    assert state(offer) == ("no_category", "", False)
    assert base() == [()]


@pytest.mark.parametrize("codes", [["Z9999"], list(JOBS)[:4]])
def test_unknown_codes_and_more_than_three_are_refused(decide, codes):
    with pytest.raises(UserError):
        decide(make_offer(), *codes)
    assert not Decision.objects.exists()


def test_the_base_keeps_the_text_that_was_judged(decide):
    offer = make_offer()
    decide(offer, "D1102")
    Offer.objects.update(title="Maçon")
    assert [text for _, text in judged_texts(validations(active_catalogue()))] == [JOBS["D1102"]]


def test_reposts_inherit_a_decision_and_count_once(decide):
    first, repost = make_offer(VAGUE, group=7), make_offer(VAGUE, group=7)
    decide(first, "G1602")
    assert state(repost) == ("validated", "G1602", False)
    decide(repost, "D1101")
    assert state(first) == ("validated", "D1101", False)
    assert base() == [("D1101",)]


def test_undo_goes_back_one_step_and_keeps_the_history(decide, person):
    offer = make_offer(VAGUE)
    waiting = state(offer)
    first, second = decide(offer, "G1602"), decide(offer, "D1101")
    with pytest.raises(Conflict):
        undo_decision(first, user=person("annotator"))
    undo_decision(second, user=person("annotator"))
    undo_decision(second, user=person("annotator"))
    assert state(offer) == ("validated", "G1602", False)
    undo_decision(first, user=person("annotator"))
    assert state(offer) == waiting
    assert (base(), offer.decisions.count()) == ([], 4)


def test_only_audited_offers_are_a_fair_sample(decide):
    audited, doubtful = make_offer(audit=True), make_offer(VAGUE)
    Offer.objects.filter(pk=doubtful.pk).update(audit=False)
    decide(audited, "D1102")
    decide(doubtful, "D1102")
    assert [validation.fair for validation in validations(active_catalogue())] == [True, False]
