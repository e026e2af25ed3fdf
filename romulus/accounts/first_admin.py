"""The link that creates a new installation's first admin: only someone who can run its commands ever sees it."""

from datetime import timedelta

from django.conf import settings
from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse

from romulus.accounts.people import has_admin
from romulus.serving.server import address_at

VALIDITY = timedelta(days=1)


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
