import random
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from offers.models import Decision, Offer
from review import bulk, cards, leases
from review.actions import decide
from review.candidates import HIDDEN_SHARE, Selection, is_decoy, visible_correctness


def first_served(served, user, times, **chosen):
    random.seed(0)
    offers = []
    for _ in range(times):
        leases.release_all(user)
        offers += served(user, **chosen)
    return offers


def test_an_audit_gives_the_very_same_card_as_another_offer(waiting, ann, monkeypatch):
    monkeypatch.setattr("review.candidates.HIDDEN_SHARE", 1)
    offer = waiting(correctness=0.3)
    ordinary = cards.queue_card(offer), cards.opened_card(offer, ann)
    monkeypatch.setattr("review.candidates.HIDDEN_SHARE", 0)
    Offer.objects.update(audit=True, status="auto", threshold=0.9, correctness=0.99, model_version=41)
    offer.refresh_from_db()
    assert (cards.queue_card(offer), cards.opened_card(offer, ann)) == ordinary


def test_correctness_is_hidden_for_a_whole_audited_group_until_the_decision(waiting, ann, no_decoys):
    audit, repost, other = waiting(audit=True, group=7), waiting(group=7), waiting(correctness=0.4)
    assert [visible_correctness(offer) for offer in (audit, repost, other)] == [None, None, 0.4]
    assert decide(ann, audit.pk, ["D1102"]).correctness == 0.987


def test_a_share_of_other_offers_hide_it_too():
    assert sum(map(is_decoy, range(4000))) / 4000 == pytest.approx(HIDDEN_SHARE, abs=0.05)


@pytest.mark.parametrize("order", ["least_sure", "most_sure"])
def test_audits_are_mixed_in_whatever_their_correctness(waiting, ann, served, order):
    ordinary = waiting(correctness=0.5)
    audits = [waiting(audit=True, correctness=figure) for figure in (0.01, 0.5, 0.99)]
    firsts = first_served(served, ann, 80, order=order)
    assert set(firsts) == {ordinary, *audits}
    assert 45 < firsts.count(ordinary) < 72


def test_long_waiting_audits_get_past_a_habitual_filter_with_decoys_for_cover(waiting, ann, served, monkeypatch):
    monkeypatch.setattr("review.queue.OVERDUE_CHANCE", 0.5)
    monkeypatch.setattr("review.candidates.is_decoy", lambda group: group == 7)
    inside, audit, decoy, _ = waiting("F1703"), waiting(audit=True), waiting(group=7), waiting()
    assert set(first_served(served, ann, 10, domain="F")) == {inside}
    Offer.objects.update(created_at=timezone.now() - timedelta(days=4))
    assert set(first_served(served, ann, 40, domain="F")) == {inside, audit, decoy}


def test_audits_and_their_reposts_stay_out_of_the_bulk_view(waiting, ann):
    audit, _, ordinary = waiting(audit=True, group=7), waiting(group=7), waiting()
    assert bulk.largest_categories(ann, Selection()) == [("D1102", 1)]
    assert bulk.claim_batch(ann, Selection(), "D1102") == [ordinary]
    bulk.confirm(ann, "D1102", [{"offer": audit.pk, "text_hash": audit.text_hash, "ticked": True}], uuid4(), 1)
    assert not Decision.objects.exists()


def test_an_audit_scored_under_an_earlier_edition_still_gets_suggestions(waiting):
    html = cards.queue_card(waiting(audit=True, suggestions=[["Z9999", 3], ["Z9998", 2]]))["html"]
    assert html.count("data-label=") == 2
    assert "D1102" in html
