"""Changing people's roles and access, without ever leaving the installation with no admin."""

import secrets
from collections.abc import Collection

from axes.utils import reset as lift_lockout
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import Group, User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext

from romulus.accounts.models import PasswordLink
from romulus.errors import UserError
from romulus.roles import Role, set_roles


class LinkTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        nonce = PasswordLink.objects.filter(user=user).values_list("nonce", flat=True).first() or ""
        return super()._make_hash_value(user, timestamp) + nonce


def has_admin() -> bool:
    return User.objects.filter(Q(groups__name=Role.ADMIN) | Q(is_superuser=True), is_active=True).exists()


def lock_admins() -> None:
    """Make changes to the set of admins wait their turn, or two admins could disable each other at once."""
    Group.objects.select_for_update().get_or_create(name=Role.ADMIN)


@transaction.atomic
def change_access(person: User, *, roles: Collection[str], active: bool) -> None:
    lock_admins()
    had_admin = has_admin()
    person.is_active = active
    person.is_superuser &= Role.ADMIN in roles  # `createsuperuser` makes admins too
    person.save(update_fields=["is_active", "is_superuser"])
    set_roles(person, *roles)
    if had_admin and not has_admin():
        raise UserError(gettext("This is the last admin: make someone else an admin first."))
    if not active:
        _sign_out(person)


def set_password(person: User, password: str) -> None:
    """This also ends the person's sessions, which are tied to the password."""
    person.set_password(password)
    person.save(update_fields=["password"])
    lift_lockout(username=person.username)


def password_path(person: User) -> str:
    """Where a person chooses a password: it works once, for PASSWORD_RESET_TIMEOUT, and until another is made."""
    _void_links(person)
    token = LinkTokens().make_token(person)
    return reverse("choose_password", args=[urlsafe_base64_encode(force_bytes(person.pk)), token])


def _void_links(person: User) -> None:
    PasswordLink.objects.update_or_create(user=person, defaults={"nonce": secrets.token_hex(16)})


def _sign_out(person: User) -> None:
    """Delete rather than suspend, so that enabling the person again revives nothing."""
    person.api_tokens.all().delete()
    _void_links(person)
    live = Session.objects.filter(expire_date__gt=timezone.now())
    theirs = [session.pk for session in live if session.get_decoded().get(SESSION_KEY) == str(person.pk)]
    Session.objects.filter(pk__in=theirs).delete()
