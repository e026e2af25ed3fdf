from django.test import Client

from romulus.accounts.models import ApiToken
from tests.factories import PASSWORD


def status_with(secret):
    return Client().get("/api/v1/me/", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_a_token_is_shown_once_and_works_until_revoked(client_as):
    client = client_as("recruiter")
    created = client.post("/account/", {"name": "ats"})
    secret = created.context["secret"]
    assert secret in created.text
    assert "no-store" in created["Cache-Control"]
    assert secret not in client.get("/account/").text
    assert status_with(secret) == 200
    client.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert status_with(secret) == 401


def test_nobody_revokes_a_colleagues_token(client_as, person):
    secret = ApiToken.objects.issue(person("admin"), "ats")
    assert client_as("recruiter").post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/").status_code == 404
    assert status_with(secret) == 200


def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(client_as):
    here, elsewhere = client_as("annotator"), client_as("annotator")
    new = {"new_password1": "another-good-password", "new_password2": "another-good-password"}
    assert "entered incorrectly" in here.post("/account/", new | {"old_password": "wrong"}).text
    here.post("/account/", new | {"old_password": PASSWORD})
    assert [client.get("/account/").status_code for client in (here, elsewhere)] == [200, 302]


def test_reloading_after_creating_a_token_makes_no_other(client_as):
    client = client_as("recruiter")
    assert 'name="after" value="0"' in client.get("/account/").text
    created = client.post("/account/", {"name": "ats", "after": 0})
    assert "was already created" in client.post("/account/", {"name": "ats", "after": 0}, follow=True).text
    after = ApiToken.objects.get().pk
    assert f'name="after" value="{after}"' in created.text
    assert client.post("/account/", {"name": "ats", "after": after}).context["secret"]
