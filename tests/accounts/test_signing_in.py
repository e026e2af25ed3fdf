import io
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client

from romulus.accounts import people
from romulus.roles import roles_of
from tests.factories import PASSWORD

FIRST = {"username": "chief", "password1": PASSWORD, "password2": PASSWORD}


def sign_in(name, password=PASSWORD):
    return Client().post("/login/", {"username": name, "password": password})


def invitation_path():
    return people.invitation("http://here").partition("http://here")[2]


def command(monkeypatch, typed, *arguments):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}\n"))
    call_command(*arguments, stdout=io.StringIO())


@pytest.mark.parametrize(
    ("role", "page"), [("admin", "/dashboard/"), ("annotator", "/review/"), ("recruiter", "/imports/")]
)
def test_each_role_lands_on_its_own_work(client_as, role, page):
    assert client_as(role).get("/").url == page


def test_five_failures_lock_that_name_out_with_a_readable_page(person):
    person("admin"), person("recruiter")
    assert [sign_in("admin", "wrong").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    assert "Too many attempts" in sign_in("admin").text
    assert sign_in("recruiter").status_code == 302


def test_the_first_admins_link_works_once(db, client):
    assert "no admin yet" in client.get("/login/").text
    path = invitation_path()
    assert client.post(path, FIRST).url == "/"
    assert client.get("/people/").status_code == 200
    assert Client().post(path, FIRST | {"username": "second"}).status_code == 403
    assert (people.invitation(), User.objects.count()) == (None, 1)


def test_a_guessed_or_old_link_creates_nobody(db, client, monkeypatch):
    assert client.post("/welcome/admin/", FIRST).status_code == 403
    monkeypatch.setattr(people, "VALIDITY", timedelta(seconds=-1))
    assert client.post(invitation_path(), FIRST).status_code == 403
    assert not User.objects.exists()


def test_the_first_admin_needs_a_decent_password(db, client):
    assert "too short" in client.post(invitation_path(), FIRST | {"password1": "admin", "password2": "admin"}).text


def test_a_person_is_added_from_the_command_line(db, monkeypatch):
    command(monkeypatch, PASSWORD, "add_person", "both", "--role", "annotator", "--role", "recruiter")
    assert roles_of(User.objects.get()) == {"annotator", "recruiter"}
    assert sign_in("both").status_code == 302


@pytest.mark.parametrize(("name", "typed", "cause"), [("ADMIN", PASSWORD, "already"), ("new", "", "too short")])
def test_the_command_names_what_is_wrong(person, monkeypatch, name, typed, cause):
    person("admin")
    with pytest.raises(CommandError, match=cause):
        command(monkeypatch, typed, "add_person", name, "--role", "admin")


def test_resetting_a_password_lifts_the_lockout(person, monkeypatch):
    person("admin")
    for _ in range(5):
        sign_in("admin", "wrong")
    command(monkeypatch, "another-good-password", "reset_password", "admin")
    assert sign_in("admin", "another-good-password").status_code == 302
