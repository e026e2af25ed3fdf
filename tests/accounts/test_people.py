import pytest
from django.contrib.auth.models import User
from django.test import Client

from romulus.accounts.models import ApiToken
from romulus.roles import roles_of
from tests.factories import PASSWORD

NEW_PASSWORD = {"new_password1": "another-good-password", "new_password2": "another-good-password"}


@pytest.fixture
def admin(client_as):
    return client_as("admin")


def test_a_person_added_with_a_password_can_sign_in(admin):
    admin.post("/people/", {"username": "new", "roles": ["annotator"], "password": PASSWORD})
    assert roles_of(User.objects.get(username="new")) == {"annotator"}
    assert Client().post("/login/", {"username": "new", "password": PASSWORD}).status_code == 302


def test_a_person_added_without_one_gets_a_link_that_works_once(admin):
    link = admin.post("/people/", {"username": "new", "roles": ["recruiter"]}).context["link"]
    newcomer = Client()
    newcomer.post(newcomer.get(link).url, NEW_PASSWORD)
    assert newcomer.get("/account/").status_code == 200
    assert "expired or was used" in Client().get(link).text


def test_a_new_link_voids_the_earlier_one_even_if_it_was_opened(admin, person):
    url, early = f"/people/{person('annotator').pk}/password-link/", Client()
    form = early.get(admin.post(url).context["link"]).url
    latest = admin.post(url).context["link"]
    assert "expired or was used" in early.post(form, NEW_PASSWORD).text
    assert Client().get(latest).status_code == 302


@pytest.mark.parametrize("changes", [{"username": "ADMIN"}, {"roles": []}, {"roles": ["owner"]}, {"password": "short"}])
def test_a_bad_form_adds_nobody(admin, changes):
    response = admin.post("/people/", {"username": "new", "roles": ["annotator"]} | changes)
    assert (list(response.context["form"].errors), User.objects.count()) == (list(changes), 1)


def test_a_change_of_role_applies_at_once(admin, client_as, person):
    colleague = client_as("annotator")
    admin.post(f"/people/{person('annotator').pk}/", {"roles": ["recruiter"], "active": "on"})
    assert [colleague.get(url).status_code for url in ("/review/", "/api/v1/imports/")] == [403, 200]


def test_disabling_ends_sessions_and_tokens_for_good(admin, client_as, person):
    colleague, url = client_as("annotator"), f"/people/{person('annotator').pk}/"
    secret = ApiToken.objects.issue(person("annotator"), "script")
    link = admin.post(f"{url}password-link/").context["link"]
    admin.post(url, {"roles": ["annotator"]})
    assert "expired or was used" in Client().get(link).text
    admin.post(url, {"roles": ["annotator"], "active": "on"})
    assert "expired or was used" in Client().get(link).text
    assert colleague.get("/account/").status_code == 302
    assert ApiToken.objects.find(secret) is None
    assert admin.get("/people/").status_code == 200


@pytest.mark.parametrize("form", [{"roles": ["admin"]}, {"roles": ["annotator"], "active": "on"}])
def test_the_last_admin_stays_until_there_is_another(admin, person, form):
    url = f"/people/{person('admin').pk}/"
    assert "last admin" in admin.post(url, form).text
    assert admin.get("/people/").status_code == 200
    person("admin", "successor")
    admin.post(url, form)
    assert admin.get("/people/").status_code != 200


def test_the_list_makes_the_same_queries_however_long(admin, person, django_assert_max_num_queries):
    for number in range(10):
        person("annotator", f"annotator-{number}")
    with django_assert_max_num_queries(6):
        assert "annotator-9" in admin.get("/people/").text
