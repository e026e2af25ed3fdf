"""What a deletion erases beside the rows: the decisions and texts that nothing surviving has a claim to."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from offers.models import Decision, EarlierText, GroupFingerprint, ImportRow, Offer, RowContent, StoredText

Held = set[tuple[int, str]]  # an offer's id, and the hash of one of its texts


def held_texts(rows: QuerySet[ImportRow]) -> Held:
    pairs = rows.exclude(offer=None).values_list("offer", "content__body__digest").distinct()
    return {(offer, digest.hex) for offer, digest in pairs}


def heirs_of(decisions: Sequence[Decision], rows: QuerySet[ImportRow]) -> dict[int, tuple[int, int]]:
    """By decision, another offer that these rows hold and that reposts the text judged: its id and its text's."""
    reposts = defaultdict(list)
    # A present text is the better heir, since only its decision is in Γ.
    for model, offer in ((Offer, "pk"), (EarlierText, "offer")):
        held = rows.filter(offer=OuterRef(offer), content__body=OuterRef("body"))
        found = model.objects.filter(Exists(held), group__in={d.group for d in decisions if d.group})
        for group, pk, body in found.order_by(offer).values_list("group", offer, "body"):
            reposts[group].append((pk, body))
    heirs = {d.pk: next((heir for heir in reposts[d.group] if heir[0] != d.offer_id), None) for d in decisions}
    return {decision: heir for decision, heir in heirs.items() if heir}


def erase_decisions(
    gone: Sequence[Offer], lost: Held, vouched: Collection[int], heirs: QuerySet[ImportRow]
) -> set[int]:
    """Those on offers that are `gone` or on `lost` texts, and the `vouched` validations that no row now repeats.

    A person's work outlives the offer that they happened to be shown, if a row among `heirs` holds a repost of it.
    Returns the ids of the decisions that were deleted, or passed on in that way.
    """
    whole = {offer.pk for offer in gone}
    found = Decision.objects.filter(offer__in=whole | {offer for offer, _ in lost}).exclude(kind=Decision.Kind.UNDO)
    doomed = [d for d in found if d.offer_id in whole or (d.offer_id, d.text.digest()) in lost]
    erased = {decision.pk for decision in doomed} | _unrepeated(vouched)
    valid = set(Decision.objects.not_undone().filter(pk__in=erased).values_list("pk", flat=True))
    passed_on = _pass_on([decision for decision in doomed if decision.by_person and decision.pk in valid], heirs)
    deleted = erased - passed_on
    Decision.objects.filter(Q(pk__in=deleted) | Q(kind=Decision.Kind.UNDO, supersedes__in=deleted)).delete()
    return erased


def erase_unheld(contents: Collection[int], texts: Collection[int], groups: Collection[int]) -> None:
    """Of these, delete those that nothing refers to any more."""
    RowContent.objects.filter(_unused(ImportRow, "content"), pk__in=contents).defer("packed_cells").delete()
    unheld = [_unused(model, "body") for model in (RowContent, Offer, EarlierText)]
    StoredText.objects.filter(*unheld, pk__in=texts).only("pk").delete()
    GroupFingerprint.objects.filter(_unused(Offer, "group"), _unused(EarlierText, "group"), pk__in=groups).delete()


def _unused(model: type[ImportRow | RowContent | Offer | EarlierText], field: str) -> Q:
    return ~Q(Exists(model.objects.filter(**{field: OuterRef("pk")})))


def _unrepeated(vouched: Collection[int]) -> set[int]:
    """The others become the validations of the earliest import that repeats them."""
    repeated = dict(ImportRow.objects.filter(decision__in=vouched).values_list("decision").annotate(Min("upload")))
    for upload in set(repeated.values()):
        its = [decision for decision, other in repeated.items() if other == upload]
        Decision.objects.filter(pk__in=its).update(source_import=upload)
    return set(vouched) - repeated.keys()


def _pass_on(decisions: Sequence[Decision], rows: QuerySet[ImportRow]) -> set[int]:
    heirs = heirs_of(decisions, rows)
    texts = StoredText.objects.in_bulk({body for _, body in heirs.values()})
    passed = [decision for decision in decisions if decision.pk in heirs]
    for decision in passed:
        decision.offer_id, body = heirs[decision.pk]
        decision.judged = texts[body].text
    Decision.objects.bulk_update(passed, ["offer", "judged"], batch_size=100)
    return {decision.pk for decision in passed}
