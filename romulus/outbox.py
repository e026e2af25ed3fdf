"""The server's side of outbox.js: views that take JSON, answer JSON, and say when a retry is useless.

An action's answer is a receipt, and the screens show nothing else as done:

    result     what was recorded, in the person's language
    note       anything else worth a glance
    refusals   the parts that were not done as asked, each shown until it is closed
"""

import json
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpRequest, JsonResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST
from rest_framework.serializers import Serializer

from romulus.errors import UserError
from romulus.roles import SignedInRequest

# How long an offer or a leaf stays with the tab that shows it.
LEASE_TIME = timedelta(minutes=10)
GRACE_TIME = timedelta(seconds=45)  # after a page is closed: long enough for a reload to find its work again


def outbox_view(shape: type[Serializer]) -> Callable[[Callable[..., dict[str, Any]]], Callable[..., JsonResponse]]:
    """Call the view with the body's fields, checked against `shape`, as keyword arguments."""

    def decorate(view: Callable[..., dict[str, Any]]) -> Callable[..., JsonResponse]:
        @require_POST
        @wraps(view)
        def answer(request: SignedInRequest, **route: Any) -> JsonResponse:
            # Work kept in a browser must not be credited to whoever signs in there next.
            if request.headers.get("X-Person", str(request.user.pk)) != str(request.user.pk):
                return JsonResponse({}, status=HTTPStatus.UNAUTHORIZED)
            try:
                return JsonResponse(view(request, **route, **_fields(request.body, shape)))
            except UserError as error:
                return refusal(str(error))
            except Http404:
                return refusal(gettext("What you were working on has been deleted."), HTTPStatus.NOT_FOUND)

        return answer

    return decorate


def refusal(reason: str, status: int = HTTPStatus.UNPROCESSABLE_ENTITY) -> JsonResponse:
    """Only this ends the retries: a bare 404 may come from a proxy, while the server restarts."""
    return JsonResponse({"error": reason}, status=status)


def tab_of(request: HttpRequest) -> str:
    """Leases belong to a tab, so that one person's two tabs never show the same item."""
    return "".join(filter(str.isalnum, request.headers.get("X-Tab", "")))[:32]


def _fields(body: bytes, shape: type[Serializer]) -> dict[str, Any]:
    try:
        sent = shape(data=json.loads(body))
    except ValueError:
        raise UserError(gettext("The request is not valid JSON.")) from None
    if not sent.is_valid():
        raise UserError(gettext("The request is not valid: check %(fields)s.") % {"fields": ", ".join(sent.errors)})
    return dict(sent.validated_data)
