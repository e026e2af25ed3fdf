"""A category given once for every offer with a title."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from ontology.catalogue import Catalogue, catalogue_of


class TitleRuleQuerySet(models.QuerySet["TitleRule"]):
    def in_force(self) -> "TitleRuleQuerySet":
        return self.filter(withdrawn=False)

    def kept(self) -> "TitleRuleQuerySet":
        return self.filter(withdrawn=False, kept=True)


class TitleRule(models.Model):
    """What it says never changes: another category is another rule. It is no decision, so it never enters Γ."""

    title = models.TextField()
    title_key = models.BigIntegerField(db_index=True)
    source = models.CharField(max_length=100, blank=True)  # empty for any
    code = models.CharField(max_length=10, blank=True)  # empty when no category fits
    job = models.CharField(max_length=10, blank=True)  # the ROME 4.0 job within a folded category
    edition = models.ForeignKey("ontology.Edition", models.PROTECT, related_name="+", db_index=False)
    kept = models.BooleanField(default=True)  # for offers to come; if not, it took only those that were waiting
    token = models.UUIDField(null=True, unique=True)  # of the decision that it was made with
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn = models.BooleanField(default=False)
    revision = models.BigIntegerField(db_index=True)  # of all the rules, when this one was made or withdrawn

    objects = TitleRuleQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["title_key", "source"], condition=Q(kept=True, withdrawn=False), name="one_rule_per_title"
            )
        ]

    def __str__(self) -> str:
        return f"rule {self.pk}"

    @property
    def scope(self) -> tuple[int, str]:
        return self.title_key, self.source.casefold()

    @property
    def rome4_code(self) -> str:
        return self.code if catalogue_of(self.edition_id).fine else self.job

    @property
    def codes(self) -> list[str]:
        """As a decision gives them."""
        return self.code.split()

    def codes_in(self, catalogue: Catalogue) -> tuple[str, ...]:
        return tuple((self.code_in(catalogue) or "").split())

    def code_in(self, catalogue: Catalogue) -> str | None:
        """None if its category cannot be carried over to this edition, where the rule then sleeps."""
        return self.code and catalogue.carry(self.code, catalogue_of(self.edition_id), [self.job])
