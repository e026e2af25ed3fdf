"""A file of offers, as it was handed in."""

from django.conf import settings
from django.db import models
from django.utils import timezone


class Import(models.Model):
    name = models.CharField(max_length=255)
    source = models.CharField(max_length=100, blank=True)
    validated = models.BooleanField(default=False)  # its codes enter Γ
    representative = models.BooleanField(default=True)  # its validations count as a fair sample of incoming offers
    urgent = models.BooleanField(default=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
