import pytest

from categorizer.api import categorize

CATEGORIZE = "/api/v1/categorize/"


def problem(response):
    assert list(response.json()) == ["error"]
    assert list(response.json()["error"]) == ["code", "message", "details"]
    return response.status_code, response.json()["error"]["code"]


@pytest.mark.parametrize(
    "body",
    [b"{", b"\xff\xfe", b"[]", b"null", b'{"top": NaN}', b"[" * 100_000, b'{"top": ' + b"9" * 5000 + b"}"],
    ids=len,
)
def test_a_malformed_body_is_invalid(recruiter, body):
    assert problem(recruiter.post(CATEGORIZE, body, content_type="application/json")) == (400, "invalid")


def test_routes_methods_and_types_that_do_not_exist_share_the_shape(recruiter):
    assert problem(recruiter.get("/api/v1/nothing/")) == (404, "not_found")
    assert problem(recruiter.get(f"/api/v1/offers/{10**30}/")) == (404, "not_found")
    assert problem(recruiter.put("/api/v1/offers/")) == (405, "method_not_allowed")
    assert problem(recruiter.post(CATEGORIZE, "title=x", content_type="text/plain")) == (415, "unsupported_media_type")
    assert problem(recruiter.get("/api/v1/threshold/", headers={"Accept": "text/html"})) == (403, "forbidden")


def test_a_missing_slash_is_named_rather_than_redirected(recruiter):
    response = recruiter.post("/api/v1/categorize", {"title": "Boulanger"})
    assert response.status_code == 404
    assert "slash" in response.json()["error"]["message"]


def test_a_body_past_the_limit_is_refused_unread(recruiter):
    assert problem(recruiter.post(CATEGORIZE, {"title": "x"}, CONTENT_LENGTH=str(21 * 2**20))) == (413, "too_large")


def test_a_body_within_the_limit_is_read(recruiter):
    body = b'{"title": "Boulanger"}'.ljust(20 * 2**20)
    assert recruiter.post(CATEGORIZE, body, content_type="application/json").json()["code"] == "D1102"
    refused = recruiter.post(CATEGORIZE, body + b" ", content_type="application/json")
    assert "20 MB" in refused.json()["error"]["message"]


def test_details_give_the_path_of_each_field(recruiter):
    offers = [{"title": "Boulanger"}, {"title": ["a list"]}, {}]
    error = recruiter.post("/api/v1/categorize/batch/", {"offers": offers, "top": 0}).json()["error"]
    assert {detail["field"] for detail in error["details"]} == {"top", "offers.1.title", "offers.2"}


def test_a_message_may_quote_half_a_surrogate_pair(annotator):
    response = annotator.post("/api/v1/review/claim/", b'{"order": "\\ud800"}', content_type="application/json")
    assert problem(response) == (400, "invalid")


def test_messages_follow_the_language_asked_for(recruiter):
    response = recruiter.post(CATEGORIZE, {}, headers={"Accept-Language": "fr"})
    assert response.json()["error"]["message"] == "Une offre doit avoir un intitulé ou une description."


def test_without_an_ontology_the_answer_says_what_to_do(api_as):
    response = api_as("recruiter").post(CATEGORIZE, {"title": "Boulanger"})
    assert problem(response) == (400, "invalid")
    assert "romulus setup" in response.json()["error"]["message"]


def test_a_crash_keeps_the_shape_and_its_secrets(recruiter, monkeypatch):
    monkeypatch.setattr(categorize, "categorize_one", lambda *args, **kwargs: {}["secret"])
    recruiter.raise_request_exception = False
    response = recruiter.post(CATEGORIZE, {"title": "Boulanger"})
    assert problem(response) == (500, "server_error")
    assert b"secret" not in response.content
