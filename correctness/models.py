"""The stored threshold policy of each system, and the log of its changes."""

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

DEFAULT_TARGET = 0.9


def _between(low: float, high: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class System(models.TextChoices):
    OFFERS = "offers"
    MATCHING = "matching"


class Policy(models.Model):
    class Mode(models.TextChoices):
        CERTIFIED = "certified", _("Certified for the target")
        MANUAL = "manual", _("Set by hand")
        OFF = "off", _("Automation off")

    class AuditMode(models.TextChoices):
        AS_NEEDED = "as_needed", _("As many as needed")
        FIXED = "fixed", _("A fixed share")

    class State(models.TextChoices):
        CERTIFIED = "certified", _("Certified")
        NOT_ENOUGH_EVIDENCE = "not_enough_evidence", _("Not enough evidence")
        REFUTED = "refuted", _("Refuted")

    system = models.CharField(max_length=10, choices=System, primary_key=True)

    # What the admin asks for.
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.CERTIFIED)
    target_precision = models.FloatField(default=DEFAULT_TARGET, validators=_between(0.5, 0.999))
    confidence = models.FloatField(default=0.9, validators=_between(0.5, 0.999))
    manual_threshold = models.FloatField(default=0.9, validators=_between(0, 1))
    audit_mode = models.CharField(max_length=10, choices=AuditMode, default=AuditMode.AS_NEEDED)
    certified_audit_share = models.FloatField(default=0.02, validators=_between(0, 1))
    uncertified_audit_share = models.FloatField(default=0.1, validators=_between(0, 1))

    # What the evidence supports, for one model version.
    model_version = models.PositiveIntegerField(null=True)
    certificate = models.JSONField(default=dict)  # the fields of a Certificate
    refutation = models.JSONField(default=dict)  # the threshold that answers contradicted, and their tally
    cautious_threshold = models.FloatField(default=0.9)  # holds while there is not enough evidence
    needed_audit_share = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="target_is_a_share", condition=Q(target_precision__gt=0, target_precision__lt=1)
            )
        ]

    def __str__(self) -> str:
        return f"{self.system} policy"

    @property
    def refuted(self) -> bool:
        return bool(self.refutation)

    @property
    def certified(self) -> bool:
        """Whether the threshold in force is a certified one."""
        return self.mode == Policy.Mode.CERTIFIED and self.certificate.get("threshold") is not None and not self.refuted

    @property
    def state(self) -> "Policy.State":
        if self.refuted:
            return Policy.State.REFUTED
        return Policy.State.CERTIFIED if self.certified else Policy.State.NOT_ENOUGH_EVIDENCE

    @property
    def threshold(self) -> float | None:
        """Assign when Ĉ is above this; None when automation is off or stopped."""
        if self.mode == Policy.Mode.OFF:
            return None
        if self.mode == Policy.Mode.MANUAL:
            return self.manual_threshold
        if self.certified or self.refuted:
            return self.certificate.get("threshold")
        # Only the offers' model gives a cautious threshold for each target. Elsewhere Ĉ itself must reach a strict one.
        if self.system != System.OFFERS and self.target_precision > DEFAULT_TARGET:
            return max(self.cautious_threshold, self.target_precision)
        return self.cautious_threshold

    @property
    def audits_as_needed(self) -> bool:
        return self.audit_mode == Policy.AuditMode.AS_NEEDED

    @property
    def audit_share(self) -> float:
        """Of incoming offers."""
        if self.audits_as_needed:
            return self.needed_audit_share
        return self.certified_audit_share if self.certified else self.uncertified_audit_share

    def assigns(self, correctness: float) -> bool:
        threshold = self.threshold
        return threshold is not None and correctness > threshold


class PolicyChange(models.Model):
    policy = models.ForeignKey(Policy, models.CASCADE, related_name="changes")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")  # None: automatic
    before = models.JSONField()
    after = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"change {self.pk} of the {self.policy_id} policy"
