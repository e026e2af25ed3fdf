"""Deleting offers and imports. An offer lives while a row refers to it, and a text while a row or an offer holds it."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from functools import partial
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from offers.erasure import Held, erase_decisions, erase_unheld, heirs_of, held_texts
from offers.importing.storing import Incoming, rewrite
from offers.models import Decision, DeletedOffer, EarlierText, Import, ImportRow, Offer, StoredText, held_by
from offers.models.bulk import lock_texts, retrying
from offers.signals import decisions_erased, offers_need_scoring, texts_erased
from offers.standing import DECIDED_FIELDS, find_decisions, settle
from ontology.catalogue import active_catalogue
from romulus.background import runs
from romulus.background.models import Queue, Run
from romulus.roles import Role, has_role

BATCH = 500
DRAFT_LIFETIME = timedelta(days=1)


def may_delete(user: User, upload: Import | None) -> bool:
    own = upload is not None and upload.created_by_id == user.pk
    return has_role(user, Role.ADMIN) or (own and has_role(user, Role.RECRUITER))


def may_delete_offer(user: User, offer: Offer) -> bool:
    """Deleting an offer takes its row out of every import, so they must all be this person's."""
    others = offer.rows.exclude(upload__created_by=user)
    return has_role(user, Role.ADMIN) or (may_delete(user, offer.origin) and not others.exists())


def may_close(user: User, offer: Offer) -> bool:
    return may_delete(user, offer.origin) or offer.rows.filter(upload__created_by=user).exists()


class Consequences(NamedTuple):
    """Of deleting an import."""

    offers: int  # that go
    kept: int  # since other imports hold them
    reverted: int  # of those kept, how many return to an earlier text
    decisions: int  # people's, on texts that go
    validations: int  # its own codes, that no other import repeats


def consequences(upload: Import) -> Consequences:
    offers = Offer.objects.filter(held_by(upload.pk))
    others = ImportRow.objects.filter(offer=OuterRef("pk")).exclude(upload=upload)
    kept = offers.filter(Exists(others))
    reverted = kept.alias(next=Subquery(others.order_by("-pk").values("content__body")[:1])).exclude(next=F("body"))
    decisions = Decision.objects.not_undone().filter(offer__in=offers)
    by_people = decisions.exclude(kind=Decision.Kind.IMPORT).order_by("pk")
    lost = 0
    for start in range(0, by_people.count(), BATCH):
        part = list(by_people[start : start + BATCH])
        rows = ImportRow.objects.filter(offer__in={decision.offer_id for decision in part})
        going = held_texts(rows.filter(upload=upload)) - held_texts(rows.exclude(upload=upload))
        part = [decision for decision in part if (decision.offer_id, decision.text.digest()) in going]
        lost += len(part) - len(heirs_of(part, ImportRow.objects.exclude(upload=upload)))
    repeated = ImportRow.objects.filter(decision=OuterRef("pk")).exclude(upload=upload)
    validations = decisions.filter(~Exists(repeated), source_import=upload)
    staying = kept.count()
    return Consequences(offers.count() - staying, staying, reverted.count(), lost, validations.count())


def delete_offers(ids: Collection[int]) -> None:
    """With their rows, texts and decisions. A person's decision passes to a repost that another import holds."""
    listed = list(ids)

    def delete(part: list[int]) -> int | None:
        rows = ImportRow.objects.filter(offer__in=part)
        return _withdraw(part, rows, ImportRow.objects.exclude(upload__in=list(rows.values_list("upload", flat=True))))

    with transaction.atomic():
        erased = [retrying(partial(delete, listed[start : start + BATCH])) for start in range(0, len(listed), BATCH)]
        if first := min(filter(None, erased), default=None):
            decisions_erased.send(Decision, first=first)


@transaction.atomic
def delete_import(upload: Import, user: User | None = None) -> None:
    """Delete it in the background. If it is running, it stops at its next batch; if deleting it failed, try again."""
    if not (upload_now := Import.objects.select_for_update(no_key=True).filter(pk=upload.pk).first()):
        return
    params = {"import": upload.pk}
    if upload_now.status == Import.Status.DELETING and (earlier := upload_now.run):
        if not earlier.finished:
            return
        params = earlier.params
    queue = Queue.QUICK if upload_now.rows_done <= BATCH else Queue.BULK
    run = runs.start("delete_import", params, queue=queue, user=user)
    Import.objects.filter(pk=upload.pk).update(status=Import.Status.DELETING, run=run)


def run_deletion(run: Run) -> None:
    upload = Import.objects.filter(pk=run.params["import"]).first()
    if upload is None:
        return
    total, done = max(upload.rows.count(), 1), 0
    while retrying(partial(_delete_batch, upload, run, min(done / total, 1))):
        done += BATCH
    while ids := list(upload.chunks.values_list("pk", flat=True)[:5]):
        upload.chunks.filter(pk__in=ids).delete()
    with transaction.atomic():
        upload.delete()
        # Once, rather than with each batch, since it sets off a training.
        if first := run.params.get("first_erased"):
            decisions_erased.send(Decision, first=first)


def discard_old_drafts() -> None:
    Import.objects.filter(status=Import.Status.DRAFT, created_at__lt=timezone.now() - DRAFT_LIFETIME).delete()


def _delete_batch(upload: Import, run: Run, progress: float) -> bool:
    run.report(progress)
    rows = dict(upload.rows.order_by("number").values_list("pk", "offer")[:BATCH])
    ids = set(filter(None, rows.values())) if rows else set(upload.offers.values_list("pk", flat=True)[:BATCH])
    if not rows and not ids:
        return False
    # An offer may have several rows in one import. The sum keeps the database to the index by offer.
    repeats = ImportRow.objects.alias(of=F("upload") + 0).filter(offer__in=ids, of=upload.pk)
    going = ImportRow.objects.filter(pk__in={*rows, *repeats.values_list("pk", flat=True)})
    if first := _withdraw(ids, going, ImportRow.objects.exclude(upload=upload)):
        run.params["first_erased"] = min(first, run.params.get("first_erased", first))
        run.own_attempt().update(params=run.params)
    return True


def _withdraw(ids: Collection[int], rows: QuerySet[ImportRow], heirs: QuerySet[ImportRow]) -> int | None:
    """Take these rows away, and leave these offers as if they had never come. Returns the first decision erased."""
    lock_texts(to_delete=True)
    offers, reposts = _lock(ids)
    going = list(rows.values_list("content", "content__body", "decision"))
    before = held_texts(rows)
    rows.delete()
    left = ImportRow.objects.filter(offer__in=ids)
    surviving = _surviving(left)
    gone = [offer for offer in offers if offer.pk not in surviving]
    lost = before - held_texts(left)
    erased = erase_decisions(gone, lost, {decision for *_, decision in going if decision}, heirs)
    staying = [offer for offer in offers if offer.pk in surviving]
    _restate(staying, surviving, before)
    _decide_again([offer for offer in (*staying, *reposts) if offer.decision_id in erased])

    earlier = EarlierText.objects.filter(offer__in=ids).values_list("pk", "offer", "body__digest", "body", "group")
    unheld = [row for row in earlier if row[1] not in surviving or (row[1], row[2].hex) in lost]
    texts_erased.send(Offer, texts=lost)
    EarlierText.objects.filter(pk__in=[row[0] for row in unheld]).delete()
    DeletedOffer.objects.bulk_create(DeletedOffer(offer.pk, offer.source, offer.external_id) for offer in gone)
    Offer.objects.filter(pk__in=[offer.pk for offer in gone]).delete()
    texts = (*(body for _, body, _ in going), *(offer.body_id for offer in gone), *(row[3] for row in unheld))
    erase_unheld(
        contents={content for content, *_ in going},
        texts=set(filter(None, texts)),
        groups={*(offer.group for offer in gone), *(row[4] for row in unheld)},
    )
    return min(erased, default=None)


def _lock(ids: Collection[int]) -> tuple[list[Offer], list[Offer]]:
    """These offers, and the reposts that follow one of their decisions.

    Unlike `locked`, this lock also holds back whoever adds a lease or a flag to one of them.
    """
    own = Decision.objects.filter(offer__in=ids)
    followers = Offer.objects.filter(decision__in=own).values_list("pk", flat=True)
    lock = Offer.objects.select_for_update().order_by("pk")
    found = {offer.pk: offer for offer in lock.filter(pk__in={*ids, *followers})}
    # Someone may have decided one of them while this waited for its lock.
    found |= {offer.pk: offer for offer in lock.filter(decision__in=own)}
    return [o for o in found.values() if o.pk in ids], [o for o in found.values() if o.pk not in ids]


class _Rows(NamedTuple):
    """What the rows of an offer say together."""

    origin: int
    body: int
    urgent: bool
    posted_on: date | None


def _surviving(rows: QuerySet[ImportRow]) -> dict[int, _Rows]:
    summary = rows.values_list("offer").annotate(
        first=Min("pk"),
        last=Max("pk"),
        dated=Max("pk", filter=~Q(posted_on=None)),
        rushed=Count("pk", filter=Q(urgent=True)),
    )
    wanted = {pk for _, *pks, _ in summary for pk in pks}
    read = ImportRow.objects.filter(pk__in=wanted).values_list("pk", "upload", "content__body", "posted_on")
    by_id: dict[int, list[Any]] = {pk: rest for pk, *rest in read}
    return {
        offer: _Rows(by_id[first][0], by_id[last][1], rushed > 0, by_id[dated][2] if dated else None)
        for offer, first, last, dated, rushed in summary
    }


def _restate(offers: Sequence[Offer], surviving: dict[int, _Rows], withdrawn: Held) -> None:
    changed, reverted = [], []
    for offer in offers:
        rows = surviving[offer.pk]
        if (offer.origin_id, offer.urgent, offer.posted_on) != (rows.origin, rows.urgent, rows.posted_on):
            offer.origin_id, offer.urgent, offer.posted_on = rows.origin, rows.urgent, rows.posted_on
            changed.append(offer)
        if offer.body_id != rows.body and (offer.pk, offer.text_hash) in withdrawn:
            reverted.append(offer)
    Offer.objects.save_all(changed, ["origin", "urgent", "posted_on"])
    stored = StoredText.objects.in_bulk({surviving[offer.pk].body for offer in reverted})
    earlier = Incoming.of_all([(o.source, o.external_id, stored[surviving[o.pk].body].text, None) for o in reverted])
    rewrite(list(zip(reverted, earlier, strict=True)), bulk=True)


def _decide_again(orphans: Sequence[Offer]) -> None:
    """For those whose decision was erased. One that was scored while decided has yet to be routed."""
    find_decisions(orphans)
    catalogue = active_catalogue()
    for offer in orphans:
        settle(offer, catalogue)
    Offer.objects.save_all(orphans, DECIDED_FIELDS)
    if waiting := [offer.pk for offer in orphans if offer.status == Offer.Status.REVIEW]:
        offers_need_scoring.send(Offer, ids=waiting, bulk=True)
