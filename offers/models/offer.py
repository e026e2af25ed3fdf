"""An offer and where it stands."""

from collections.abc import Sequence

from django.db import models
from django.db.models import F, Func, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from offers.models.bulk import insert_all
from offers.models.decision import Decision
from offers.records import OfferText

# Written out, because an index on an expression only serves queries that repeat it without parameters.
SUGGESTED_GRAND_DOMAIN = Func(
    "suggested_code", template="SUBSTR(%(expressions)s, 1, 1)", output_field=models.CharField()
)
# Audits are never ordered by Ĉ. Left in the index, they would crowd its surest end.
_SORTABLE = Q(queued=True, audit=False)


class OfferQuerySet(models.QuerySet["Offer"]):
    def with_text(self) -> "OfferQuerySet":
        return self.select_related("body")

    def with_decision(self) -> "OfferQuerySet":
        return self.select_related("decision__user").defer("decision__judged")

    def locked(self) -> "OfferQuerySet":
        """Lock the rows, always in the same order so that writers never deadlock."""
        return self.select_for_update(of=["self"], no_key=True).order_by("pk")

    def locked_with_decisions(self) -> list["Offer"]:
        """The decisions are read second: a join would miss one that was made while waiting for the lock."""
        offers = list(self.locked())
        # Not `prefetch_related`, whose one OR per row is too deep for SQLite from 1,000.
        decisions = Decision.objects.in_bulk({offer.decision_id for offer in offers} - {None})
        for offer in offers:
            if offer.decision_id:
                offer.decision = decisions[offer.decision_id]
        return offers

    def save_all(self, offers: Sequence["Offer"], fields: Sequence[str]) -> None:
        """Write back offers that this transaction has locked; an upsert is many times faster than `bulk_update`."""
        now = timezone.now()
        for offer in offers:
            offer.changed_at, offer.feed_batch = now, None
        insert_all(offers, or_update=[*fields, "changed_at", "feed_batch"])


class Offer(models.Model):
    """Kept narrow, since routing rewrites the row: the long text is in `OfferBody`."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Being scored")
        AUTO = "auto", _("Assigned")
        REVIEW = "review", _("To review")
        VALIDATED = "validated", _("Validated")
        NO_CATEGORY = "no_category", _("No category")
        FAILED = "failed", _("Failed")

    origin = models.ForeignKey("offers.Import", models.CASCADE, null=True, related_name="offers")
    source = models.CharField(max_length=100, blank=True)
    external_id = models.CharField(max_length=255)
    title = models.TextField(blank=True)
    text_hash = models.CharField(max_length=32)
    group = models.BigIntegerField(db_index=True)  # shared by reposts
    urgent = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)
    feed_batch = models.BigIntegerField(null=True)  # cleared by every change: see offers.feed

    # The model's opinion.
    model_version = models.PositiveIntegerField(null=True)
    suggested_code = models.CharField(max_length=10, blank=True)
    correctness = models.FloatField(null=True)
    suggestions = models.JSONField(default=list)  # [code, score] pairs, best first
    threshold = models.FloatField(null=True)  # set for as long as an automatic assignment stands
    error = models.CharField(max_length=200, blank=True)

    # People's part.
    decision = models.ForeignKey("offers.Decision", models.SET_NULL, null=True, related_name="+")  # or a repost's
    text_changed = models.BooleanField(default=False)  # since the decision
    audit = models.BooleanField(default=False)  # drawn at random before routing
    recalled = models.BooleanField(default=False)  # sent back by an admin, so never assigned automatically again

    # Derived from the above by `settle`.
    status = models.CharField(max_length=12, choices=Status, default=Status.PENDING)
    code = models.CharField(max_length=10, blank=True)  # the person's primary category, or else the model's first
    label = models.TextField(blank=True)
    queued = models.BooleanField(default=False)  # waits for a person

    objects = OfferQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "external_id"], name="one_offer_per_source_id"),
            models.CheckConstraint(
                name="assignment_is_traceable",
                condition=~Q(status="auto")
                | Q(model_version__isnull=False, threshold__isnull=False, correctness__isnull=False),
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
            models.Index(fields=["group"], condition=Q(audit=True), name="audited_groups"),
        ]

    def __str__(self) -> str:
        return self.title or self.external_id

    @property
    def text(self) -> OfferText:
        return OfferText(self.title, self.body.description, self.body.profile, self.body.company_description)


class OfferBody(models.Model):
    offer = models.OneToOneField(Offer, models.CASCADE, primary_key=True, related_name="body")
    description = models.TextField(blank=True)
    profile = models.TextField(blank=True)
    company_description = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"text of offer {self.pk}"

    @classmethod
    def of(cls, offer: Offer, text: OfferText) -> "OfferBody":
        return cls(
            offer_id=offer.pk,
            description=text.description,
            profile=text.profile,
            company_description=text.company_description,
        )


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
