"""Times and logs each request."""

import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from romulus.monitoring.metrics import RESPONSE_SECONDS, RESPONSES

logger = logging.getLogger("romulus.requests")

POLLED_BY_MACHINES = ("health", "readiness", "metrics")


def observe_requests(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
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
