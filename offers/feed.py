"""The feed of changed and deleted offers, for systems that poll.

A cursor on the time of the change would pass over a transaction that commits after a later one. So a change clears
its row's `feed_batch`, and pollers number the cleared rows that they can see: a late commit gets a later number.
"""

from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet

from offers.models import DeletedOffer, Feed, Offer


class Position(NamedTuple):
    batch: int = 0
    offer_id: int = 0

    @classmethod
    def of(cls, change: Offer | DeletedOffer) -> "Position":
        return cls(change.feed_batch or 0, change.pk)


class Changes(NamedTuple):
    changes: list[Offer | DeletedOffer]
    position: Position
    more: bool


def changes_after(position: Position, limit: int, *, since: datetime | None = None) -> Changes:
    """Each offer that changed after this position, once and as it now stands."""
    wanted = Q(changed_at__gte=since) if since else Q()
    offers, deletions = Offer.objects.filter(wanted), DeletedOffer.objects.filter(wanted)
    _number_fresh(offers, deletions, limit + 1)
    # The two tables are read one after the other, so a batch that appears in between must be left to the next poll.
    last_batch = Feed.objects.values_list("last_batch", flat=True).first() or 0
    after = Q(feed_batch__range=(position.batch, last_batch)) & ~Q(feed_batch=position.batch, pk__lte=position.offer_id)
    found: list[Offer | DeletedOffer] = [
        *offers.filter(after).with_decision().order_by("feed_batch", "pk")[: limit + 1],
        *deletions.filter(after).order_by("feed_batch", "pk")[: limit + 1],
    ]
    page = sorted(found, key=Position.of)[:limit]
    return Changes(page, Position.of(page[-1]) if page else position, len(found) > limit)


def _number_fresh(offers: QuerySet[Offer], deletions: QuerySet[DeletedOffer], count: int) -> None:
    offers, deletions = offers.filter(feed_batch=None), deletions.filter(feed_batch=None)
    if not offers.exists() and not deletions.exists():
        return  # the usual poll takes no lock
    with transaction.atomic():
        feed, _ = Feed.objects.select_for_update().get_or_create(pk=1)
        feed.last_batch += 1
        feed.save()
        changed, deleted = _oldest(offers, count), _oldest(deletions, count)
        DeletedOffer.objects.filter(pk__in=deleted).update(feed_batch=feed.last_batch)
        # A deletion must never come after the new offer that took its external id.
        if len(deleted) < count:
            Offer.objects.filter(pk__in=changed).update(feed_batch=feed.last_batch)


def _oldest(rows: QuerySet[Any], count: int) -> list[int]:
    """A row that is being written stays fresh, so there is no need to wait for it."""
    free = rows.select_for_update(skip_locked=True, no_key=True)
    return list(free.order_by("changed_at", "pk").values_list("pk", flat=True)[:count])
