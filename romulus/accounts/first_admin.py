"""The link that creates a new installation's first admin: only someone who can run its commands ever sees it."""

from datetime import timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse

from romulus.accounts.people import has_admin

VALIDITY = timedelta(days=1)


def invitation(address: str = "http://127.0.0.1:8000") -> str | None:
    """The line to print, or None once there is an admin."""
    if has_admin():
        return None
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
