"""Scores a batch of stored offers, assigns the confident ones and queues the rest."""

import logging
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q

from categorizer import ledger, rules
from categorizer.engine import Model, Prediction
from categorizer.router import Router
from categorizer.versions import ErasedVersion
from offers.models import Assignment, Decision, Offer, OfferQuerySet
from offers.models.bulk import Among, insert_rows
from offers.records import OfferText
from offers.standing import OPINION_FIELDS, SETTLED_FIELDS, settle
from ontology.catalogue import active_catalogue
from romulus.background.models import Run

logger = logging.getLogger(__name__)

Opinion = tuple[Prediction, tuple[str, ...]]  # with the ROME 4.0 job of each suggestion

TEXT_COLUMNS = ("title", "body__description", "body__profile", "body__company_description")


def score_batch(run: Run) -> None:
    while not score_offers(run.params["ids"]):
        logger.info("The model changed during %s: scoring it again", run)


def score_offers(ids: Sequence[int]) -> bool:
    """Return False, having written nothing, if another version was activated meanwhile."""
    scorer = Router.current()
    rows = list(_open_to_scoring(ids).values_list("pk", "text_hash", *TEXT_COLUMNS))
    try:
        predictions = _predict(scorer.model, [OfferText(*row[2:]) for row in rows])
    except ErasedVersion:
        if Router.current().version == scorer.version:
            raise
        return False
    answers = {(row[0], row[1]): prediction for row, prediction in zip(rows, predictions, strict=True)}
    with transaction.atomic():
        rules.lock(shared=True)
        router, catalogue = Router.current(), active_catalogue()
        if router.version != scorer.version:
            return False
        # Read again under lock: meanwhile a person may have decided an offer, or an import changed its text.
        offers = [o for o in _open_to_scoring(ids).locked_with_decisions() if (o.pk, o.text_hash) in answers]
        for offer in offers:
            _route(offer, answers[offer.pk, offer.text_hash], router)
        rules.attach(offers)
        for offer in offers:
            settle(offer, catalogue)
        Offer.objects.save_all(offers, [*OPINION_FIELDS, "audit", "rule", *SETTLED_FIELDS])
        assigned = (offer for offer in offers if offer.status == Offer.Status.AUTO and not offer.rule_id)
        insert_rows(Assignment, list(map(_assignment, assigned)))
        ledger.enter([offer.pk for offer in offers if offer.audit and not _came_validated(offer)])
    return True


def give_opinions(offers: Sequence[Offer]) -> None:
    """Route these in memory alone."""
    router, unscored = Router.current(), [offer for offer in offers if offer.model_version is None]
    for offer, prediction in zip(unscored, _predict(router.model, [offer.text for offer in unscored]), strict=True):
        _route(offer, prediction, router)
    rules.attach(offers)


def fail_batch(run: Run) -> None:
    offers = list(Offer.objects.filter(pk__in=run.params["ids"], status=Offer.Status.PENDING).locked())
    catalogue = active_catalogue()
    for offer in offers:
        offer.error = run.error[:200]
        settle(offer, catalogue)
    Offer.objects.save_all(offers, ["error", *SETTLED_FIELDS])


def _open_to_scoring(ids: Sequence[int]) -> OfferQuerySet:
    """An assignment, a decision or a closed offer keeps its opinion; anything else may get a new one."""
    waiting = Q(status=Offer.Status.REVIEW, closed_at=None)
    return Offer.objects.filter(Among("pk", ids), Q(model_version=None) | waiting | ~Q(error=""))


def _predict(model: Model, texts: Sequence[OfferText]) -> list[Opinion | None]:
    """Halve a batch that raises until the offer at fault is alone, so that it fails by itself."""
    try:
        return list(model.predict_with_jobs(texts)) if texts else []
    except Exception:
        if len(texts) == 1:
            logger.exception("An offer could not be scored")
            return [None]
        middle = len(texts) // 2
        return _predict(model, texts[:middle]) + _predict(model, texts[middle:])


def _route(offer: Offer, opinion: Opinion | None, router: Router) -> None:
    if opinion is None:
        offer.error = "Scoring raised an error; the log has the details."
        return
    prediction, jobs = opinion
    if offer.model_version is None and offer.decision is None:
        offer.audit |= ledger.is_drawn(offer.group, router.policy.audit_share)
    assigned = offer.decision is None and not offer.recalled and router.assigns(prediction, offer.source)
    offer.error = ""
    offer.model_version = router.version
    offer.suggested_code = prediction.code or ""
    offer.correctness = prediction.correctness
    offer.suggestions = [[suggestion.code, round(suggestion.score, 4)] for suggestion in prediction.suggestions]
    offer.suggested_jobs = " ".join(filter(None, jobs))
    offer.threshold = router.policy.threshold if assigned else None


def _came_validated(offer: Offer) -> bool:
    return offer.decision is not None and offer.decision.kind == Decision.Kind.IMPORT


def _assignment(offer: Offer) -> dict[str, Any]:
    recorded = {name: getattr(offer, name) for name in ("code", "correctness", "threshold", "model_version")}
    return recorded | {"offer_id": offer.pk, "created_at": offer.changed_at}
