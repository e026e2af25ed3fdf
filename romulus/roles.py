"""The three roles, kept as groups; the guard that views wear, and the links of the top bar that each role sees."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib.auth.models import AnonymousUser, Group, User
from django.core.exceptions import PermissionDenied
from django.db import models
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class Role(models.TextChoices):
    RECRUITER = "recruiter", _("Recruiter")
    ANNOTATOR = "annotator", _("Annotator")
    ADMIN = "admin", _("Admin")


ANYONE = tuple(Role)


class SignedInRequest(HttpRequest):
    """The type of a request that the login middleware let through."""

    user: User


def roles_of(user: User | AnonymousUser) -> frozenset[str]:
    """The roles that a person may act in: an admin has all three."""
    if "_roles" not in vars(user):
        remember_roles(user, set(user.groups.values_list("name", flat=True)) if user.is_active else set())
    return vars(user)["_roles"]


def remember_roles(user: User | AnonymousUser, groups: set[str]) -> None:
    vars(user)["_roles"] = frozenset(Role.values if user.is_superuser or Role.ADMIN in groups else groups)


def has_role(user: User | AnonymousUser, *roles: Role) -> bool:
    return not roles_of(user).isdisjoint(roles)


def set_roles(user: User, *roles: str) -> None:
    user.groups.set(Group.objects.get_or_create(name=role)[0] for role in roles)
    vars(user).pop("_roles", None)


def role_required(*roles: Role) -> Callable[[View], View]:
    """Open a view to people who have one of these roles."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not has_role(request.user, *roles):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return cast(View, guarded)

    return guard


def role_context(request: HttpRequest) -> dict[str, frozenset[str]]:
    return {"roles": roles_of(getattr(request, "user", AnonymousUser()))}


SECTIONS = (
    ("dashboard:home", _("Dashboard"), (Role.ADMIN,)),
    ("review:screen", _("Review"), (Role.ANNOTATOR,)),
    ("offers:imports", _("Imports"), (Role.RECRUITER,)),
    ("offers:list", _("Offers"), ANYONE),
    ("categorizer:try", _("Try it"), ANYONE),
    ("ontology:browse", "ROME", ANYONE),
    ("matching:list", _("Matching"), (Role.ANNOTATOR,)),
    ("people", _("People"), (Role.ADMIN,)),
)


def navigation_context(request: HttpRequest) -> dict[str, Any]:
    roles = role_context(request)["roles"]
    links = []
    for name, label, allowed in SECTIONS:
        if not roles.isdisjoint(allowed):
            url = reverse(name)
            links.append({"url": url, "label": label, "current": request.path.startswith(url)})
    return {"navigation": links}
