"""The history of an offer: people's decisions and the model's assignments."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from offers.records import OfferText
from ontology.catalogue import Catalogue, catalogue_of

MAX_CODES = 3


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self) -> "DecisionQuerySet":
        """Γ: the decisions that nothing has superseded."""
        return self.filter(offer__decision=models.F("pk"))

    def not_undone(self) -> "DecisionQuerySet":
        undoing = Decision.objects.filter(kind=Decision.Kind.UNDO, supersedes=models.OuterRef("pk"))
        return self.exclude(kind=Decision.Kind.UNDO).filter(~models.Exists(undoing))


class Decision(models.Model):
    """Append-only: a change of mind is a new row that supersedes the old one."""

    class Kind(models.TextChoices):
        REVIEW = "review", _("Review")
        BULK = "bulk", _("Bulk review")
        CORRECTION = "correction", _("Correction")
        ARBITRATION = "arbitration", _("Settled by an admin")
        IMPORT = "import", _("Validated import")
        UNDO = "undo", _("Undone")

    offer = models.ForeignKey("offers.Offer", models.CASCADE, related_name="decisions")
    kind = models.CharField(max_length=12, choices=Kind)
    codes = models.JSONField(default=list)  # primary first; empty when no category fits
    jobs = models.JSONField(default=list)  # the ROME 4.0 job chosen within each folded category, where one was
    edition = models.ForeignKey("ontology.Edition", models.PROTECT, related_name="+", db_index=False)
    judged = models.JSONField(default=list)  # the four fields as they were judged, since the offer may be updated
    group = models.BigIntegerField(null=True, db_index=True)  # of that text's reposts
    supersedes = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    author = models.CharField(max_length=150, blank=True)  # who decided, when that was in another installation
    source_import = models.ForeignKey("offers.Import", models.SET_NULL, null=True, related_name="decisions")
    model_version = models.PositiveIntegerField(null=True)
    rank = models.PositiveSmallIntegerField(null=True)  # of the primary category among the suggestions, from 1
    seconds = models.FloatField(null=True)
    token = models.UUIDField(null=True, unique=True)  # chosen by the client, so that a retry records nothing new
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    objects = DecisionQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.kind} of offer {self.offer_id}: {' '.join(self.codes)}"

    @property
    def decided_by(self) -> str:
        return self.author or (self.user.username if self.user else "import")

    @property
    def by_person(self) -> bool:
        return self.kind != Decision.Kind.IMPORT

    @property
    def text(self) -> OfferText:
        return OfferText(*self.judged)

    @property
    def rome4_codes(self) -> list[str]:
        return self.codes if catalogue_of(self.edition_id).fine else self.jobs

    def codes_in(self, catalogue: Catalogue) -> tuple[str, ...]:
        """Its categories in this edition, less those that cannot be carried over."""
        return catalogue.carry_all(self.codes, catalogue_of(self.edition_id), self.jobs)


class Assignment(models.Model):
    """One automatic assignment, kept even when a person or a recall has since replaced it."""

    offer = models.ForeignKey("offers.Offer", models.CASCADE, related_name="assignments")
    code = models.CharField(max_length=10)
    correctness = models.FloatField()
    threshold = models.FloatField()
    model_version = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.code} for offer {self.offer_id}"
