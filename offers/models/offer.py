"""An offer and where it stands."""

from collections.abc import Sequence

from django.db import models
from django.db.models import Exists, F, Func, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from offers.models.bulk import update_all
from offers.models.decision import Decision
from offers.models.imports import Import, ImportRow
from offers.models.rule import TitleRule
from offers.models.texts import StoredText
from offers.records import OfferText
from ontology.catalogue import Catalogue, catalogue_of
from ontology.jobs import JobFields
from ontology.outline import job_index

# Written out, because an index on an expression only serves queries that repeat it without parameters.
SUGGESTED_GRAND_DOMAIN = Func(
    "suggested_code", template="SUBSTR(%(expressions)s, 1, 1)", output_field=models.CharField()
)
# Audits are never ordered by Ĉ. Left in the index, they would crowd its surest end.
_SORTABLE = Q(queued=True, audit=False)


def held_by(import_id: int) -> Q:
    """The offers that an import has a row for."""
    if Import.objects.filter(pk=import_id, updated=0, unchanged=0).exists():
        return Q(origin=import_id)  # it created them all, and the queue's indexes can serve this
    return Q(Exists(ImportRow.objects.filter(offer=OuterRef("pk"), upload=import_id)))


class OfferQuerySet(models.QuerySet["Offer"]):
    def with_text(self) -> "OfferQuerySet":
        return self.select_related("body")

    def with_decision(self) -> "OfferQuerySet":
        return self.select_related("decision__user", "rule").defer("decision__judged")

    def locked(self) -> "OfferQuerySet":
        """Lock the rows, always in the same order so that writers never deadlock."""
        return self.select_for_update(of=["self"], no_key=True).order_by("pk")

    def locked_with_decisions(self) -> list["Offer"]:
        """The decisions are read second: a join would miss one that was made while waiting for the lock."""
        offers = list(self.locked())
        # Not `prefetch_related`, whose one OR per row is too deep for SQLite from 1,000.
        decisions = Decision.objects.in_bulk({offer.decision_id for offer in offers} - {None})
        rules = TitleRule.objects.in_bulk({offer.rule_id for offer in offers} - {None})
        for offer in offers:
            if offer.decision_id:
                offer.decision = decisions[offer.decision_id]
            if offer.rule_id:
                offer.rule = rules[offer.rule_id]
        return offers

    def save_all(self, offers: Sequence["Offer"], fields: Sequence[str]) -> None:
        """Write back offers that this transaction has locked, and have the feed tell of them."""
        now = timezone.now()
        for offer in offers:
            offer.changed_at, offer.feed_batch = now, None
        update_all(offers, [*fields, "changed_at", "feed_batch"])


class Offer(models.Model):
    """Stands as its latest surviving row says. Kept narrow, since routing rewrites it: the long text is in `body`."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Being scored")
        AUTO = "auto", _("Assigned")
        REVIEW = "review", _("To review")
        VALIDATED = "validated", _("Validated")
        NO_CATEGORY = "no_category", _("No category")
        FAILED = "failed", _("Failed")

    source = models.CharField(max_length=100, blank=True)
    external_id = models.CharField(max_length=255)

    # What its rows say.
    origin = models.ForeignKey(Import, models.PROTECT, null=True, related_name="offers")  # of the earliest
    body = models.ForeignKey(StoredText, models.PROTECT, null=True)
    title = models.TextField(blank=True)
    title_key = models.BigIntegerField(null=True)  # shared by the spellings of a title: see offers.titles
    text_hash = models.CharField(max_length=32)
    group = models.BigIntegerField(db_index=True)  # shared by reposts
    urgent = models.BooleanField(default=False)
    posted_on = models.DateField(null=True)

    closed_at = models.DateTimeField(null=True)  # by its owner: nobody need review it any more
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)
    feed_batch = models.BigIntegerField(null=True)  # cleared by every change: see offers.feed

    # The model's opinion.
    model_version = models.PositiveIntegerField(null=True)
    suggested_code = models.CharField(max_length=10, blank=True)
    correctness = models.FloatField(null=True)
    suggestions = models.JSONField(default=list)  # [code, score] pairs, best first
    suggested_jobs = models.CharField(max_length=60, blank=True)  # their ROME 4.0 jobs, between spaces
    threshold = models.FloatField(null=True)  # set for as long as an automatic assignment stands
    error = models.CharField(max_length=200, blank=True)

    # People's part.
    decision = models.ForeignKey("offers.Decision", models.SET_NULL, null=True, related_name="+")  # or a repost's
    text_changed = models.BooleanField(default=False)  # since the decision, which then answers for it no more
    rule = models.ForeignKey(TitleRule, models.PROTECT, null=True, related_name="+", db_index=False)  # in force
    audit = models.BooleanField(default=False)  # drawn at random before routing
    recalled = models.BooleanField(default=False)  # sent back by an admin, so never assigned automatically again

    # Derived from the above by `settle`.
    status = models.CharField(max_length=12, choices=Status, default=Status.PENDING)
    code = models.CharField(max_length=10, blank=True)  # a person's primary category, a rule's, or the model's first
    label = models.TextField(blank=True)
    queued = models.BooleanField(default=False)  # waits for a person

    objects = OfferQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "external_id"], name="one_offer_per_source_id"),
            models.CheckConstraint(
                name="assignment_is_traceable",
                condition=~Q(status="auto")
                | Q(model_version__isnull=False, threshold__isnull=False, correctness__isnull=False)
                | Q(rule__isnull=False),
            ),
        ]
        indexes = [
            models.Index(fields=["status", "id"], name="offer_by_status"),
            models.Index(fields=["external_id"], name="offer_by_external_id"),
            models.Index(fields=["id"], condition=Q(text_changed=True), name="offer_with_changed_text"),
            models.Index(fields=["code", "id"], name="offer_by_code"),
            models.Index(fields=["changed_at", "id"], condition=Q(feed_batch=None), name="offer_fresh_changes"),
            models.Index(fields=["feed_batch", "id"], condition=Q(feed_batch__isnull=False), name="offer_feed"),
            models.Index(fields=["-urgent", "id"], condition=Q(queued=True), name="queue_by_age"),
            models.Index(fields=["urgent", "correctness", "id"], condition=_SORTABLE, name="queue_by_correctness"),
            *(
                models.Index(within, F("urgent"), *order, F("id"), condition=kept, name=f"{name}_by_{by}")
                for name, within in (("import_queue", F("origin")), ("domain_queue", SUGGESTED_GRAND_DOMAIN))
                for by, order, kept in (("age", (), Q(queued=True)), ("correctness", (F("correctness"),), _SORTABLE))
            ),
            models.Index(fields=["urgent", "id"], condition=Q(queued=True, audit=True), name="queued_audits"),
            models.Index(fields=["title_key", "urgent", "id"], condition=Q(queued=True), name="queue_by_title"),
            models.Index(fields=["rule", "id"], condition=Q(rule__isnull=False), name="offer_by_rule"),
            models.Index(fields=["group"], condition=Q(audit=True), name="audited_groups"),
        ]

    def __str__(self) -> str:
        return self.title or self.external_id

    @property
    def text(self) -> OfferText:
        return self.body.text._replace(title=self.title) if self.body else OfferText(self.title)

    @property
    def answer(self) -> Decision | None:
        """The decision on its present text."""
        return None if self.text_changed else self.decision

    @property
    def ruled_by(self) -> TitleRule | None:
        """The rule that answers for it. Once a person has decided, the rule is only what it would fall back on."""
        return self.rule if self.rule_id and self.decision_id is None else None

    def job_fields(self, catalogue: Catalogue) -> JobFields:
        """The ROME 4.0 job and the job title within `code`: a person's job, a rule's, or else the model's."""
        code, suggested = self.code, self.suggested_jobs.split()
        if decision := self.answer:
            # A code that could not be carried over is another edition's, and may mean something else in this one.
            edition = catalogue if decision.codes_in(catalogue) else catalogue_of(decision.edition_id)
            return job_index(edition).fields(code, self.title, [*decision.rome4_codes, *suggested])
        if rule := self.ruled_by:
            return job_index(catalogue).fields(code, self.title, [rule.rome4_code, *suggested])
        if catalogue.labels.get(code) != self.label:
            # So is that of an assignment made at the other level, but its job still stands.
            code = (catalogue.resolve(suggested[0]) or "") if suggested else ""
        return job_index(catalogue).fields(code, self.title, suggested)


class EarlierText(models.Model):
    """A text that an offer had and that a row still holds, with what the model made of it."""

    offer = models.ForeignKey(Offer, models.CASCADE, related_name="earlier_texts", db_index=False)
    body = models.ForeignKey(StoredText, models.PROTECT, related_name="earlier_texts")
    group = models.BigIntegerField(db_index=True)
    opinion = models.JSONField()  # the offer's OPINION_FIELDS

    class Meta:
        constraints = [models.UniqueConstraint(fields=["offer", "body"], name="one_opinion_per_text")]

    def __str__(self) -> str:
        return f"earlier text of offer {self.offer_id}"


class DeletedOffer(models.Model):
    """All that remains of a deleted offer, so that systems which poll for changes hear of it."""

    offer_id = models.BigIntegerField(primary_key=True)
    source = models.CharField(max_length=100, blank=True)
    external_id = models.CharField(max_length=255)
    changed_at = models.DateTimeField(default=timezone.now)
    feed_batch = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["changed_at", "offer_id"], condition=Q(feed_batch=None), name="fresh_deletions"),
            models.Index(fields=["feed_batch", "offer_id"], name="deletion_feed"),
        ]

    def __str__(self) -> str:
        return self.external_id


class Feed(models.Model):
    """One row, whose lock makes batches of changes become visible in the order of their numbers."""

    last_batch = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"feed at batch {self.last_batch}"
