"""Deleting offers and whole imports, with their text wherever it is kept."""

from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from offers.models import Decision, DeletedOffer, GroupFingerprint, Import, Offer
from offers.standing import SETTLED_FIELDS, settle
from ontology.catalogue import active_catalogue
from romulus.background import runs
from romulus.background.models import Queue, Run
from romulus.roles import Role, has_role

BATCH = 500
DRAFT_LIFETIME = timedelta(days=1)


def may_delete(user: User, upload: Import | None) -> bool:
    """Whether this person may delete the import and its offers; `None` stands for offers that came in no file."""
    own = upload is not None and upload.created_by_id == user.pk
    return has_role(user, Role.ADMIN) or (own and has_role(user, Role.RECRUITER))


@transaction.atomic
def delete_offers(ids: Collection[int]) -> None:
    """Their decisions hold their text and so go too; reposts that had inherited one are routed as before it."""
    offers = list(Offer.objects.filter(pk__in=ids).locked().only("source", "external_id", "group"))
    decisions = Decision.objects.filter(offer__in=ids)
    followers = list(Offer.objects.filter(decision__in=decisions).exclude(pk__in=ids).locked())
    for follower in followers:
        follower.decision, follower.text_changed = None, False
        settle(follower, active_catalogue())
    Offer.objects.save_all(followers, ["decision", "text_changed", *SETTLED_FIELDS])
    DeletedOffer.objects.bulk_create(DeletedOffer(offer.pk, offer.source, offer.external_id) for offer in offers)
    Offer.objects.filter(pk__in=ids).delete()
    groups = {offer.group for offer in offers}
    groups.difference_update(Offer.objects.filter(group__in=groups).values_list("group", flat=True).distinct())
    GroupFingerprint.objects.filter(group__in=groups).delete()


@transaction.atomic
def delete_import(upload: Import, user: User | None = None) -> None:
    """Stop the import if it is running, then delete it and the offers that it created, in the background."""
    if upload.run_id:
        Run.objects.filter(pk=upload.run_id).delete()
    if Import.objects.filter(pk=upload.pk).update(status=Import.Status.DELETING):
        queue = Queue.QUICK if upload.rows_done <= BATCH else Queue.BULK
        run = runs.start("delete_import", {"import": upload.pk}, queue=queue, user=user)
        Import.objects.filter(pk=upload.pk).update(run=run)


def run_deletion(run: Run) -> None:
    upload = Import.objects.filter(pk=run.params["import"]).first()
    if upload is None:
        return
    total, done = upload.offers.count(), 0
    while ids := list(upload.offers.values_list("pk", flat=True)[:BATCH]):
        delete_offers(ids)
        done += len(ids)
        run.report(done / max(total, done))
    for rest, size in ((upload.rows, BATCH), (upload.chunks, 5)):
        while ids := list(rest.values_list("pk", flat=True)[:size]):
            rest.filter(pk__in=ids).delete()
    upload.delete()


def discard_old_drafts() -> None:
    Import.objects.filter(status=Import.Status.DRAFT, created_at__lt=timezone.now() - DRAFT_LIFETIME).delete()
