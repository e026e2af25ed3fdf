"""Who is calling, whether their role allows it, and how often they may."""

from collections.abc import Collection, Mapping
from time import time
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.cache import cache
from django.utils.translation import gettext
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from romulus.accounts.models import ApiToken
from romulus.roles import Role, has_role

if TYPE_CHECKING:
    from rest_framework.views import APIView

HOUR = 3600


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if not (token := ApiToken.objects.find(key)):
            raise AuthenticationFailed(gettext("This token is unknown or has been revoked."))
        token.note_use()
        return token.user, token


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Create a token on your account page."}


def allowed_roles(view: "APIView", method: str) -> Collection[Role]:
    """A view's `roles` are one collection, or one for each HTTP method. Without them, nobody is allowed."""
    roles = getattr(view, "roles", ())
    if not isinstance(roles, Mapping):
        return roles
    if not hasattr(view, method.lower()):
        return tuple(Role)  # so that the answer is "method not allowed"
    return roles.get("GET" if method in ("HEAD", "OPTIONS") else method, ())


class HasRole(BasePermission):
    def has_permission(self, request: Request, view: "APIView") -> bool:
        self.message = gettext("Your role does not allow this.")
        return has_role(request.user, *allowed_roles(view, request.method or ""))


class HourlyThrottle(BaseThrottle):
    """One counter per person and hour. REST framework's throttles rewrite a list of every request's time."""

    def allow_request(self, request: Request, view: "APIView") -> bool:
        if not settings.API_REQUESTS_PER_HOUR:
            return True
        key = f"api-requests:{request.user.pk}:{time() // HOUR}"
        cache.add(key, 0, HOUR)
        return cache.incr(key) <= settings.API_REQUESTS_PER_HOUR

    def wait(self) -> float:
        return HOUR - time() % HOUR
