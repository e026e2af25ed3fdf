from uuid import uuid4

import pytest

from offers.deletion import delete_offers
from offers.models import Decision, Offer
from review import activity, bulk, cards, quality
from review.actions import decide, flag, skip, undo
from review.candidates import Selection
from review.models import Flag, Lease, ReviewSettings, SecondReview, Skip
from romulus.errors import Conflict, UserError


def code_of(offer):
    return Offer.objects.get(pk=offer.pk).code


def test_a_decision_records_who_model_rank_and_time_once_per_token(waiting, ann):
    offer, token = waiting(), uuid4()
    second = offer.suggestions[1][0]
    assert decide(ann, offer.pk, [second], token=token, seconds=4) == decide(ann, offer.pk, [second], token=token)
    (decision,) = Decision.objects.all()
    assert (decision.user, decision.kind, decision.rank, decision.seconds) == (ann, "review", 2, 4)
    assert decision.model_version == offer.model_version


def test_a_changed_text_or_an_unknown_code_is_refused_and_the_lease_kept(waiting, ann, served):
    offer = waiting()
    served(ann)
    with pytest.raises(Conflict, match="text of this offer changed"):
        decide(ann, offer.pk, ["D1102"], text_hash="what-it-was")
    with pytest.raises(UserError, match="Z9999"):
        decide(ann, offer.pk, ["Z9999"])
    assert (Decision.objects.count(), Lease.objects.count()) == (0, 1)


def test_a_late_answer_neither_overwrites_a_colleague_nor_is_lost(waiting, ann, bob):
    offer = waiting()
    decide(bob, offer.pk, ["D1102"])
    assert decide(ann, offer.pk, ["D1104"]).second_opinion
    assert code_of(offer) == "D1102"
    assert SecondReview.objects.current("disputed").get().codes == ["D1104"]


def test_people_reopen_their_own_decisions_and_admins_anyones(waiting, ann, bob, person):
    offer = waiting()
    first = decide(ann, offer.pk, ["D1102"]).decision_id
    with pytest.raises(UserError, match="Only an admin"):
        decide(bob, offer.pk, ["D1101"], replaces=first)
    second = decide(ann, offer.pk, ["D1104"], replaces=first).decision_id
    with pytest.raises(Conflict, match="decided again"):
        decide(person("admin"), offer.pk, [], replaces=first)
    decide(person("admin"), offer.pk, ["D1101"], replaces=second)
    history = list(Decision.objects.order_by("pk").values_list("kind", "codes"))
    assert history == [("review", ["D1102"]), ("correction", ["D1104"]), ("correction", ["D1101"])]


def test_an_assigned_offer_can_be_corrected(waiting, ann):
    offer = waiting(status="auto", threshold=0.1, queued=False)
    decide(ann, offer.pk, ["D1104"])
    assert (code_of(offer), Decision.objects.get().kind) == ("D1104", "correction")


@pytest.mark.parametrize(
    "act",
    [lambda user, pk: decide(user, pk, []).token, skip, lambda user, pk: flag(user, pk, "Spam")],
    ids=["decision", "skip", "flag"],
)
def test_undo_gives_the_offer_back_to_its_author_alone(waiting, ann, bob, served, act):
    offer = waiting()
    token = act(ann, offer.pk)
    assert undo(bob, token) is None
    assert undo(ann, token) == offer
    undo(ann, token)
    assert (served(bob), served(ann)) == ([], [offer])
    assert activity.done_today(ann) == 0


def test_a_flag_holds_an_offer_until_an_admin_decides_it(waiting, ann, bob, person, served):
    offer = waiting()
    with pytest.raises(UserError, match="needs a comment"):
        flag(ann, offer.pk, " \0 ")
    flag(ann, offer.pk, "Two jobs in one")
    assert served(bob) == []
    token = decide(person("admin"), offer.pk, ["D1102"]).token
    assert not Flag.objects.open().exists()
    undo(person("admin"), token)
    assert Flag.objects.open().exists()


def test_a_second_review_is_blind_goes_to_someone_else_and_is_settled(waiting, ann, bob, person, served):
    ReviewSettings.objects.create(second_review_share=1)
    offer = waiting()
    first = decide(ann, offer.pk, ["N4101"]).decision_id
    assert served(ann) == []
    (again,) = served(bob)
    card = cards.queue_card(again)
    assert card["replaces"] is None
    assert 'data-standing=""' in card["html"]
    assert "notice" not in card["html"]
    undo(bob, decide(bob, offer.pk, ["N4101"]).token)
    assert served(bob) == [offer]
    decide(bob, offer.pk, ["D1102"])
    assert (code_of(offer), served(person("admin"))) == ("N4101", [])
    decide(person("admin"), offer.pk, ["D1102"], replaces=first)
    assert Decision.objects.standing().get().kind == "arbitration"
    assert not SecondReview.objects.current("disputed").exists()
    assert quality.agreements()[0][:2] == (1, 0)


def test_agreement_matches_scikit_learn():
    pairs = [(["A"], ["A"]), (["A", "B"], ["B"]), ([], []), (["B"], ["B"]), (["C"], [])]
    kappa = (0.6 - 0.24) / (1 - 0.24)
    assert quality.agreement(pairs) == pytest.approx((5, 0.6, 0.8, kappa))
    assert quality.agreement(pairs[:1]).kappa is None


def test_a_batch_confirms_the_ticked_and_leaves_the_rest_to_the_queue(waiting, ann, bob, served):
    right, wrong, stale = waiting(), waiting(), waiting()
    ticks = [
        {"offer": offer.pk, "text_hash": "old" if offer == stale else offer.text_hash, "ticked": offer != wrong}
        for offer in bulk.claim_batch(ann, Selection(), "D1102")
    ]
    assert served(bob) == []
    token = uuid4()
    done = bulk.confirm(ann, "D1102", ticks, token, 6)
    assert bulk.confirm(ann, "D1102", ticks, token, 6) == done
    assert (done.confirmed, len(done.refusals)) == (1, 1)
    assert list(Decision.objects.values_list("offer", "kind", "seconds")) == [(right.pk, "bulk", 2)]
    assert served(ann, 9) == [wrong, stale]
    assert bulk.largest_categories(bob, Selection()) == [("D1102", 1)]


def test_deleting_an_offer_erases_what_review_kept_about_it(waiting, ann, bob, person, served):
    offer = waiting()
    served(person("admin"))
    flag(ann, offer.pk, "Mentions Mr Martin")
    skip(ann, offer.pk)
    decide(bob, offer.pk, [])
    decide(ann, offer.pk, [])
    delete_offers([offer.pk])
    assert [model.objects.count() for model in (Flag, Skip, Lease, SecondReview)] == [0, 0, 0, 0]


def test_a_token_serves_one_offer_only(waiting, ann):
    token = decide(ann, waiting().pk, ["D1102"]).token
    with pytest.raises(UserError, match="another offer"):
        decide(ann, waiting().pk, ["D1102"], token=token)


def test_a_dispute_follows_the_first_annotators_corrections_until_an_admin_settles_it(waiting, ann, bob, person):
    offer, disputed = waiting(), SecondReview.objects.current("disputed")
    first = decide(ann, offer.pk, ["N4101"])
    decide(bob, offer.pk, ["D1102"])
    kept = decide(ann, offer.pk, ["N4101"], replaces=first.decision_id)
    assert disputed.count() == 1
    given_way = decide(ann, offer.pk, ["D1102"], replaces=kept.decision_id)
    assert disputed.count() == 0
    assert quality.agreements()[0][:2] == (1, 0)
    undo(ann, given_way.token)
    assert disputed.count() == 1
    settled = decide(person("admin"), offer.pk, ["D1102"], replaces=kept.decision_id)
    assert (disputed.count(), Decision.objects.standing().get().kind) == (0, "arbitration")
    undo(person("admin"), settled.token)
    assert disputed.count() == 1


def test_a_second_review_is_revised_and_undone_until_it_is_settled(waiting, ann, bob, person):
    offer = waiting()
    first = decide(ann, offer.pk, ["D1102"])
    slip = decide(bob, offer.pk, ["N4101"])
    revises = cards.opened_card(Offer.objects.get(), bob)["revises"]
    revised = decide(bob, offer.pk, ["D1102"], revises=revises)
    assert quality.agreements()[0][:2] == (1, 1)
    with pytest.raises(Conflict):
        decide(bob, offer.pk, [], revises=revises)
    for _ in range(2):
        undo(bob, revised.token)
    assert SecondReview.objects.answered().get().codes == ["N4101"]
    decide(person("admin"), offer.pk, ["D1102"], replaces=first.decision_id)
    with pytest.raises(Conflict):
        undo(bob, slip.token)
