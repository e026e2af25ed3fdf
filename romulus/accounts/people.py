"""People's roles, passwords and one-time links. The installation is never left with no admin."""

import secrets
import sys
from collections.abc import Collection
from datetime import timedelta
from getpass import getpass

from axes.utils import reset as lift_lockout
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import Group, User
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.signing import BadSignature, TimestampSigner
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
from romulus.serving.server import address_at

VALIDITY = timedelta(days=1)  # of the first admin's link, which only someone who can run commands ever sees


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


def invitation(address: str = "") -> str | None:
    """The line to print, or None once there is an admin. By default, it leads to where `serve` will listen."""
    if has_admin():
        return None
    address = address or settings.PUBLIC_URL or address_at(settings.ROMULUS_HOST, settings.ROMULUS_PORT)
    path = reverse("first_admin", args=[_signer().sign("admin")], urlconf="romulus.accounts.urls")
    return f"Create the first admin (this link works once, for a day): {address.rstrip('/')}{path}"


def opens(key: str) -> bool:
    try:
        _signer().unsign(key, max_age=VALIDITY)
    except BadSignature:
        return False
    return not has_admin()


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="romulus.first-admin", sep=".")


def ask_password() -> str:
    """Twice at a terminal, or else the first line of standard input: an argument would stay in the shell's history."""
    if not sys.stdin.isatty():
        password = sys.stdin.readline().rstrip("\r\n")
    elif (password := getpass("Password: ")) != getpass("Again: "):
        raise UserError("The two passwords differ.")
    try:
        validate_password(password)
    except ValidationError as error:
        raise UserError(" ".join(error.messages)) from error
    return password
