"""Model versions, what each made of offers it had not seen, the fair sample, and the admin's rules for routing."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class ModelVersion(models.Model):
    """Immutable but for `active`. Its id is its number."""

    class Outcome(models.TextChoices):
        DEFAULT = "default", _("Default weights")
        NAMED = "named", _("Activated, as its ranker or objective was named")
        NO_WORSE = "no_worse", _("Activated: no worse than the version before")
        REPLACING = "replacing", _("Activated: the version before had learned from deleted offers")
        WORSE = "worse", _("Not activated: worse than the version before")
        OUTDATED = "outdated", _("Not activated: the ontology changed during training")

    edition = models.ForeignKey("ontology.Edition", models.PROTECT, related_name="+")
    ranker = models.CharField(max_length=20)
    objective = models.CharField(max_length=40)
    estimator = models.CharField(max_length=40)
    field_weights = models.JSONField()  # λ: 4 offer fields × 14 category fields
    cautious_threshold = models.FloatField()
    validations = models.PositiveIntegerField()
    base_digest = models.CharField(max_length=64)  # of the default weights and the Γ that it started from
    last_decision = models.BigIntegerField(default=0)
    figures = models.JSONField(default=dict)  # out of fold, on Γ as it was
    comparison = models.JSONField(default=dict)  # with the version that was active, on the same offers
    outcome = models.CharField(max_length=10, choices=Outcome)
    active = models.BooleanField(default=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["active"], condition=models.Q(active=True), name="one_active_model")
        ]

    def __str__(self) -> str:
        return f"model {self.pk}"


class ModelData(models.Model):
    """The arrays of a version, apart so that listing versions does not read them, and so that they can be erased."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True, related_name="data")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"arrays of model {self.pk}"


class Assessment(models.Model):
    """A version's answer for a validated offer: out of fold if it was trained on it, direct if not."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="assessments", db_index=False)
    group = models.BigIntegerField()  # of reposts, so that a copy of a training offer never passes for unseen
    correctness = models.FloatField()
    codes = models.JSONField()  # the suggestions, best first
    memorised = models.BooleanField(default=False)  # the default weights were learned on this text

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "group"], name="one_assessment_per_group")]

    def __str__(self) -> str:
        return f"model {self.version_id} on group {self.group}"


class LedgerQuerySet(models.QuerySet["LedgerEntry"]):
    def audits(self) -> "LedgerQuerySet":
        return self.filter(origin__in=[LedgerEntry.Origin.INCOMING, LedgerEntry.Origin.STORED])

    def imported(self) -> "LedgerQuerySet":
        """An export of Γ marks its fair rows one by one, as audits."""
        fair = models.Q(upload__representative=True) | models.Q(offer__audit=True)
        return self.filter(fair, origin=LedgerEntry.Origin.IMPORT, decision__isnull=False)

    def answered(self) -> "LedgerQuerySet":
        return self.filter(decision__isnull=False)

    def of_present_texts(self) -> "LedgerQuerySet":
        return self.filter(text_hash=models.F("offer__text_hash"))

    def current(self) -> "LedgerQuerySet":
        return self.filter(retired="", drawn_at__gte=timezone.now() - LedgerEntry.LIFETIME)

    def expired(self) -> "LedgerQuerySet":
        return self.filter(retired="", drawn_at__lt=timezone.now() - LedgerEntry.LIFETIME)


class LedgerEntry(models.Model):
    """One offer of the fair sample, as it was when drawn. Ids give the order of the draw."""

    LIFETIME = timedelta(days=180)

    class Origin(models.TextChoices):
        INCOMING = "incoming"
        STORED = "stored"
        IMPORT = "import"

    class Retired(models.TextChoices):
        DRIFT = "drift"  # the offers have changed since
        EDITION = "edition"  # too many answers of its edition mean nothing in this one

    offer = models.OneToOneField("offers.Offer", models.CASCADE, related_name="ledger_entry")
    group = models.BigIntegerField(unique=True)
    text = models.JSONField()  # the four fields
    text_hash = models.CharField(max_length=32)
    origin = models.CharField(max_length=10, choices=Origin)
    upload = models.ForeignKey("offers.Import", models.CASCADE, null=True, related_name="+")
    drawn_at = models.DateTimeField(default=timezone.now)
    assigned_code = models.CharField(max_length=10, blank=True)  # empty if it went to review
    model_version = models.PositiveIntegerField(null=True)  # that assigned it
    decision = models.ForeignKey("offers.Decision", models.SET_NULL, null=True, related_name="+")  # the first
    passed_over = models.BooleanField(default=False)  # skipped or flagged
    retired = models.CharField(max_length=10, choices=Retired, blank=True)

    objects = LedgerQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["retired", "origin", "drawn_at", "decision"], name="ledger_window")]

    def __str__(self) -> str:
        return f"draw of offer {self.offer_id}"


class ReviewRule(models.Model):
    """Offers of this category or source are reviewed whatever their Ĉ."""

    class Kind(models.TextChoices):
        CATEGORY = "category", _("Category")
        SOURCE = "source", _("Source")

    kind = models.CharField(max_length=10, choices=Kind)
    value = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "value"], name="one_rule_per_value")]

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"


class Recall(models.Model):
    """The log entry of automatic assignments that an admin sent back to review."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    criteria = models.JSONField()
    count = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"recall of {self.count} offers"
