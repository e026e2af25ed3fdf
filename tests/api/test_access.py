import pytest
from django.contrib.auth.models import User
from django.test import Client
from rest_framework.response import Response
from rest_framework.test import APIRequestFactory, force_authenticate

from romulus.accounts.models import ApiToken
from romulus.api import access
from romulus.api.views import ApiView

ME = "/api/v1/me/"


def test_a_token_stands_for_its_owner(api_as):
    assert api_as("annotator").get(ME).json() == {"username": "annotator", "roles": ["annotator"]}
    assert ApiToken.objects.get().last_used_on is not None


def test_the_database_never_holds_the_secret(person):
    secret = ApiToken.objects.issue(person("admin"), "ats")
    assert secret[8:] not in str(list(ApiToken.objects.values()))


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer rom_unknown", "Bearer a b", "Basic YTpi", "Bearer é"])
def test_without_a_good_token_the_answer_is_401(db, header):
    response = Client().get(ME, headers={"Authorization": header})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert response.json()["error"]["code"] == "not_authenticated"


def test_the_token_of_a_disabled_person_is_refused(api_as):
    client = api_as("recruiter")
    User.objects.update(is_active=False)
    assert client.get(ME).status_code == 401


def test_a_view_that_names_no_role_is_closed_even_to_admins(person):
    class Forgetful(ApiView):
        def get(self, request):
            return Response()

    request = APIRequestFactory().get("/")
    force_authenticate(request, person("admin"))
    assert Forgetful.as_view()(request).status_code == 403


def test_each_person_is_throttled_apart_and_only_for_the_hour(api_as, settings, monkeypatch):
    settings.API_REQUESTS_PER_HOUR = 2
    monkeypatch.setattr(access, "time", lambda: 600)
    client = api_as("recruiter")
    responses = [client.get(ME) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert (responses[2]["Retry-After"], responses[2].json()["error"]["code"]) == ("3000", "throttled")
    assert api_as("annotator").get(ME).status_code == 200
    monkeypatch.setattr(access, "time", lambda: 3601)
    assert client.get(ME).status_code == 200
