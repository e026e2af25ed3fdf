"""Derives where an offer stands from the model's opinion and people's decisions."""

from offers.models import Decision, Offer
from ontology.catalogue import Catalogue, catalogue_of

SETTLED_FIELDS = ("status", "code", "label", "queued")
OPINION_FIELDS = ("model_version", "suggested_code", "correctness", "suggestions", "threshold", "error")


def settle(offer: Offer, catalogue: Catalogue) -> None:
    """Set SETTLED_FIELDS, in memory. A person's decision always wins."""
    if offer.decision:
        offer.status = Offer.Status.VALIDATED if offer.decision.codes else Offer.Status.NO_CATEGORY
        offer.code, offer.label = _primary(offer.decision, catalogue)
        offer.queued = False
        return
    if offer.error:
        offer.status = Offer.Status.FAILED
    elif offer.model_version is None:
        offer.status = Offer.Status.PENDING
    else:
        offer.status = Offer.Status.REVIEW if offer.threshold is None else Offer.Status.AUTO
    if offer.code != offer.suggested_code or offer.code in catalogue.labels:
        offer.code, offer.label = offer.suggested_code, catalogue.labels.get(offer.suggested_code, "")
    offer.queued = offer.status == Offer.Status.REVIEW or (offer.audit and offer.status == Offer.Status.AUTO)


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


def forget_opinion(offer: Offer) -> None:
    """Reset OPINION_FIELDS, in memory, for an offer that is to be scored afresh."""
    for name in OPINION_FIELDS:
        setattr(offer, name, Offer._meta.get_field(name).get_default())  # type: ignore[union-attr]


def _primary(decision: Decision, catalogue: Catalogue) -> tuple[str, str]:
    if not decision.codes:
        return "", ""
    source = catalogue_of(decision.edition_id)
    if carried := catalogue.carry_all(decision.codes, source):
        return carried[0], catalogue.labels[carried[0]]
    return decision.codes[0], source.labels[decision.codes[0]]
