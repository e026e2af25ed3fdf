from uuid import UUID

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from tests.security.access import ALLOWED

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
# No such row exists, so the walk destroys nothing, and a 404 shows that a caller got past the guard.
ARGUMENTS = {"token": UUID(int=1), "file_format": "csv"}
MISSING = 999_999


def routes(patterns=None, namespace=""):
    for pattern in patterns or get_resolver().url_patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else namespace)
        else:
            name = f"{namespace}{pattern.name}"
            assert pattern.name, f"{pattern} needs a name"
            yield (
                name,
                reverse(name, kwargs={key: ARGUMENTS.get(key, MISSING) for key in pattern.pattern.regex.groupindex}),
            )


def is_refusal(response):
    return response.status_code in (401, 403) or response.get("Location", "").startswith("/login/?next=")


def test_the_table_lists_exactly_the_routes_that_exist():
    assert {name for name, _ in routes()} == {name.partition("/")[0] for name in ALLOWED}


@pytest.mark.parametrize("caller", ["nobody", "recruiter", "annotator", "admin"])
def test_each_route_opens_to_its_roles_alone_under_a_strict_policy(edition, client_as, caller):
    def new_client():
        return Client() if caller == "nobody" else client_as(caller)

    wrong, client = [], new_client()
    for name, url in routes():
        for method in METHODS:
            response = (new_client() if name == "logout" else client).generic(method, url)
            allowed = caller in ALLOWED.get(f"{name}/{method}", ALLOWED.get(name, ()))
            if response.status_code >= 500 or (response.status_code != 405 and is_refusal(response) == allowed):
                wrong.append((name, method, response.status_code))
            policy = response["Content-Security-Policy"]
            assert "default-src 'self'" in policy, name
            assert "unsafe" not in policy, name
    assert wrong == []


def test_a_person_with_no_role_can_only_manage_their_account(edition, person):
    client, nobody_special = Client(), person("annotator")
    nobody_special.groups.clear()
    client.force_login(nobody_special)
    opened = {name for name, url in routes() if client.get(url).status_code not in (403, 405)}
    assert opened == {"login", "set_language", "choose_password", "health", "readiness", "account"}


def test_no_route_takes_a_session_post_without_its_csrf_token(edition, person):
    client = Client(enforce_csrf_checks=True)
    client.force_login(person("admin"))
    for name, url in routes():
        # An API route turns down a type of body that it does not read before it looks for the token.
        answer = client.post(url, {"a": 1})
        if answer.status_code == 415:
            answer = client.post(url, {"a": 1}, "application/json")
        assert "This form has expired" in answer.text or "CSRF Failed" in answer.text, name
