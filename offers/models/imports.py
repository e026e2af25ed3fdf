"""A file of offers as it was handed in, and what became of each of its rows."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from offers.models.texts import RowContent, pack_cells


class Change(models.TextChoices):
    """What a row did to its offer when it came in."""

    CREATED = "created", _("Created")
    UPDATED = "updated", _("Updated")
    UNCHANGED = "unchanged", _("Unchanged")


class Import(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft", _("Waiting for its columns")
        RUNNING = "running", _("Importing")
        DONE = "done", _("Imported")
        FAILED = "failed", _("Failed")
        DELETING = "deleting", _("Being deleted")

    name = models.CharField(max_length=255)
    source = models.CharField(max_length=100, blank=True)  # ids are unique within it; inferred when left blank
    validated = models.BooleanField(default=False)  # its codes enter Γ
    representative = models.BooleanField(default=True)  # its validations count as a fair sample of incoming offers
    urgent = models.BooleanField(default=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # deleted once this one is in

    size = models.BigIntegerField(default=0)
    checksum = models.CharField(max_length=64, blank=True)  # of the file
    language = models.CharField(max_length=10, default="en")  # of the reasons that a worker writes for its rows
    chosen_columns = models.JSONField(default=dict)  # by field, where the user overrode recognition
    header_row = models.PositiveIntegerField(null=True)  # if the user named it; 0: there is none
    date_order = models.CharField(max_length=3, blank=True)  # as the user said or the file showed
    mapping = models.JSONField(default=dict)  # the columns that were read, by field
    columns = models.JSONField(default=list)
    notes = models.JSONField(default=list)

    status = models.CharField(max_length=10, choices=Status, default=Status.DONE)
    run = models.ForeignKey("romulus.Run", models.SET_NULL, null=True, related_name="+")
    error = models.TextField(blank=True)
    total = models.PositiveIntegerField(null=True)  # rows in the file, once it has been read through
    created = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)
    validations = models.PositiveIntegerField(default=0)
    warnings = models.PositiveIntegerField(default=0)  # rows that went in, but not with all their codes
    unknown_codes = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name

    @property
    def rows_done(self) -> int:
        return self.created + self.updated + self.unchanged + self.rejected


class FileChunk(models.Model):
    """Part of the uploaded file, compressed, where any worker can reach it. It goes once every row is in."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="chunks")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"chunk of import {self.upload_id}"


class ImportRow(models.Model):
    """Keeps what it brought, whatever later rows say. Ids give the order in which the rows of an offer came in."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="rows", db_index=False)
    number = models.PositiveIntegerField()
    content = models.ForeignKey(RowContent, models.PROTECT, related_name="rows")
    # None when it was rejected.
    offer = models.ForeignKey("offers.Offer", models.CASCADE, null=True, related_name="rows", db_index=False)
    change = models.CharField(max_length=9, choices=Change, blank=True)
    reason = models.TextField(blank=True)  # for the rejection, or for leaving codes out
    urgent = models.BooleanField(default=False)
    posted_on = models.DateField(null=True)
    # The validation that its codes made or repeated, which lasts as long as one such row does.
    decision = models.ForeignKey("offers.Decision", models.SET_NULL, null=True, related_name="rows", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "number"], name="one_outcome_per_row")]
        indexes = [
            models.Index(fields=["offer", "upload"], name="rows_by_offer"),
            models.Index(fields=["upload", "number"], condition=~models.Q(reason=""), name="rows_with_reason"),
            models.Index(fields=["decision"], condition=models.Q(decision__isnull=False), name="rows_with_decision"),
        ]

    def __str__(self) -> str:
        return f"row {self.number} of import {self.upload_id}"

    pack = staticmethod(pack_cells)

    @property
    def cells(self) -> dict[str, str]:
        return self.content.cells


class RememberedMapping(models.Model):
    """The columns that were chosen for a file, offered again for the next file with the same header."""

    header = models.CharField(max_length=64, primary_key=True)  # a digest of the column names
    chosen_columns = models.JSONField()

    def __str__(self) -> str:
        return self.header
