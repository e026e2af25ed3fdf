import pytest

from offers.deletion import delete_import
from offers.models import Import, Offer
from tests.factories import JOBS, finish_runs, make_offer, record_decision
from tests.offers.files import MASON, imported, row

URL = "/api/v1/offers/"
BAKER = JOBS["D1102"]._asdict() | {"external_id": "0042", "source": "ats"}


def test_a_posted_offer_is_stored_then_scored(recruiter, assign_all):
    response = recruiter.post(URL, BAKER)
    assert (response.status_code, response.json()["status"]) == (201, "pending")
    finish_runs()
    offer = recruiter.get(f"{URL}{response.json()['id']}/").json()
    assert (offer["external_id"], offer["status"], offer["code"], offer["threshold"]) == ("0042", "auto", "D1102", 0)
    assert offer["description"] == BAKER["description"]


def test_posting_again_adds_nothing_and_new_text_updates(recruiter):
    answers = [recruiter.post(URL, body) for body in (BAKER, BAKER, BAKER | {"title": "Tourier"})]
    assert [(a.status_code, a.json()["change"]) for a in answers] == [
        (201, "created"),
        (200, "unchanged"),
        (200, "updated"),
    ]
    assert Offer.objects.get().title == "Tourier"
    assert list(Import.objects.values_list("total", "created", "unchanged", "updated")) == [(3, 1, 1, 1)]


def test_an_id_that_would_be_ignored_is_refused(recruiter):
    assert "external_id" in recruiter.post(URL, {"id": "7", "title": "Maçon"}).json()["error"]["message"]


def test_a_batch_is_stored_whole_or_not_at_all(recruiter):
    assert recruiter.post(f"{URL}batch/", {"offers": [BAKER, {"title": ""}]}).status_code == 400
    assert not Offer.objects.exists()
    results = recruiter.post(f"{URL}batch/", {"offers": [BAKER, BAKER | {"source": "other"}], "urgent": True}).json()
    assert [(offer["change"], offer["urgent"]) for offer in results["results"]] == [("created", True)] * 2


def test_the_list_is_filtered_and_paged_newest_first(recruiter, assign_all, django_assert_max_num_queries):
    bakers = [make_offer().pk for _ in range(3)]
    make_offer(JOBS["F1703"])
    first = recruiter.get(URL, {"code": "d1102", "limit": 2}).json()
    make_offer()  # arriving between two pages shifts nothing
    with django_assert_max_num_queries(5):
        second = recruiter.get(first["next"]).json()
    assert [offer["id"] for offer in first["results"] + second["results"]] == bakers[::-1]
    assert second["next"] is None


@pytest.mark.parametrize("query", [{"status": "sleeping"}, {"cursor": "cD1hYmM="}, {"cursor": "a"}, {"q": "\0"}])
def test_a_filter_or_cursor_that_makes_no_sense_is_refused(recruiter, query):
    assert recruiter.get(URL, query).json()["error"]["details"][0]["field"] == next(iter(query))


def test_annotators_cannot_tell_an_audit(annotator, recruiter, assign_all):
    audit = make_offer(audit=True)
    assert recruiter.get(f"{URL}{audit.pk}/").json()["status"] == "auto"
    for shown in (annotator.get(f"{URL}{audit.pk}/").json(), annotator.get(URL).json()["results"][0]):
        assert (shown["status"], shown["correctness"], shown["threshold"]) == ("review", None, None)
        assert shown["suggestions"] == []
    assert annotator.get(URL, {"status": "auto"}).json()["results"] == []
    assert annotator.get(URL, {"min_correctness": 0}).json()["results"] == []


def test_recruiters_delete_only_their_own_offers(recruiter, admin, api_as):
    own, other = (
        client.post(URL, {"title": title}).json()["id"] for client, title in ((recruiter, "Maçon"), (admin, "Boucher"))
    )
    assert recruiter.delete(f"{URL}{other}/").status_code == 403
    assert [recruiter.delete(f"{URL}{own}/").status_code for _ in range(2)] == [204, 404]
    assert list(Offer.objects.values_list("pk", flat=True)) == [other]


def test_an_offer_is_found_and_closed_by_its_own_source_and_id(recruiter, annotator, api_as, review_all):
    key = {"source": "ats", "external_id": "0042"}
    recruiter.post(f"{URL}batch/", {"offers": [BAKER | {"posted_on": "2026-03-01"}, BAKER | {"source": "other"}]})
    finish_runs()
    [found] = recruiter.get(URL, key).json()["results"]
    assert (found["posted_on"], found["closed"]) == ("2026-03-01", False)
    assert api_as("recruiter", "colleague").post(f"{URL}close/", key).status_code == 403
    assert recruiter.post(f"{URL}close/", key | {"external_id": "43"}).status_code == 404
    closed = recruiter.post(f"{URL}close/", key).json()
    assert closed == found | {"closed": True, "changed_at": closed["changed_at"]}
    assert [offer["id"] for offer in recruiter.get(URL, {"closed": "true"}).json()["results"]] == [found["id"]]
    recruiter.post(f"{URL}close/", key | {"source": "other"})
    assert annotator.post("/api/v1/review/claim/", {}).json()["offers"] == []
    recruiter.post(f"{URL}close/", key | {"closed": False})
    assert [offer["id"] for offer in annotator.post("/api/v1/review/claim/", {}).json()["offers"]] == [found["id"]]


@pytest.mark.parametrize("route", ["offers/", "offers/export/", "offers/changes/", "imports/", "categories/"])
def test_an_unknown_filter_is_an_error(recruiter, route):
    assert recruiter.get(f"/api/v1/{route}", {"sorce": "ats"}).json()["error"]["details"][0]["field"] == "sorce"


def test_a_filter_that_takes_true_or_false_takes_nothing_else(recruiter):
    assert recruiter.get(URL, {"closed": "yes"}).status_code == 400


def test_codes_are_learned_or_refused_but_never_dropped(recruiter, admin, person):
    coded = BAKER | {"codes": ["d1104"]}
    assert admin.post(URL, coded).json()["error"]["details"][0]["field"] == "codes"
    assert recruiter.post(URL, coded | {"validated": True}).status_code == 403
    assert "Z9999" in admin.post(URL, coded | {"codes": ["Z9999"], "validated": True}).json()["error"]["message"]
    assert not Offer.objects.exists()
    stored = admin.post(URL, coded | {"validated": True}).json()
    assert (stored["status"], stored["validated_codes"], stored["warning"]) == ("validated", ["D1104"], "")
    record_decision(stored["id"], ["D1102"], user=person("annotator"))
    [again] = admin.post(f"{URL}batch/", {"offers": [coded], "validated": True}).json()["results"]
    assert (again["code"], again["warning"]) == ("D1102", "Its codes were left out: another decision stands.")


def test_a_posted_offer_outlives_a_file_that_held_it(recruiter, person):
    upload = imported([row("0042", MASON)], source="ats", user=person("recruiter", "colleague"))
    posted = recruiter.post(URL, BAKER).json()
    assert recruiter.delete(f"{URL}{posted['id']}/").status_code == 403
    delete_import(upload)
    finish_runs()
    assert Offer.objects.get().text == JOBS["D1102"]
