"""The admin's pages for adding people, setting their roles and disabling them."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from romulus.accounts.forms import AccessForm, NewPersonForm
from romulus.accounts.people import password_path
from romulus.errors import UserError
from romulus.roles import Role, SignedInRequest, role_required


@role_required(Role.ADMIN)
@never_cache
@sensitive_post_parameters("password")
def people(request: SignedInRequest) -> HttpResponse:
    form = NewPersonForm(request.POST or None)
    if form.is_valid():
        added = form.create()
        messages.success(request, gettext("%(name)s is added.") % {"name": added.username})
        return redirect("people") if added.has_usable_password() else _show_link(request, added)
    everyone = User.objects.order_by("-is_active", "username").prefetch_related("groups")
    rows = [(someone, [role.label for role in _given_roles(someone)]) for someone in everyone]
    return render(request, "accounts/people.html", {"form": form, "rows": rows})


@role_required(Role.ADMIN)
def person(request: SignedInRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(User, pk=pk)
    initial = {"roles": _given_roles(shown), "active": shown.is_active}
    form = AccessForm(request.POST or None, instance=shown, initial=initial)
    if form.is_valid():
        try:
            form.apply()
        except UserError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, gettext("%(name)s is saved.") % {"name": shown.username})
            return redirect("home" if shown == request.user else "people")
    return render(request, "accounts/person.html", {"form": form, "person": shown, "active": initial["active"]})


@role_required(Role.ADMIN)
@require_POST
@never_cache
def password_link(request: SignedInRequest, pk: int) -> HttpResponse:
    return _show_link(request, get_object_or_404(User, pk=pk, is_active=True))


def _show_link(request: SignedInRequest, someone: User) -> HttpResponse:
    link = request.build_absolute_uri(password_path(someone))
    context = {"person": someone, "link": link, "days": settings.PASSWORD_RESET_TIMEOUT // 86400}
    return render(request, "accounts/password_link.html", context)


def _given_roles(someone: User) -> list[Role]:
    """As ticked: without those that being an admin implies, and whether or not the person is disabled."""
    names = {group.name for group in someone.groups.all()}
    return [role for role in Role if role in names or (role == Role.ADMIN and someone.is_superuser)]
