"""Taking, keeping and giving up leases."""

from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from offers.models import Offer
from review.models import Lease
from romulus.outbox import LEASE_TIME


def take(user: User, offer: Offer, selection: str, tab: str = "") -> Lease | None:
    """None when someone else was quicker, or the offer has just been deleted."""
    expiry = timezone.now() + LEASE_TIME
    try:
        with transaction.atomic():
            return Lease.objects.create(
                group=offer.group, offer=offer, user=user, tab=tab, selection=selection, expires_at=expiry
            )
    except IntegrityError:
        expired, _ = Lease.objects.filter(group=offer.group, expires_at__lte=timezone.now()).delete()
        return take(user, offer, selection, tab) if expired else None


def renew(user: User, offer_ids: Collection[int], time: timedelta = LEASE_TIME) -> None:
    Lease.objects.filter(user=user, offer__in=offer_ids).update(expires_at=timezone.now() + time)


def release(user: User, group: int) -> None:
    Lease.objects.filter(user=user, group=group).delete()


def release_all(user: User, tab: str = "") -> None:
    Lease.objects.filter(user=user, tab=tab).delete()


def resume(user: User, selection: str, holding: Collection[int] = (), tab: str = "") -> list[Lease]:
    """Return the leases that this tab may pick up again, and drop those that it has moved on from."""
    others = Q(user=user, tab=tab) & ~Q(offer__in=holding)
    if holding:
        renew(user, holding)
    if not Lease.objects.filter(others).exists():  # the usual case, and far cheaper than the join below
        return []
    kept = Lease.objects.filter(others, selection=selection, offer__queued=True, expires_at__gt=timezone.now())
    resumed = list(kept.select_related("offer__body").order_by("expires_at"))
    Lease.objects.filter(others).exclude(pk__in=[lease.pk for lease in resumed]).delete()
    for lease in resumed:
        lease.expires_at = timezone.now() + LEASE_TIME  # one by one, which keeps their order
        Lease.objects.filter(pk=lease.pk, user=user).update(expires_at=lease.expires_at)
    return resumed
