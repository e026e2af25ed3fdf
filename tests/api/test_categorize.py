import pytest

from offers.models import Offer
from ontology.jobs import JOB_COLUMNS
from tests.factories import JOBS

URL = "/api/v1/categorize/"
BAKER = JOBS["D1102"]._asdict()


def test_one_offer_gets_its_row_and_nothing_is_stored(recruiter, assign_all):
    answer = recruiter.post(URL, BAKER | {"id": "007"}).json()
    assert list(answer) == [
        "id",
        "title",
        "code",
        "label",
        "correctness",
        "decision",
        "model",
        "suggestions",
        *JOB_COLUMNS,
        "rule",
    ]
    assert (answer["id"], answer["code"], answer["decision"]) == ("007", "D1102", "auto")
    assert len(answer["suggestions"]) == 5
    assert not Offer.objects.exists()


def test_the_decision_follows_the_threshold(recruiter, review_all):
    assert recruiter.post(URL, BAKER).json()["decision"] == "review"


def test_an_unrecognised_offer_has_no_code(recruiter):
    answer = recruiter.post(URL, {"title": "zzzqqq", "description": None}).json()
    assert (answer["code"], answer["correctness"], answer["suggestions"]) == (None, 0, [])


def test_explanations_come_on_request(recruiter):
    [explanation] = recruiter.post(URL, BAKER | {"explain": True, "top": 1}).json()["explanations"]
    assert (explanation["code"], explanation["job_title"]) == ("D1102", "Boulanger")
    assert "Boulanger" in explanation["words"]


def test_markup_and_nul_are_cleaned_as_in_a_file(recruiter):
    assert recruiter.post(URL, {"title": "<b>Bou\0langer</b>"}).json()["title"] == "Boulanger"


def test_a_batch_keeps_its_order(recruiter):
    offers = [text._asdict() | {"id": code} for code, text in JOBS.items()]
    results = recruiter.post(f"{URL}batch/", {"offers": offers}).json()["results"]
    assert [(row["id"], row["code"]) for row in results] == [(code, code) for code in JOBS]


@pytest.mark.parametrize("offers", [[], [BAKER] * 1001, [{"title": "x" * 2001}]], ids=len)
def test_a_batch_past_a_limit_is_refused(recruiter, offers):
    assert recruiter.post(f"{URL}batch/", {"offers": offers}).status_code == 400


def test_the_route_makes_few_queries(recruiter, django_assert_max_num_queries):
    recruiter.post(URL, BAKER)
    with django_assert_max_num_queries(6):
        recruiter.post(URL, BAKER)
