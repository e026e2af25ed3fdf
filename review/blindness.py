"""Which offers are decided without seeing Ĉ: audits, and enough others that a hidden Ĉ says nothing."""

from django.db.models import Exists, OuterRef
from django.utils.crypto import salted_hmac

from offers.models import Offer

HIDDEN_SHARE = 0.25


def in_audited_group() -> Exists:
    return Exists(Offer.objects.filter(group=OuterRef("group"), audit=True))


def is_decoy(group: int) -> bool:
    """Fixed for a group, so that asking again shows nothing new."""
    return salted_hmac("romulus.decoy", str(group), algorithm="sha256").digest()[0] < HIDDEN_SHARE * 256


def visible_correctness(offer: Offer) -> float | None:
    """The Ĉ that may be shown before a decision from the queue."""
    # A second review comes out of order, like an audit, so its Ĉ would give it away too.
    hidden = offer.decision_id or is_decoy(offer.group) or Offer.objects.filter(group=offer.group, audit=True).exists()
    return None if hidden else offer.correctness
