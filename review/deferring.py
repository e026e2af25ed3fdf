"""Skipping an offer, and flagging it for an admin."""

from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext

from offers.decisions import lock_group
from review import leases
from review.models import Flag, Skip
from romulus.errors import UserError

MAX_COMMENT = 1000


def skip(user: User, offer_id: int, *, token: UUID | None = None, unticked: bool = False) -> UUID:
    """Colleagues can have the offer at once; this person, after SKIP_TIME. Returns the token that undoes it."""
    return _defer(Skip, user, offer_id, token or uuid4(), unticked=unticked)


def flag(user: User, offer_id: int, comment: str, *, token: UUID | None = None) -> UUID:
    comment = comment.replace("\0", "").strip()
    if not 0 < len(comment) <= MAX_COMMENT:
        raise UserError(gettext("A flag needs a comment of at most %(count)d characters.") % {"count": MAX_COMMENT})
    return _defer(Flag, user, offer_id, token or uuid4(), comment=comment)


def take_back_skips(user: User) -> None:
    Skip.objects.filter(user=user, unticked=False).delete()


@transaction.atomic
def _defer(kind: type[Skip] | type[Flag], user: User, offer_id: int, token: UUID, **details: str | bool) -> UUID:
    offer = lock_group(offer_id)[0]
    deferral, _ = kind.objects.get_or_create(
        token=token, defaults={"offer": offer, "group": offer.group, "user": user, **details}
    )
    if deferral.offer_id != offer_id:
        raise UserError(gettext("This token was already used for another offer."))
    leases.release(user, offer.group)
    return token
