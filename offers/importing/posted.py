"""Offers that arrive with no file. They are kept under one import per person and day, so that each has an owner."""

from collections import Counter
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import F
from django.utils import timezone

from offers.importing.storing import Incoming, Stored, store_offers
from offers.models import Import


def store_posted(batch: Sequence[Incoming], user: User, *, urgent: bool = False) -> list[Stored]:
    today = {"name": f"API {timezone.localdate()}", "created_by": user, "status": Import.Status.DONE, "size": 0}
    origin = Import.objects.filter(**today).first() or Import.objects.create(**today, total=0)
    stored = store_offers(batch, origin=origin, urgent=urgent)
    counts = {"total": len(stored), **Counter(outcome.change.value for outcome in stored)}
    Import.objects.filter(pk=origin.pk).update(**{name: F(name) + count for name, count in counts.items()})
    return stored
