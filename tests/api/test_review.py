from uuid import uuid4

import pytest

from offers.models import Decision
from review.models import Flag
from tests.factories import JOBS, make_offer


def post(client, action, **body):
    return client.post(f"/api/v1/review/{action}/", body)


def claimed(client, **body):
    return [offer["id"] for offer in post(client, "claim", **body).json()["offers"]]


@pytest.fixture
def offer(review_all):
    return make_offer()


def test_a_claimed_offer_is_decided_by_its_first_suggestion(annotator, offer):
    [shown] = post(annotator, "claim").json()["offers"]
    codes = [shown["suggestions"][0]["code"]]
    receipt = post(annotator, "decide", offer=shown["id"], codes=codes, text_hash=shown["text_hash"]).json()
    offer.refresh_from_db()
    assert (offer.status, offer.code, offer.decision_id) == ("validated", "D1102", receipt["decision_id"])


def test_two_annotators_never_share_an_offer(annotator, api_as, offer):
    assert claimed(annotator) == [offer.pk]
    assert post(api_as("annotator", "colleague"), "claim").json() == {
        "offers": [],
        "backlog": {"waiting": 0, "with_colleagues": 1, "skipped": 0},
    }


def test_a_claim_takes_filters_and_what_is_still_held(annotator, offer):
    mason = make_offer(JOBS["F1703"])
    assert claimed(annotator, domain="F17", count=2) == [mason.pk]
    assert claimed(annotator, holding=[mason.pk], count=2) == [offer.pk]


def test_an_audit_shows_neither_its_correctness_nor_scores(annotator, assign_all):
    make_offer(audit=True)
    [shown] = post(annotator, "claim").json()["offers"]
    assert shown["correctness"] is None
    assert not {"status", "audit", "threshold", "score"} & {*shown, *shown["suggestions"][0]}


def test_a_retry_with_the_same_token_records_one_decision(annotator, offer):
    body = {"offer": offer.pk, "codes": [], "token": str(uuid4())}
    assert post(annotator, "decide", **body).json() == post(annotator, "decide", **body).json()
    assert Decision.objects.get().codes == []


def test_a_decision_is_corrected_by_naming_it(annotator, offer):
    post(annotator, "decide", offer=offer.pk, codes=["D1102"])
    standing = annotator.get(f"/api/v1/offers/{offer.pk}/").json()["decision_id"]
    post(annotator, "decide", offer=offer.pk, codes=["d1104", "D1102"], replaces=standing)
    assert annotator.get(f"/api/v1/offers/{offer.pk}/").json()["validated_codes"] == ["D1104", "D1102"]


@pytest.mark.parametrize(
    ("changes", "status"), [({"codes": ["Z9999"]}, 400), ({"text_hash": "stale"}, 409), ({"offer": 2**62}, 409)]
)
def test_a_refused_decision_records_nothing(annotator, offer, changes, status):
    assert post(annotator, "decide", **{"offer": offer.pk, "codes": ["D1102"]} | changes).status_code == status
    assert not Decision.objects.exists()


@pytest.mark.parametrize(
    ("action", "body"), [("decide", {"codes": ["D1102"]}), ("skip", {}), ("flag", {"comment": "?"})]
)
def test_each_action_takes_the_offer_away_until_it_is_undone(annotator, offer, action, body):
    token = post(annotator, action, offer=offer.pk, **body).json()["token"]
    assert claimed(annotator) == []
    assert post(annotator, "undo", token=token).json() == {"offer": offer.pk}
    assert claimed(annotator) == [offer.pk]
    assert not Flag.objects.exists()
