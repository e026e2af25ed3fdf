"""Behind reverse proxies, finds the client's own address, which login throttling and the log go by."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse


def client_address(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def with_client_address(request: HttpRequest) -> HttpResponse:
        if settings.PROXY_COUNT:
            # Each proxy appends the address that it saw; anything further left is the client's own claim.
            hops = request.headers.get("X-Forwarded-For", "").split(",")
            with suppress(IndexError, ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(hops[-settings.PROXY_COUNT].strip()))
        return get_response(request)

    return with_client_address
