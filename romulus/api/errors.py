"""The one shape of every error under /api/v1/."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core import exceptions as django_errors
from django.http import Http404
from django.utils.translation import gettext
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.settings import api_settings

from romulus.errors import Conflict, UserError

CODES = {
    400: "invalid",
    401: "not_authenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    429: "throttled",
    500: "server_error",
}
MAX_DETAILS = 50


class ErrorDetailSerializer(serializers.Serializer):
    field = serializers.CharField(help_text="A path such as `offers.2.title`; empty for the request as a whole.")
    message = serializers.CharField()


class ProblemSerializer(serializers.Serializer):
    code = serializers.ChoiceField(list(CODES.values()))
    message = serializers.CharField(help_text="For people, in the language of `Accept-Language`.")
    details = ErrorDetailSerializer(many=True)


class ErrorSerializer(serializers.Serializer):
    error = ProblemSerializer()


def error_body(status: int, message: str, details: list[dict[str, str]] | None = None) -> dict[str, Any]:
    return {"error": {"code": CODES[status], "message": _encodable(message), "details": details or []}}


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answer for a caller's mistake; anything else goes on to be logged, and to `server_error`."""
    from rest_framework.views import exception_handler  # importing it loads the settings that name this module

    error = _as_api_error(error)
    if (response := exception_handler(error, context)) is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        details = list(_details(error.detail))[:MAX_DETAILS]
        response.data = error_body(400, ": ".join(filter(None, details[0].values())), details)
    else:
        response.data = error_body(response.status_code, str(error))
    return response


def refusal(status: int, message: str) -> exceptions.APIException:
    error = exceptions.APIException(message)
    error.status_code = status
    return error


def _as_api_error(error: Exception) -> Exception:
    match error:
        case UserError():
            return refusal(409 if isinstance(error, Conflict) else 400, str(error))
        case django_errors.ValidationError():
            return exceptions.ValidationError(serializers.as_serializer_error(error))
        case django_errors.RequestDataTooBig():
            limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20
            return refusal(413, gettext("A request is at most %(limit)d MB, files apart.") % {"limit": limit})
        case django_errors.TooManyFieldsSent() | django_errors.TooManyFilesSent():
            return refusal(413, gettext("The request has too many fields."))
        case django_errors.PermissionDenied():
            return exceptions.PermissionDenied(str(error) or None)
        case Http404():
            return exceptions.NotFound()
    return error


def _details(detail: Any, path: tuple[str, ...] = ()) -> Iterator[dict[str, str]]:
    if isinstance(detail, str):
        yield {"field": _encodable(".".join(path)), "message": _encodable(detail)}
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        unnamed = key == api_settings.NON_FIELD_ERRORS_KEY or (isinstance(detail, list) and isinstance(inner, str))
        yield from _details(inner, path if unnamed else (*path, str(key)))


def _encodable(text: str) -> str:
    """A message may quote its input, and JSON can carry half a surrogate pair that UTF-8 cannot."""
    return text.encode(errors="replace").decode()
