"""Derives where an offer stands from the model's opinion, the rules and people's decisions."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from offers.models import Decision, Offer, OfferQuerySet
from offers.signals import edition_wanted
from ontology.catalogue import Catalogue, active_catalogue, catalogue_of

SETTLED_FIELDS = ("status", "code", "label", "queued")
DECIDED_FIELDS = ("decision", "text_changed", *SETTLED_FIELDS)
OPINION_FIELDS = (
    "model_version",
    "suggested_code",
    "correctness",
    "suggestions",
    "suggested_jobs",
    "threshold",
    "error",
)


def settle(offer: Offer, catalogue: Catalogue) -> None:
    """Set SETTLED_FIELDS, in memory. A decision on the present text always wins, then a rule."""
    if answer := offer.answer:
        offer.status = Offer.Status.VALIDATED if answer.codes else Offer.Status.NO_CATEGORY
        offer.code, offer.label = _primary(answer, catalogue)
        offer.queued = False
        return
    if (rule := offer.ruled_by) and (code := rule.code_in(catalogue)) is not None:
        offer.status = Offer.Status.AUTO if code else Offer.Status.NO_CATEGORY
        offer.code, offer.label = code, catalogue.labels.get(code, "")
        offer.queued = offer.audit and offer.closed_at is None
        return
    if offer.error:
        offer.status = Offer.Status.FAILED
    elif offer.model_version is None:
        offer.status = Offer.Status.PENDING
    else:
        offer.status = Offer.Status.REVIEW if offer.threshold is None or offer.text_changed else Offer.Status.AUTO
    offer.code = offer.suggested_code
    offer.label = offer.code and _catalogue_of_model(offer.model_version, catalogue).labels.get(offer.code, "")
    waits = offer.status == Offer.Status.REVIEW or (offer.audit and offer.status == Offer.Status.AUTO)
    offer.queued = waits and offer.closed_at is None


def find_decisions(offers: Sequence[Offer]) -> None:
    """Set `decision` and `text_changed` from the history, in memory, after a change of text, an undo or a deletion.

    The latest person to judge this text or a repost of it wins; then a validated import, the offer's own first.
    Failing that, an offer that was decided keeps its decision on another text, and a person must look again.
    """
    shared = group_decisions({offer.group for offer in offers})
    on_text: dict[tuple[int, str], Decision] = {}
    on_any_text: dict[int, Decision] = {}
    own = Decision.objects.not_undone().filter(offer__in={o.pk for o in offers if o.pk}).select_related("user")
    for decision in sorted(own, key=_precedence):
        on_text[decision.offer_id, decision.text.digest()] = on_any_text[decision.offer_id] = decision
    for offer in offers:
        mine, theirs = on_text.get((offer.pk, offer.text_hash)), shared.get(offer.group)
        if theirs and theirs.offer_id != offer.pk and (not mine or _overrules(theirs, mine)):
            offer.decision, offer.text_changed = theirs, False
        elif mine or offer.decision_id is None:
            offer.decision, offer.text_changed = mine, False
        else:
            offer.decision = on_any_text.get(offer.pk)
            offer.text_changed = offer.decision is not None


def group_decisions(groups: Collection[int]) -> dict[int, Decision]:
    """The decision that a newcomer to each group of reposts inherits."""
    by_group = Decision.objects.not_undone().filter(group__in=groups).values_list("group")
    latest = by_group.annotate(person=Max("pk", filter=~Q(kind=Decision.Kind.IMPORT)), anyone=Max("pk"))
    chosen = {group: person or anyone for group, person, anyone in latest}
    decisions = Decision.objects.select_related("user").defer("judged").in_bulk(chosen.values())
    return {group: decisions[pk] for group, pk in chosen.items() if pk in decisions}


def resettle_decided(catalogue: Catalogue, batch: int = 1000) -> None:
    """Show decided offers in the codes of a newly activated edition. The decisions themselves do not change."""
    ids = list(Offer.objects.filter(status=Offer.Status.VALIDATED).order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), batch):
        offers = Offer.objects.filter(pk__in=ids[start : start + batch]).locked_with_decisions()
        before = [(offer.code, offer.label) for offer in offers]
        for offer in offers:
            settle(offer, catalogue)
        changed = [offer for offer, shown in zip(offers, before, strict=True) if (offer.code, offer.label) != shown]
        Offer.objects.save_all(changed, SETTLED_FIELDS)


@transaction.atomic
def set_closed(offers: OfferQuerySet, closed: bool) -> None:
    """A closed offer leaves the queue and keeps its answer."""
    changed, catalogue = offers.filter(closed_at__isnull=closed).locked_with_decisions(), active_catalogue()
    for offer in changed:
        offer.closed_at = timezone.now() if closed else None
        settle(offer, catalogue)
    Offer.objects.save_all(changed, ["closed_at", *SETTLED_FIELDS])


def forget_opinion(offer: Offer) -> None:
    """Reset OPINION_FIELDS, in memory, for an offer that is to be scored afresh. Routing finds its rule again."""
    offer.rule = None
    for name in OPINION_FIELDS:
        setattr(offer, name, Offer._meta.get_field(name).get_default())  # type: ignore[union-attr]


@lru_cache(maxsize=64)
def _catalogue_of_model(version: int | None, active: Catalogue) -> Catalogue:
    """A model's code keeps the meaning that it had in its edition: in another, it may be another job's."""
    [(_, edition_id)] = edition_wanted.send(Offer, version=version)
    return catalogue_of(edition_id) if edition_id else active


def _precedence(decision: Decision) -> tuple[bool, int]:
    return decision.by_person, decision.pk


def _overrules(reposts: Decision, own: Decision) -> bool:
    return reposts.by_person and _precedence(reposts) > _precedence(own)


def _primary(decision: Decision, catalogue: Catalogue) -> tuple[str, str]:
    if not decision.codes:
        return "", ""
    if carried := decision.codes_in(catalogue):
        return carried[0], catalogue.labels[carried[0]]
    return decision.codes[0], catalogue_of(decision.edition_id).labels[decision.codes[0]]
