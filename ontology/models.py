"""Editions of the ROME and their categories. An edition never changes once stored."""

import re

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext

from ontology.records import CategoryRecord, JobRecord, JobTitleRecord
from ontology.starter import STARTER

DATE = re.compile(r"\d\d/\d\d/\d{4}|\d{4}-\d\d-\d\d")


class Edition(models.Model):
    class Level(models.TextChoices):
        PARENT = "parent"
        FINE = "fine"

    version = models.CharField(max_length=20)
    level = models.CharField(max_length=10, choices=Level)
    published = models.CharField(max_length=200, blank=True)
    checksum = models.CharField(max_length=64, unique=True)
    parents = models.JSONField(default=dict)
    active = models.BooleanField(default=False)
    loaded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["active"], condition=models.Q(active=True), name="one_active_edition")
        ]

    def __str__(self) -> str:
        if self.is_starter:
            return gettext("starter ontology (model-written)")
        return f"ROME {self.version}" + (gettext(", fine level") if self.level == Edition.Level.FINE else "")

    @property
    def is_starter(self) -> bool:
        return self.version == STARTER

    @property
    def published_on(self) -> str:
        """From the export's version.txt, which also gives its number, the date of its validation and a comment."""
        notice = self.published.lower()
        if not (found := DATE.search(notice.partition("publication")[2]) or DATE.search(notice)):
            return ""
        return "-".join(reversed(found[0].split("/")))

    @property
    def credit(self) -> str:
        """The notice that the Licence Ouverte asks for."""
        if self.is_starter:
            return str(self)
        dated = self.published_on or gettext("loaded on %(date)s") % {"date": self.loaded_at.date().isoformat()}
        return f"{self} ({dated}), France Travail, Licence Ouverte"


class Domain(models.Model):
    """A grand domain (code "A") or a professional domain (code "A11")."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="domains")
    code = models.CharField(max_length=3)
    label = models.TextField()

    class Meta:
        ordering = ["code"]
        constraints = [models.UniqueConstraint(fields=["edition", "code"], name="one_domain_per_code")]

    def __str__(self) -> str:
        return f"{self.code} {self.label}"


class Category(models.Model):
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="categories")
    code = models.CharField(max_length=10)
    label = models.TextField()
    job_titles = models.JSONField()  # [label, code_ogr] pairs
    texts = models.JSONField()  # the 14 fields, each a list of sentences or items
    jobs = models.JSONField(default=list)  # the ROME 4.0 jobs that fold onto it, each the fields of a JobRecord

    class Meta:
        ordering = ["code"]
        constraints = [models.UniqueConstraint(fields=["edition", "code"], name="one_category_per_code")]

    def __str__(self) -> str:
        return f"{self.code} {self.label}"

    def record(self) -> CategoryRecord:
        return CategoryRecord(
            self.code,
            self.label,
            tuple(JobTitleRecord(*pair) for pair in self.job_titles),
            {field: tuple(items) for field, items in self.texts.items()},
            tuple(map(JobRecord.from_json, self.jobs)),
        )
