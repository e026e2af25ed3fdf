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

    system = models.CharField(max_length=10, choices=System, primary_key=True)

    # What the admin asks for.
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.CERTIFIED)
    target_precision = models.FloatField(default=DEFAULT_TARGET, validators=_between(0.5, 0.999))
    confidence = models.FloatField(default=0.9, validators=_between(0.5, 0.999))
    manual_threshold = models.FloatField(default=0.9, validators=_between(0, 1))
    certified_audit_share = models.FloatField(default=0.02, validators=_between(0, 1))
    uncertified_audit_share = models.FloatField(default=0.1, validators=_between(0, 1))

    # What the evidence supports, for one model version.
    model_version = models.PositiveIntegerField(null=True)
    certificate = models.JSONField(default=dict)  # the fields of a Certificate
    cautious_threshold = models.FloatField(default=0.9)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="target_is_a_share", condition=Q(target_precision__gt=0, target_precision__lt=1)
            )
        ]

    def __str__(self) -> str:
        return f"{self.system} policy"

    @property
    def certified(self) -> bool:
        """Whether the threshold in force is a certified one."""
        return self.mode == Policy.Mode.CERTIFIED and self.certificate.get("threshold") is not None

    @property
    def threshold(self) -> float | None:
        """Assign when Ĉ is above this; None when automation is off."""
        if self.mode == Policy.Mode.OFF:
            return None
        if self.mode == Policy.Mode.MANUAL:
            return self.manual_threshold
        if self.certified:
            return float(self.certificate["threshold"])
        # The cautious threshold was chosen for the default target; a stricter one needs Ĉ itself to reach it.
        if self.target_precision > DEFAULT_TARGET:
            return max(self.cautious_threshold, self.target_precision)
        return self.cautious_threshold

    @property
    def audit_share(self) -> float:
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
