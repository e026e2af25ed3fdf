"""Where each role lands after signing in."""

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect

from romulus.roles import Role, SignedInRequest, roles_of

LANDING_PAGES = {Role.ADMIN: "dashboard:home", Role.ANNOTATOR: "review:screen", Role.RECRUITER: "offers:imports"}


def home(request: SignedInRequest) -> HttpResponse:
    for role, page in LANDING_PAGES.items():
        if role in roles_of(request.user):
            return redirect(page)
    raise PermissionDenied
