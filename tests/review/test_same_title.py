"""A decision that reaches the other offers with its title, and the order that puts those first."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connection

from offers.models import Decision, Offer, TitleRule
from offers.records import OfferText
from ontology.editions import activate_edition, store_edition
from review import actions, leases, same_title
from tests.factories import JOBS, make_offer, small_edition


def apply(user, offer, codes=("D1104",), token=None, **reach):
    return same_title.decide(user, offer.pk, codes, {"keep": False, "own_source": False} | reach, token=token)


def queued():
    return list(Offer.objects.filter(queued=True).order_by("pk"))


def test_once_is_for_the_offers_that_were_shown_and_one_undo_brings_all_back(waiting, ann):
    offers = [waiting(text=OfferText(title)) for title in ("Boulanger", "BOULANGÈRE (H/F)", "Boulanger", "Maçon")]
    shown, token = same_title.preview(offers[0]), uuid4()
    assert (shown["count"], list(shown["examples"])) == (2, offers[1:3])
    unseen = waiting()
    for _retry in range(2):
        assert apply(ann, offers[0], token=token, last=shown["last"])[1] == (2, 0, None, "")
    later = waiting()
    assert queued() == [offers[3], unseen, later]
    assert (Decision.objects.count(), TitleRule.objects.count()) == (1, 1)
    actions.undo(ann, token)
    apply(ann, offers[0], token=token)
    assert queued() == [*offers, unseen, later]


def test_audits_and_flagged_offers_stay_for_a_person(waiting, ann, bob):
    first, _plain, assigned, flagged = waiting(), waiting(), waiting(audit=True), waiting()
    drawn = make_offer(audit=True)
    actions.flag(bob, flagged.pk, "Two jobs")
    assert same_title.preview(first)["count"] == 4
    assert apply(ann, first)[1][:2] == (1, 3)
    assert [(offer, offer.code) for offer in queued()] == [(assigned, "D1102"), (flagged, "D1102"), (drawn, "D1104")]


def test_a_rule_kept_for_a_source_leaves_the_others(waiting, ann):
    first, _same, other = (waiting(source=source) for source in ("a", "a", "b"))
    assert apply(ann, first, [], keep=True, own_source=True)[1] == (1, 0, TitleRule.objects.get().pk, "")
    assert make_offer(source="a").status == "no_category"
    assert queued() == [other]


def test_a_colleagues_rule_or_decision_is_not_overruled(waiting, ann, bob):
    first, second, third = waiting(), waiting(), waiting()
    rule = apply(ann, first, keep=True)[1].rule
    assert "Another decision stands" in apply(bob, first, ["G1602"], keep=True)[1].refusal
    assert f"Rule {rule} files this title elsewhere" in apply(bob, second, ["G1602"], keep=True)[1].refusal
    assert [offer.code for offer in Offer.objects.order_by("pk")] == ["D1104", "G1602", "D1104"]
    receipt, applied = apply(bob, third, keep=True)
    actions.undo(bob, receipt.token)
    assert [applied.rule] == [rule] == [each.pk for each in TitleRule.objects.in_force()]


def test_changing_ones_mind_tells_of_the_rule_that_is_left(waiting, ann):
    offer = waiting()
    receipt, applied = apply(ann, offer, keep=True)
    _, told = same_title.decide(ann, offer.pk, ["G1602"], None, replaces=receipt.decision_id)
    assert f"Rule {applied.rule} still files" in told.refusal


def test_the_api_applies_and_undoes(waiting, client_as):
    first, second, client = waiting(), waiting(), client_as("annotator")
    body = {"offer": first.pk, "codes": ["D1104"], "same_title": {"keep": True}}
    receipt = client.post("/api/v1/review/decide/", body, "application/json").json()
    assert receipt["same_title"] == {"filed": 1, "left": 0, "rule": TitleRule.objects.get().pk, "refusal": ""}
    client.post("/api/v1/review/undo/", {"token": receipt["token"]}, "application/json")
    assert queued() == [first, second]


def test_two_people_at_once_make_one_rule(transactional_db, waiting, ann, bob):
    def work(user, offer, code):
        try:
            return apply(user, offer, [code], keep=True)[1]
        finally:
            connection.close()

    offers = [waiting() for _ in range(6)]
    with ThreadPoolExecutor(2) as pool:
        results = sorted(pool.map(work, (ann, bob), (offers[0], offers[-1]), ("D1104", "G1602")))
    assert [bool(result.refusal) for result in results] == [True, False]
    assert Decision.objects.count() == 2
    assert [offer.code for offer in Offer.objects.filter(decision=None)] == [TitleRule.objects.get().code] * 4


@pytest.mark.usefixtures("no_decoys")
def test_the_most_repeated_titles_come_first_and_colleagues_get_different_ones(waiting, served, ann, bob):
    nurse, *others = (waiting(code) for code in ("J1506", "F1703", "D1102", "F1703", "D1102", "D1102"))
    assert served(ann, 2, order="most_repeated") == [others[1], others[3]]
    assert served(bob, 9, order="most_repeated") == [others[0], others[2], others[4], nurse]


def test_by_title_audits_come_in_the_order_of_their_draw_among_as_many_decoys(waiting, served, ann, monkeypatch):
    monkeypatch.setattr("review.candidates.HIDDEN_SHARE", 1)
    random.seed(0)
    rare, _repeated = (make_offer(JOBS[code], audit=True) for code in ("J1506", "D1102"))
    common = [waiting() for _ in range(3)]
    singles = [waiting(text=OfferText(f"Titre {number}")) for number in range(12)]
    seen = Counter()
    for _ in range(100):
        seen.update(served(ann, order="most_repeated"))
        leases.release_all(ann)
    assert seen.keys() <= {rare, *common, *singles}
    assert seen[common[0]] > 65
    assert min(seen[rare], sum(seen[offer] for offer in singles)) > 3


def test_a_rule_that_sleeps_gives_way(waiting, ann):
    apply(ann, waiting(), keep=True)
    activate_edition(store_edition(small_edition(["D1102"], version="fewer")))
    applied = apply(ann, waiting(), ["D1102"], keep=True)[1]
    assert [applied.rule] == [rule.pk for rule in TitleRule.objects.kept()]
