"""What every request goes through before its view."""

import json
import logging
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from romulus.api.errors import error_body
from romulus.monitoring.metrics import RESPONSE_SECONDS, RESPONSES
from romulus.tables import limits

logger = logging.getLogger("romulus.requests")

POLLED_BY_MACHINES = ("health", "readiness", "metrics")

Handler = Callable[[HttpRequest], HttpResponse]


def accept_chunked(application: WSGIApplication) -> WSGIApplication:
    """Django takes a body of no announced length for an empty one, so measure it first."""

    def with_length(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "HTTP_TRANSFER_ENCODING" not in environ or not environ.get("wsgi.input_terminated"):
            return application(environ, start_response)
        upload = environ.get("CONTENT_TYPE", "").lower().startswith("multipart/")
        limit = limits.FILE_BYTES if upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        with tempfile.SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE) as body:
            # Just past the limit is far enough for the view to refuse it, as it would an announced length.
            while body.tell() <= limit:
                try:
                    if not (chunk := environ["wsgi.input"].read(1 << 16)):
                        break
                except OSError:
                    start_response("400 Bad Request", [("Content-Type", "application/json")])
                    return [json.dumps(error_body(400, "The body's chunks are malformed or cut short.")).encode()]
                body.write(chunk)
            length = body.tell()
            body.seek(0)
            return application(environ | {"wsgi.input": body, "CONTENT_LENGTH": str(length)}, start_response)

    return with_length


def client_address(get_response: Handler) -> Handler:
    """Behind reverse proxies, find the client's own address, which login throttling and the log go by."""

    def with_client_address(request: HttpRequest) -> HttpResponse:
        if settings.PROXY_COUNT:
            # Each proxy appends the address that it saw; anything further left is the client's own claim.
            hops = request.headers.get("X-Forwarded-For", "").split(",")
            with suppress(IndexError, ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(hops[-settings.PROXY_COUNT].strip()))
        return get_response(request)

    return with_client_address


def observe_requests(get_response: Handler) -> Handler:
    def observe(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - started
        # The route's name, not the path: names are few, and a path may hold a search or a password-reset token.
        route = request.resolver_match.view_name if request.resolver_match else "unknown"
        RESPONSES.labels(route, response.status_code).inc()
        RESPONSE_SECONDS.labels(route).observe(seconds)
        if route not in POLLED_BY_MACHINES:
            client = request.META.get("REMOTE_ADDR")
            logger.info("%s %s %s %s %.0f ms", client, request.method, route, response.status_code, 1000 * seconds)
        return response

    return observe
