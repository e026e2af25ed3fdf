"""Taxonomies, the matchings between them, what people decided, and the model versions that rank."""

import uuid
from functools import cached_property

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from matching.files.items import Item
from romulus.background.models import Run

LONGEST_NAME = 200


class Taxonomy(models.Model):
    """It never changes once stored, so a leaf is known by its position."""

    name = models.CharField(max_length=LONGEST_NAME)
    leaves = models.JSONField()  # [code, label, ancestors' labels] for each leaf
    size = models.PositiveIntegerField()
    credit = models.CharField(max_length=300, blank=True)
    edition = models.ForeignKey("ontology.Edition", models.SET_NULL, null=True, related_name="+")  # if copied from one
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def notice(self) -> str:
        """The credit in the reader's language, where the stored one is in that of whoever copied the ROME."""
        return self.edition.credit if self.edition else self.credit

    @cached_property
    def items(self) -> list[Item]:
        return [Item(code, label, tuple(ancestors)) for code, label, ancestors in self.leaves]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {item.code: position for position, item in enumerate(self.items)}


class MatchingQuerySet(models.QuerySet["Matching"]):
    def with_relations(self) -> "MatchingQuerySet":
        """The run comes in the same query because it is deleted once done, which may be before a second one."""
        return self.select_related("source", "target", "run")

    def summaries(self) -> "MatchingQuerySet":
        """Without the large columns, for lists."""
        return self.with_relations().defer("proposals", "source__leaves", "target__leaves")


class Matching(models.Model):
    class Scoring(models.TextChoices):
        BLEND = "blend", _("Labels, earlier cases and siblings")
        PAPER = "paper", _("Earlier cases only (the paper’s score)")

    source = models.ForeignKey(Taxonomy, models.PROTECT, related_name="+")
    target = models.ForeignKey(Taxonomy, models.PROTECT, related_name="+")
    scoring = models.CharField(max_length=10, choices=Scoring, default=Scoring.BLEND)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    revision = models.PositiveIntegerField(default=0)  # counts decisions and undos
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")  # the latest first pass

    # The latest ranking, and all that it was made from. A match is automatic when its Ĉ exceeds this threshold.
    proposals = models.JSONField(default=list)  # [Ĉ, [[target, score], …]] for each source leaf
    ranked_from = models.CharField(max_length=60, blank=True)
    model_version = models.ForeignKey("MatcherVersion", models.PROTECT, null=True, related_name="+")
    threshold = models.FloatField(null=True)
    counts = models.JSONField(default=dict)  # of leaves in each state

    objects = MatchingQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["source", "target"], name="one_matching_per_pair"),
            models.CheckConstraint(condition=~Q(source=F("target")), name="matching_has_two_taxonomies"),
        ]

    def __str__(self) -> str:
        return f"{self.source} → {self.target}"

    def advance(self) -> None:
        """Mark the stored ranking as out of date. This also locks the matching until the transaction ends."""
        Matching.objects.filter(pk=self.pk).update(revision=F("revision") + 1)


class StoredFirstPass(models.Model):
    """The slow half of the ranking, kept so that a decision only pays for the quick half."""

    matching = models.OneToOneField(Matching, models.CASCADE, primary_key=True, related_name="+")
    token = models.UUIDField(default=uuid.uuid4, unique=True)  # new each time, which makes it a cache key
    made_from = models.CharField(max_length=100)  # the weights, the scoring and the state of the other matchings
    scoring = models.CharField(max_length=10, choices=Matching.Scoring)
    arrays = models.BinaryField()
    precedents = models.JSONField()
    # Onto the ROME: the categorizer's proposal for each leaf, and its threshold for the matchings' target.
    categorized = models.JSONField(default=list)
    threshold = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"first pass of matching {self.pk}"


class MappingImportQuerySet(models.QuerySet["MappingImport"]):
    def applied(self) -> "MappingImportQuerySet":
        """The latest first, undone or not."""
        return self.exclude(applied_at=None).select_related("user").order_by("-applied_at")


class MappingImport(models.Model):
    """A mapping file: a draft while it is previewed, then the decisions that it made, to be undone together."""

    matching = models.ForeignKey(Matching, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    content = models.JSONField()  # a MappingFile, until it is applied
    counts = models.JSONField(default=dict)  # of leaves, by the effect that it had on them
    replaced = models.BooleanField(default=False)  # whether it won its conflicts
    applied_at = models.DateTimeField(null=True)
    undone_at = models.DateTimeField(null=True)

    objects = MappingImportQuerySet.as_manager()

    def __str__(self) -> str:
        return f"mapping import {self.pk}"


class LeafDecisionQuerySet(models.QuerySet["LeafDecision"]):
    def standing(self) -> "LeafDecisionQuerySet":
        """Those not undone, oldest first: a leaf's last one holds."""
        return self.filter(undone_at=None).order_by("pk")

    def answers(self) -> dict[int, list[int]]:
        return dict(self.standing().values_list("leaf", "targets"))


class LeafDecision(models.Model):
    """A person's answer for one source leaf. Rows are only added; an undo marks one and uncovers the one before."""

    matching = models.ForeignKey(Matching, models.CASCADE, related_name="decisions")
    leaf = models.PositiveIntegerField()
    targets = models.JSONField()  # positions, the one exported first; empty for "no equivalent"
    key = models.UUIDField(default=uuid.uuid4, unique=True)  # a request sent twice is recorded once
    # Part of a whole mapping. A code corrected in an export has an origin, but was chosen as on the screen.
    imported = models.BooleanField(default=False)
    origin = models.ForeignKey(MappingImport, models.CASCADE, null=True, related_name="decisions")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    objects = LeafDecisionQuerySet.as_manager()

    def __str__(self) -> str:
        return f"decision {self.pk} on leaf {self.leaf}"


class LeafLease(models.Model):
    """The leaf that one browser tab shows, which other people's screens pass over."""

    matching = models.ForeignKey(Matching, models.CASCADE, related_name="leases")
    leaf = models.PositiveIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    tab = models.CharField(max_length=32)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["matching", "leaf"], name="one_lease_per_leaf")]

    def __str__(self) -> str:
        return f"lease of leaf {self.leaf}"


class MatcherVersion(models.Model):
    """Weights and Ĉ, whole and immutable: as shipped, or with Ĉ refitted on this installation's mappings."""

    shipped = models.CharField(max_length=16)  # digest of the default weights that it started from
    weights = models.JSONField()
    # Out-of-fold Ĉ and outcome of each leaf that it was refitted on.
    correctness = models.JSONField(default=list)
    right = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"matcher version {self.pk}"
