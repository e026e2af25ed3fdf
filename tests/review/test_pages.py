from uuid import uuid4

import pytest

from offers.models import Decision
from offers.records import OfferText
from review.actions import decide, flag
from review.models import Flag, ReviewSettings
from review.quality import suspect_labels
from tests.factories import VAGUE

CLAIM = {"count": 1, "holding": [], "origin": None, "domain": ""}


def post(client, route, body, **headers):
    return client.post(f"/review/{route}/", body, content_type="application/json", headers=headers)


@pytest.mark.parametrize(
    "body", ["{", "[]", CLAIM | {"count": 99}, CLAIM | {"origin": 10**30}, CLAIM | {"domain": "\0"}]
)
def test_a_malformed_request_is_refused_with_a_reason(waiting, client_as, body):
    response = post(client_as("annotator"), "claim", body)
    assert response.status_code == 422
    assert "not valid" in response.json()["error"]


def test_work_kept_in_a_browser_is_not_credited_to_the_next_person(waiting, client_as, ann):
    offer = waiting()
    body = {"offer": offer.pk, "codes": [], "text_hash": offer.text_hash, "seconds": 1, "replaces": None}
    response = post(client_as("annotator", "bob"), "decide", body | {"token": uuid4()}, X_Person=str(ann.pk))
    assert (response.status_code, Decision.objects.count()) == (401, 0)


def test_a_lost_role_is_a_final_refusal_but_only_of_ones_own_work(waiting, client_as, person, ann):
    client, body = client_as("recruiter"), {"offer": waiting().pk, "token": uuid4()}
    own = post(client, "skip", body, X_Person=str(person("recruiter").pk))
    assert (own.status_code, own.json()) == (403, {"error": "Your role does not allow this."})
    assert post(client, "skip", body, X_Person=str(ann.pk))["Content-Type"].startswith("text/html")


def test_an_offers_markup_stays_text(waiting, client_as):
    waiting(text=OfferText("Boulanger <img src=x>", "Du pain <script>alert(1)</script>"))
    client = client_as("annotator")
    for html in (
        post(client, "claim", CLAIM).json()["cards"][0]["html"],
        post(client, "bulk/batch", {"code": ""}).json()["html"],
    ):
        assert "&lt;img" in html
        assert "<img" not in html
        assert "<script" not in html


@pytest.mark.parametrize("query", ["order=sideways&origin=x&domain=ZZ", f"origin={10**30}", "origin=%00"])
def test_filters_that_make_no_sense_fall_back(waiting, client_as, query):
    assert client_as("annotator").get(f"/review/?{query}").status_code == 200


def test_the_way_back_never_leaves_the_site(waiting, client_as):
    offer = waiting()
    response = client_as("annotator").get(f"/review/offers/{offer.pk}/?next=https://example.com/")
    assert response.context["back"] == f"/offers/{offer.pk}/"


def test_a_failed_offer_opens_without_the_model(waiting, client_as):
    offer = waiting(status="failed", error="boom", queued=False)
    assert "could not score" in client_as("annotator").get(f"/review/offers/{offer.pk}/").context["card"]["html"]


def test_a_contradicted_label_is_suspect_until_someone_checks_it(waiting, ann, person, client_as):
    wrong, right, doubtful = waiting(), waiting(), waiting(text=VAGUE)
    first = decide(ann, wrong.pk, ["N4101"]).decision_id
    decide(ann, right.pk, ["D1102"])
    decide(ann, doubtful.pk, ["N4101"])
    assert [offer for _, offer in client_as("admin").get("/review/suspects/").context["rows"]] == [wrong]
    decide(person("admin"), wrong.pk, ["N4101"], replaces=first)
    assert suspect_labels() == []


def test_a_dismissed_flag_puts_the_offer_back(waiting, ann, bob, client_as, served):
    offer, admin = waiting(), client_as("admin")
    flag(ann, offer.pk, "Two jobs in one")
    assert "Two jobs in one" in admin.get("/review/disputes/").text
    admin.post(f"/review/flags/{Flag.objects.get().pk}/dismiss/")
    assert served(bob) == [offer]


def test_admins_see_throughput_and_set_the_share_of_second_reviews(waiting, ann, client_as):
    admin = client_as("admin")
    for seconds, code in ((2, "D1102"), (4, "D1102"), (90, "N4101")):
        decide(ann, waiting().pk, [code], seconds=seconds)
    ((name, pace, _),) = admin.get("/review/team/").context["people"]
    assert (name, pace) == ("ann", (3, 3, 3, 4, pytest.approx(2 / 3)))
    assert admin.post("/review/team/", {"percent": "150"}).context["form"].errors
    admin.post("/review/team/", {"percent": "12.5"})
    assert ReviewSettings.current().second_review_share == 0.125


@pytest.mark.parametrize(("page", "most"), [("", 10), ("history/", 14), ("disputes/", 12), ("team/", 13)])
def test_pages_need_few_queries_however_many_rows(
    waiting, person, bob, client_as, django_assert_max_num_queries, page, most
):
    for _ in range(8):
        offer = waiting()
        decide(person("admin"), offer.pk, ["D1102"])
        decide(bob, offer.pk, ["D1104"])
        flag(bob, offer.pk, "Unsure")
    client = client_as("admin")
    with django_assert_max_num_queries(most):
        assert client.get(f"/review/{page}").status_code == 200
