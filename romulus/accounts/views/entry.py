"""Getting in: signing in, the first admin, a first password, and where each role lands."""

from typing import Any

from axes.utils import reset as lift_lockout
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from romulus.accounts.forms import FirstAdminForm
from romulus.accounts.people import LinkTokens, has_admin, lock_admins, opens
from romulus.roles import Role, SignedInRequest, roles_of, set_roles

LANDING_PAGES = {Role.ADMIN: "dashboard:home", Role.ANNOTATOR: "review:screen", Role.RECRUITER: "offers:imports"}
BACKEND = "django.contrib.auth.backends.ModelBackend"


def home(request: SignedInRequest) -> HttpResponse:
    for role, page in LANDING_PAGES.items():
        if role in roles_of(request.user):
            return redirect(page)
    raise PermissionDenied


class SignIn(auth_views.LoginView):
    redirect_authenticated_user = True
    extra_context = {"has_admin": has_admin}


class ChoosePassword(auth_views.PasswordResetConfirmView):
    template_name = "registration/choose_password.html"
    success_url = reverse_lazy("home")
    token_generator = LinkTokens()
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def get_user(self, uidb64: str) -> Any:
        person = super().get_user(uidb64)
        return person if person and person.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lockout(username=form.user.username)
        return super().form_valid(form)


@login_not_required
@never_cache
@sensitive_post_parameters()
def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    if not opens(key):
        raise PermissionDenied(
            gettext("This link has expired or was used. While there is no admin, `romulus setup` prints a new one.")
        )
    form = FirstAdminForm(request.POST or None)
    if not form.is_valid():
        return render(request, "registration/first_admin.html", {"form": form})
    login(request, _create_first_admin(form), BACKEND)
    messages.success(request, gettext("Welcome. You can add your colleagues under People."))
    return redirect("home")


@transaction.atomic
def _create_first_admin(form: FirstAdminForm) -> User:
    lock_admins()
    if has_admin():
        raise PermissionDenied
    admin = form.save()
    set_roles(admin, Role.ADMIN)
    return admin
