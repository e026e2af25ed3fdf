from django.test import Client

from ontology import views


def test_a_refusal_says_why_and_keeps_the_way_back(client_as):
    response = client_as("recruiter").get("/people/")
    assert response.status_code == 403
    assert "Your role does not allow this" in response.text
    assert 'href="/imports/"' in response.text


def test_a_missing_page_is_named_even_to_nobody(db):
    response = Client().get("/nothing/")
    assert (response.status_code, "Page not found" in response.text) == (404, True)


def test_a_page_that_needs_the_ontology_says_how_to_load_it(client_as):
    response = client_as("admin").get("/rome/")
    assert (response.status_code, "romulus setup" in response.text) == (400, True)


def test_a_crash_shows_a_page_with_no_traceback(client_as, monkeypatch):
    monkeypatch.setattr(views, "active_catalogue", lambda: {}["secret"])
    client = client_as("admin")
    client.raise_request_exception = False
    response = client.get("/rome/")
    assert (response.status_code, "Server error" in response.text, "secret" in response.text) == (500, True, False)


def test_an_unknown_host_name_gets_a_hint(db):
    response = Client().get("/login/", headers={"Host": "elsewhere.example"})
    assert (response.status_code, "PUBLIC_URL" in response.text) == (400, True)
