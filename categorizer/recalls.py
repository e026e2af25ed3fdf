"""Sends past automatic assignments back to review, a batch at a time so that nothing else waits for long."""

from dataclasses import asdict, dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Max, Q, QuerySet

from categorizer.models import Recall
from categorizer.scheduling import score_later
from categorizer.versions import active_version
from offers.models import EarlierText, Offer, OfferQuerySet, held_by
from offers.standing import SETTLED_FIELDS, settle
from ontology.catalogue import active_catalogue
from romulus.background import runs
from romulus.background.models import Queue, Run

BATCH = 500
LOOKUPS = {"up_to": "correctness__lte", "since": "created_at__date__gte"}
EARLIER_LOOKUPS = {
    "model_version": "opinion__model_version",
    "up_to": "opinion__correctness__lte",
    "code": "opinion__suggested_code",
    "origin": "offer__rows__upload",
    "source": "offer__source",
    "since": "offer__created_at__date__gte",
}


@dataclass(frozen=True)
class Criteria:
    """An assignment must meet all that are given. What a person or a rule decided is never recalled."""

    model_version: int | None = None
    up_to: float | None = None  # Ĉ, included
    code: str | None = None
    origin: int | None = None  # the import's id
    source: str | None = None
    since: str | None = None  # the first day on which the offers came in, in ISO form

    def given(self) -> dict[str, object]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def offers(self) -> OfferQuerySet:
        lookups = {LOOKUPS.get(name, name): value for name, value in self.given().items() if name != "origin"}
        assigned = Offer.objects.filter(status=Offer.Status.AUTO, rule=None)
        return assigned.filter(held_by(self.origin) if self.origin else Q(), **lookups)

    def earlier_texts(self) -> QuerySet[EarlierText]:
        """The assignments that still answer for rows whose text has since been replaced."""
        lookups = {EARLIER_LOOKUPS[name]: value for name, value in self.given().items()}
        return EarlierText.objects.filter(**lookups).exclude(opinion__threshold=None)


@transaction.atomic
def start_recall(criteria: Criteria, user: User) -> tuple[Recall, Run | None]:
    """Log the recall and do its first batch. The run, if one is needed, does the rest and keeps the log's count."""
    recall = Recall.objects.create(user=user, criteria=criteria.given(), count=0)
    # Offers that come in from now on are not past assignments.
    last = Offer.objects.aggregate(last=Max("pk", default=0))["last"]
    withdrawn = (
        EarlierText(pk=text.pk, opinion=text.opinion | {"threshold": None})
        for text in criteria.earlier_texts().iterator()
    )
    EarlierText.objects.bulk_update(withdrawn, ["opinion"], batch_size=BATCH)
    ids = _ids(criteria.offers()[: BATCH + 1])
    _recall_batch(recall, ids[:BATCH])
    recall.refresh_from_db()
    if len(ids) <= BATCH:
        return recall, None
    return recall, runs.start("recall", {"recall": recall.pk, "last": last}, queue=Queue.BULK, user=user)


def run_recall(run: Run) -> None:
    recall = Recall.objects.get(pk=run.params["recall"])
    ids = sorted(_ids(Criteria(**recall.criteria).offers().filter(pk__lte=run.params["last"])))
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            run.report(start / len(ids))
            _recall_batch(recall, ids[start : start + BATCH])


def _ids(offers: OfferQuerySet) -> list[int]:
    return list(offers.values_list("pk", flat=True))


def _recall_batch(recall: Recall, ids: list[int]) -> None:
    # Checked again under lock: a person may have decided an offer since it was listed.
    offers = list(Criteria(**recall.criteria).offers().filter(pk__in=ids).locked())
    catalogue, version = active_catalogue(), active_version()
    for offer in offers:
        offer.recalled, offer.threshold = True, None
        settle(offer, catalogue)
    Offer.objects.save_all(offers, ["recalled", "threshold", *SETTLED_FIELDS])
    Recall.objects.filter(pk=recall.pk).update(count=F("count") + len(offers))
    # Annotators should get the suggestions of the version in use, not those of the one that is being recalled.
    score_later([offer.pk for offer in offers if offer.model_version != version.pk], bulk=True)
