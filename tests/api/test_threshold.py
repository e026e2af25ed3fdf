import pytest

from correctness.models import PolicyChange
from offers.models import Offer
from tests.factories import JOBS, finish_runs, make_offer

URL = "/api/v1/threshold/"


def test_a_new_installation_says_that_its_threshold_is_not_certified(admin):
    policy = admin.get(URL).json()
    assert (policy["mode"], policy["certified"], policy["certificate"]["evidence"]) == ("certified", False, 0)
    assert 0 < policy["threshold"] < 1


def test_lowering_the_threshold_is_logged_and_assigns_waiting_offers(admin, review_all):
    make_offer()
    assert admin.patch(URL, {"mode": "manual", "manual_threshold": 0.01}).json()["threshold"] == 0.01
    finish_runs()
    assert Offer.objects.get().status == "auto"
    assert PolicyChange.objects.first().user.username == "admin"


@pytest.mark.parametrize(
    "body", [{"target_precision": 95}, {"mode": "eager"}, {"threshold": 0.5}, {"confidence": "nan"}]
)
def test_a_bad_setting_changes_nothing(admin, body):
    before = admin.get(URL).json()
    assert admin.patch(URL, body).json()["error"]["details"][0]["field"] == next(iter(body))
    assert admin.get(URL).json() == before


def test_a_recall_takes_only_what_meets_its_criteria(admin, assign_all):
    baker = make_offer()
    make_offer(JOBS["F1703"])
    assert admin.post("/api/v1/recalls/", {"code": "d1102"}).json() == {"count": 1, "run": None}
    assert Offer.objects.get(status="review") == baker


@pytest.mark.parametrize("body", [{}, {"code": "D1102", "model": 1}, {"up_to": "nan"}])
def test_a_recall_with_no_criterion_or_a_misspelt_one_is_refused(admin, body):
    assert admin.post("/api/v1/recalls/", body).status_code == 400
