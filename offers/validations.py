"""Γ as plain records: one standing decision per group of reposts, in the codes of a given edition."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce

from offers.models import Decision, Offer
from offers.records import OfferText
from ontology.catalogue import Catalogue, catalogue_of


class Validation(NamedTuple):
    offer_id: int
    decision_id: int
    group: int
    codes: tuple[str, ...]  # primary first; empty when no category fits
    fair: bool  # part of the fair sample: drawn for audit, or from a representative validated import
    source: str
    decided_at: datetime


def is_fair() -> Q:
    """Whether a decision's offer was picked without regard to the model, as exports of Γ report."""
    imported_fairly = Decision.objects.filter(offer=OuterRef("offer"), source_import__representative=True)
    audited = Offer.objects.filter(group=OuterRef("offer__group"), audit=True)
    return Q(Exists(imported_fairly)) | Q(Exists(audited))


def validations(catalogue: Catalogue) -> list[Validation]:
    """Γ in order of offer id, less the decisions that cannot be carried over to this edition."""
    rows = (
        Decision.objects.standing()
        .annotate(fair=is_fair(), as_judged=Coalesce("group", "offer__group"))
        .order_by("pk")
        .values_list(
            "offer_id", "pk", "as_judged", "codes", "jobs", "fair", "offer__source", "created_at", "edition_id"
        )
    )
    latest = {}
    for offer_id, decision_id, group, codes, jobs, fair, source, decided_at, edition_id in rows.iterator():
        carried = catalogue.carry_all(codes, catalogue_of(edition_id), jobs)
        if carried or not codes:
            latest[group] = Validation(offer_id, decision_id, group, carried, fair, source, decided_at)
    return sorted(latest.values())


def judged_texts(chosen: list[Validation], batch: int = 500) -> Iterator[tuple[Validation, OfferText]]:
    """Each validation with the text that was judged; one whose offer has just been deleted is left out."""
    for start in range(0, len(chosen), batch):
        part = chosen[start : start + batch]
        texts = dict(Decision.objects.filter(pk__in=[v.decision_id for v in part]).values_list("pk", "judged"))
        yield from ((v, OfferText(*texts[v.decision_id])) for v in part if v.decision_id in texts)


def stranded_decisions(catalogue: Catalogue) -> list[Decision]:
    """The standing decisions whose categories have no single equivalent in this edition."""
    older = Decision.objects.standing().exclude(edition=catalogue.edition_id).select_related("offer").defer("judged")
    return [d for d in older.order_by("pk") if d.codes and not d.codes_in(catalogue)]
