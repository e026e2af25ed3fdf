"""What people and API clients see when a request fails outside any view's own handling."""

import sys

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseServerError, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext
from django.views import defaults

from romulus.api.errors import error_body
from romulus.disk import disk_problem
from romulus.errors import Conflict, UserError
from romulus.outbox import refusal


class UserErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, PermissionDenied) and request.headers.get("X-Person") == str(request.user.pk):
            return refusal(gettext("Your role does not allow this."), 403)
        if not isinstance(error, UserError):
            return None
        status = 409 if isinstance(error, Conflict) else 400
        return render(request, "errors/refused.html", {"reason": str(error)}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _for_api(request, 400, gettext("The request could not be read.")) or defaults.bad_request(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    full = disk_problem(sys.exception())
    message = full or gettext("Something went wrong on the server. Its log has the details.")
    return _for_api(request, 500, message) or HttpResponseServerError(render_to_string("500.html", {"full": full}))


def _for_api(request: HttpRequest, status: int, message: str) -> HttpResponse | None:
    in_api = request.path.startswith(reverse("api:no_such_route"))
    return JsonResponse(error_body(status, message), status=status) if in_api else None
