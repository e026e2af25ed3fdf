"""A person's own password and API tokens."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from romulus.accounts.forms import TokenForm
from romulus.accounts.models import ApiToken
from romulus.roles import SignedInRequest


@never_cache
@sensitive_post_parameters()
def account(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    return _change_password(request) if "old_password" in request.POST else _create_token(request)


@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(request.user.api_tokens, pk=pk)
    token.delete()
    messages.success(request, gettext("The token “%(name)s” is revoked.") % {"name": token.name})
    return redirect("account")


def _change_password(request: SignedInRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST)
    if not form.is_valid():
        return _page(request, password_form=form)
    update_session_auth_hash(request, form.save())
    messages.success(request, gettext("Your password is changed, and your other sessions are signed out."))
    return redirect("account")


def _create_token(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(request.POST)
    if not form.is_valid():
        return _page(request, token_form=form)
    name, after = form.cleaned_data["name"], form.cleaned_data["after"]
    if after is not None and request.user.api_tokens.filter(name=name, pk__gt=after).exists():  # a reload
        repeated = gettext("The token “%(name)s” was already created, and cannot be shown again.")
        messages.info(request, repeated % {"name": name})
        return redirect("account")
    # No redirect: it would mean keeping the secret in a session or a cookie.
    return _page(request, secret=ApiToken.objects.issue(request.user, name))


def _page(request: SignedInRequest, **context: Any) -> HttpResponse:
    blank: dict[str, Any] = {
        "password_form": PasswordChangeForm(request.user),
        "token_form": TokenForm(),
        "tokens": request.user.api_tokens.order_by("-pk"),
        "secret": "",
    }
    context = blank | context
    context["password_form"].fields["old_password"].widget.attrs["autofocus"] = False
    return render(request, "accounts/account.html", context)
