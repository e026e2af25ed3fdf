"""The fair sample as it is written: which offers are drawn, and the first answer that each gets.

Nothing else writes `LedgerEntry` or draws an audit. `evidence.py` reads it, and `threshold.py` acts on what it says.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from categorizer.models import LedgerEntry, LedgerQuerySet
from correctness.models import System
from correctness.policy import policy_of
from offers.models import Assignment, Decision, Offer, OfferQuerySet
from offers.standing import SETTLED_FIELDS, settle
from ontology.catalogue import Catalogue, active_catalogue, catalogue_of
from romulus.background import runs
from romulus.background.models import Run

Origin, Retired = LedgerEntry.Origin, LedgerEntry.Retired

SMALLEST_SAMPLE, FULL_SAMPLE = 300, 1000
STEP, RESERVE = 50, 5  # stored offers are drawn so many at a time, when so few are left to serve
HIGHEST_SHARE = 0.05
CHECK_EVERY = 25  # answers; one that contradicts the model is weighed at once
SLIP = timedelta(minutes=10)  # an answer undone sooner was a slip of the hand, and later a second look
MOST_STRANDED = 0.05
BATCH = 500


def is_drawn(group: int, share: float) -> bool:
    """Keyed on the group and the secret key alone: blind to the text, and the same for reposts and for a retry."""
    return _keyed(str(group)) < share * 2**64


def needed_share() -> float:
    """The share of incoming offers that renews a full sample within its lifetime."""
    if _is_young() and _audits().count() < FULL_SAMPLE:
        return 0  # `draw_from_stored` does it all, in an order that owes nothing to a file's
    return min(HIGHEST_SHARE, FULL_SAMPLE / max(_recent_offers().count(), 1))


def wanted_size() -> int:
    """A full sample pays for itself on many offers only, so it never takes more than half of them."""
    if not _is_young():
        return SMALLEST_SAMPLE
    return max(SMALLEST_SAMPLE, _traffic().order_by("-pk")[: 2 * FULL_SAMPLE].count() // 2)


def is_exhausted() -> bool:
    """Whether only new offers can add to the sample."""
    return not _waiting().exists() and not _drawable().exists()


def fill_sample() -> bool:
    """Called before offers are served. Draws more if need be, and says whether the sample should be served first."""
    sizes = _audits().aggregate(drawn=Count("pk"), answered=Count("decision"))
    drawn, answered = sizes["drawn"], sizes["answered"]
    if answered >= FULL_SAMPLE:
        return False
    running_out = drawn < FULL_SAMPLE and _waiting().filter(passed_over=False)[:RESERVE].count() < RESERVE
    if running_out and policy_of(System.OFFERS).audits_as_needed:
        draw_from_stored(min(STEP, wanted_size() - drawn))
    return answered < SMALLEST_SAMPLE or answered < wanted_size()


@transaction.atomic
def draw_from_stored(count: int) -> None:
    """Groups are numbered by a hash, so their order, from a secret place, is a random order that an index serves."""
    if count <= 0:
        return
    frame, start = _drawable().order_by("group"), _keyed("start") >> 1
    chosen: dict[int, int] = {}
    for part in (frame.filter(group__gte=start), frame.filter(group__lt=start)):
        for group, pk in part.values_list("group", "pk")[: count - len(chosen)]:
            chosen.setdefault(group, pk)
    # A reviewer must not wait for a batch that is being written. Its offers stay first in line for the next draw.
    free = Offer.objects.filter(pk__in=chosen.values()).select_for_update(no_key=True, skip_locked=True)
    locked = {offer.pk: offer for offer in free}
    offers, catalogue = [locked[pk] for pk in chosen.values() if pk in locked], active_catalogue()
    for offer in offers:
        offer.audit = True
        settle(offer, catalogue)
    Offer.objects.save_all(offers, ["audit", *SETTLED_FIELDS])
    enter([offer.pk for offer in offers], Origin.STORED)


def enter(offer_ids: Sequence[int], origin: str = Origin.INCOMING) -> None:
    """Record drawn offers, in this order. One that is routed again before its answer keeps up with its assignment."""
    if not offer_ids:
        return
    found = Offer.objects.with_text().in_bulk(offer_ids)
    for entry in LedgerEntry.objects.filter(offer__in=found, decision=None).defer("text"):
        offer = found[entry.offer_id]
        if entry.text_hash != offer.text_hash:
            entry.delete()  # nobody can be shown that text any more, so the new one takes its place
        elif assignment := _assignment(offer):
            LedgerEntry.objects.filter(pk=entry.pk).update(**assignment)
    offers = [found[pk] for pk in offer_ids if pk in found]
    answers = _first_answers([offer.group for offer in offers])
    entries = (_entry(offer, origin, decision_id=answers.get(offer.group), **_assignment(offer)) for offer in offers)
    LedgerEntry.objects.bulk_create(entries, batch_size=BATCH, ignore_conflicts=True)


def waiting_ids(limit: int = 200) -> list[int]:
    """The offers to serve next. `evidence.py` counts on their being served in the order of the draw."""
    waiting = _waiting().filter(offer__queued=True).order_by("passed_over", "pk")
    return list(waiting.values_list("offer", flat=True)[:limit])


def pass_over(group: int) -> None:
    """Someone skipped or flagged this offer. Those are the hard ones, so it counts as wrong until it is answered."""
    if LedgerEntry.objects.filter(group=group, decision=None, passed_over=False).update(passed_over=True):
        request_check()


def record(decisions: Sequence[Decision]) -> None:
    """Keep the first answer. Later ones are sought where the model disagrees, so they could only flatter it."""
    if imported := [decision for decision in decisions if decision.kind == Decision.Kind.IMPORT]:
        waiting = LedgerEntry.objects.filter(group__in=[decision.group for decision in imported], decision=None)
        _answer(list(waiting.values_list("group", flat=True)))
        _enter_imports([decision.pk for decision in imported])
    for decision in decisions:
        if decision.kind == Decision.Kind.UNDO:
            slip = Q(decision=decision.supersedes_id, decision__created_at__gt=timezone.now() - SLIP)
            LedgerEntry.objects.audits().filter(slip).update(decision=None)
        elif decision.kind != Decision.Kind.IMPORT and decision.group is not None:
            _record_review(decision, decision.group)


def catch_up(catalogue: Catalogue) -> None:
    """Follow what happens without a signal: deleted decisions, closed offers, imports marked anew, another edition."""
    unanswered = LedgerEntry.objects.filter(decision=None)
    # An offer is closed whatever the model said of it, so the sample is no less fair without it.
    closed = Q(offer__closed_at__isnull=False, passed_over=False)
    unanswered.filter(closed | Q(origin=Origin.IMPORT)).delete()
    enter(list(unanswered.exclude(text_hash=F("offer__text_hash")).values_list("offer", flat=True)))
    _answer(list(unanswered.filter(offer__decision__isnull=False).values_list("group", flat=True)))
    _enter_imports()
    _follow_edition(catalogue)


def erase(texts: Collection[tuple[int, str]]) -> None:
    """Each is an offer's id and the hash of a text that it no longer holds."""
    held = LedgerEntry.objects.filter(offer__in={offer for offer, _ in texts}).values_list("pk", "offer", "text_hash")
    LedgerEntry.objects.filter(pk__in=[pk for pk, *text in held if tuple(text) in texts]).delete()


def retire_before(entry_id: int) -> None:
    """The offers changed at this entry, so earlier audits and validated imports no longer speak for them."""
    LedgerEntry.objects.filter(Q(pk__lt=entry_id) | Q(origin=Origin.IMPORT)).update(retired=Retired.DRIFT)


def request_check() -> None:
    if not Run.objects.filter(kind="certify", state=Run.State.QUEUED).exists():
        runs.start("certify", {})


def _record_review(decision: Decision, group: int) -> None:
    offer, entry = decision.offer, LedgerEntry.objects.filter(group=group)
    if not entry.filter(decision=None).update(decision=decision):
        if not offer.audit or entry.exists():
            return
        enter([offer.pk])  # drawn, but decided before it was routed
    contradicts = offer.threshold is not None and offer.suggested_code not in decision.codes
    if contradicts or entry.filter(passed_over=True).exists() or _audits().answered().count() % CHECK_EVERY == 0:
        request_check()


def _answer(groups: Sequence[int]) -> None:
    for group, decision in _first_answers(groups).items():
        LedgerEntry.objects.filter(group=group, decision=None).update(decision=decision)


def _first_answers(groups: Sequence[int]) -> dict[int, int]:
    """Offers that are decided already stay in the draw, or it would lack the doubtful ones."""
    return dict(Decision.objects.not_undone().filter(group__in=groups).values_list("group").annotate(Min("pk")))


def _enter_imports(decision_ids: Sequence[int] | None = None) -> None:
    """Rows of representative imports, and those that an export of Γ marks as fair: these, or all that are missing."""
    missing = Decision.objects.standing().filter(
        Q(source_import__representative=True) | Q(source_import__isnull=False, offer__audit=True),
        ~Exists(LedgerEntry.objects.filter(group=OuterRef("offer__group"))),
        offer__ledger_entry=None,
        offer__text_changed=False,
    )
    if decision_ids is not None:
        missing = missing.filter(pk__in=decision_ids)
    rows = list(missing.order_by("pk").values_list("pk", "offer", "source_import", "source_import__created_at"))
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        offers = Offer.objects.with_text().in_bulk([row[1] for row in batch])
        entries = (
            _entry(offers[offer], Origin.IMPORT, decision_id=pk, upload_id=upload, drawn_at=imported_at)
            for pk, offer, upload, imported_at in batch
            if offer in offers
        )
        LedgerEntry.objects.bulk_create(entries, ignore_conflicts=True)


def _follow_edition(catalogue: Catalogue) -> None:
    """An edition's answers count together or not at all: those that survive a split are the easy ones.

    The job kept with a decision saves no answer. It is mostly the model's own, unchecked, and would flatter it.
    """
    entries = LedgerEntry.objects.exclude(retired=Retired.DRIFT)
    carried = defaultdict(list)
    older = entries.filter(decision__isnull=False).exclude(decision__edition=catalogue.edition_id)
    for edition, codes in older.values_list("decision__edition", "decision__codes"):
        carried[edition].append(not codes or bool(catalogue.carry_all(codes, catalogue_of(edition))))
    lost = [edition for edition, kept in carried.items() if kept.count(False) > MOST_STRANDED * len(kept)]
    entries.filter(retired=Retired.EDITION).exclude(decision__edition__in=lost).update(retired="")
    entries.filter(retired="", decision__edition__in=lost).update(retired=Retired.EDITION)


def _entry(offer: Offer, origin: str, **details: object) -> LedgerEntry:
    return LedgerEntry(
        offer=offer, group=offer.group, text=offer.text, text_hash=offer.text_hash, origin=origin, **details
    )


def _assignment(offer: Offer) -> dict[str, object]:
    if offer.threshold is None:
        return {}
    return {"assigned_code": offer.suggested_code, "model_version": offer.model_version}


def _audits() -> LedgerQuerySet:
    return LedgerEntry.objects.audits().current()


def _waiting() -> LedgerQuerySet:
    return _audits().filter(decision=None, offer__closed_at=None)


def _is_young() -> bool:
    """Whether this is the first sample of these offers: none of it has had time to expire."""
    return not LedgerEntry.objects.audits().expired().exists()


def _recent_offers() -> OfferQuerySet:
    return Offer.objects.filter(created_at__gte=timezone.now() - LedgerEntry.LIFETIME)


def _drawable() -> OfferQuerySet:
    entered = LedgerEntry.objects.filter(group=OuterRef("group"))
    return _traffic().filter(~Exists(entered), ledger_entry=None, text_changed=False, closed_at=None)


def _traffic() -> OfferQuerySet:
    """The stored offers that a sample must stand for."""
    assigned = Assignment.objects.filter(offer=OuterRef("pk"))
    offers = _recent_offers().filter(~Q(decision__kind=Decision.Kind.IMPORT) | Exists(assigned))  # the cheap test first
    if LedgerEntry.objects.filter(retired=Retired.DRIFT).exists():
        offers = offers.filter(pk__gte=_audits().aggregate(first=Min("offer", default=0))["first"])
    retired = LedgerEntry.objects.filter(retired=Retired.EDITION)
    if lost := set(retired.values_list("decision__edition", flat=True).distinct()):
        # Offers that were reviewed in those editions cannot be drawn, and their neighbours alone are too easy.
        reviews = Decision.objects.filter(edition__in=lost, offer__audit=False).exclude(kind=Decision.Kind.IMPORT)
        offers = offers.filter(pk__gt=reviews.aggregate(last=Max("offer", default=0))["last"])
    return offers


def _keyed(text: str) -> int:
    return int.from_bytes(salted_hmac("romulus.audit", text, algorithm="sha256").digest()[:8])
