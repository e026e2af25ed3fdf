"""The dashboard's stored figures, and the warnings that it has sent."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Snapshot(models.Model):
    """A report as it was last worked out. Only a cache: deleting it loses nothing."""

    key = models.CharField(max_length=100, primary_key=True)
    format = models.PositiveSmallIntegerField()
    stamp = models.CharField(max_length=64)  # of what the report was made from
    content = models.JSONField()
    taken_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.key


class AuditAlert(models.Model):
    """An episode of audited precision under target, of which the admins are told once."""

    class Delivery(models.TextChoices):
        SENT = "sent"
        NO_RECIPIENT = "no_recipient", _("No e-mail was sent: no admin has an address.")
        FAILED = "failed", _("The mail server did not take the alert. It will be tried again.")

    audited = models.PositiveIntegerField()
    right = models.PositiveIntegerField()
    target = models.FloatField()
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    delivery = models.CharField(max_length=12, choices=Delivery, default=Delivery.SENT)
    tried_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"alert of {self.started_at:%Y-%m-%d}"
