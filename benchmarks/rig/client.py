"""A signed-in person on one kept-alive loopback connection, with little overhead of its own."""

import http.client
import json
import select
from dataclasses import dataclass
from typing import Any, NamedTuple

from benchmarks.rig.installation import Installation

_ENROL = """
from django.test import Client
from romulus.accounts.models import ApiToken
from romulus.roles import set_roles
user = User.objects.create_user({name!r})
set_roles(user, {role!r})
browser = Client()
browser.force_login(user)
print(ApiToken.objects.issue(user, "rig"), browser.cookies["sessionid"].value)
"""
CSRF_SECRET = "a" * 32


class Credentials(NamedTuple):
    token: str
    session: str


def enrol(installation: Installation, name: str, role: str) -> Credentials:
    return Credentials(*installation.shell(_ENROL.format(name=name, role=role)).split())


@dataclass
class Response:
    status: int
    text: str

    @property
    def json(self) -> Any:
        return json.loads(self.text)


class Client:
    """Uses its token under /api/, and its session elsewhere."""

    def __init__(self, port: int, credentials: Credentials | None = None) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.credentials = credentials

    def get(self, path: str, *, check: bool = True, **headers: str) -> Response:
        return self._request("GET", path, None, check, headers)

    def post(self, path: str, body: object, *, check: bool = True) -> Response:
        return self._request("POST", path, json.dumps(body).encode(), check, {"Content-Type": "application/json"})

    def _request(self, method: str, path: str, body: bytes | None, check: bool, headers: dict[str, str]) -> Response:
        if self.credentials and path.startswith("/api/"):
            headers["Authorization"] = f"Bearer {self.credentials.token}"
        elif self.credentials:
            headers["Cookie"] = f"sessionid={self.credentials.session}; csrftoken={CSRF_SECRET}"
            headers["X-CSRFToken"] = CSRF_SECRET
        self._drop_if_closed()
        self.connection.request(method, path, body, headers)
        answer = self.connection.getresponse()
        response = Response(answer.status, answer.read().decode())
        if check and not 200 <= response.status < 300:
            raise RuntimeError(f"{method} {path} answered {response.status}: {response.text[:500]}")
        return response

    def _drop_if_closed(self) -> None:
        """The server closes an idle connection, which then reads as ready."""
        if self.connection.sock and select.select([self.connection.sock], [], [], 0)[0]:
            self.connection.close()
