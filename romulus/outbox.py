"""The server's side of outbox.js: views that take JSON, answer JSON, and say when a retry is useless."""

import json
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import JsonResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST
from rest_framework.serializers import Serializer

from romulus.errors import UserError
from romulus.roles import SignedInRequest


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
                return JsonResponse({"error": str(error)}, status=HTTPStatus.UNPROCESSABLE_ENTITY)

        return answer

    return decorate


def _fields(body: bytes, shape: type[Serializer]) -> dict[str, Any]:
    try:
        sent = shape(data=json.loads(body))
    except ValueError:
        raise UserError(gettext("The request is not valid JSON.")) from None
    if not sent.is_valid():
        raise UserError(gettext("The request is not valid: check %(fields)s.") % {"fields": ", ".join(sent.errors)})
    return dict(sent.validated_data)
