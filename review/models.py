"""What the queue remembers beside the offers: leases, skips, flags and second reviews."""

from datetime import timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from offers.models import Decision
from ontology.catalogue import Catalogue, catalogue_of

SKIP_TIME = timedelta(hours=4)


class Lease(models.Model):
    """One person's hold on a group of reposts. The primary key is what keeps two people from sharing it."""

    group = models.BigIntegerField(primary_key=True)
    offer = models.ForeignKey("offers.Offer", models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    tab = models.CharField(max_length=32, default="")  # of the browser; empty through the API
    selection = models.CharField(max_length=60)  # the order and filters that it was claimed under
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"lease of offer {self.offer_id}"


class Deferral(models.Model):
    """A person's choice not to decide a group of reposts now."""

    offer = models.ForeignKey("offers.Offer", models.CASCADE, related_name="+")
    group = models.BigIntegerField(db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    token = models.UUIDField(unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class SkipQuerySet(models.QuerySet["Skip"]):
    def in_force(self) -> "SkipQuerySet":
        return self.filter(unticked=False, created_at__gt=timezone.now() - SKIP_TIME)


class Skip(Deferral):
    unticked = models.BooleanField(default=False)  # in the bulk view: it leaves that view, and stays in the queue

    objects = SkipQuerySet.as_manager()

    def __str__(self) -> str:
        return f"skip of offer {self.offer_id}"


class FlagQuerySet(models.QuerySet["Flag"]):
    def open(self) -> "FlagQuerySet":
        return self.filter(closed_at=None)


class Flag(Deferral):
    """Keeps an offer out of the queue until an admin has looked."""

    comment = models.TextField()
    closed_at = models.DateTimeField(null=True, db_index=True)
    closed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    answer = models.ForeignKey("offers.Decision", models.SET_NULL, null=True, related_name="+")

    objects = FlagQuerySet.as_manager()

    def __str__(self) -> str:
        return f"flag on offer {self.offer_id}"


class SecondReviewQuerySet(models.QuerySet["SecondReview"]):
    def current(self, state: str) -> "SecondReviewQuerySet":
        """Those in this state that an admin, an import or an undo has not left behind."""
        standing = F("first__offer__decision")
        return self.filter(Q(first=standing) | Q(carried_to=standing), state=state)

    def about(self, decision: Decision | None) -> "SecondReviewQuerySet":
        return self.filter(Q(first=decision) | Q(carried_to=decision)) if decision else self.none()

    def answered(self) -> "SecondReviewQuerySet":
        return self.filter(state__in=[SecondReview.State.AGREED, SecondReview.State.DISPUTED])


class SecondReview(models.Model):
    """Another person's answer, given without seeing the first. It never enters Γ: an admin settles a dispute."""

    class State(models.TextChoices):
        WAITING = "waiting"
        AGREED = "agreed"  # with the primary category of `carried_to`, or else of `first`
        DISPUTED = "disputed"
        UNDONE = "undone"
        REPLACED = "replaced"  # by its author's next answer

    first = models.ForeignKey("offers.Decision", models.CASCADE, related_name="second_reviews")
    # The first annotator's latest correction: reopening one's own decision settles no dispute.
    carried_to = models.ForeignKey("offers.Decision", models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    codes = models.JSONField(default=list)
    # That of `codes`. Where it was not recorded, that of `first` stands for it.
    edition = models.ForeignKey("ontology.Edition", models.PROTECT, null=True, related_name="+", db_index=False)
    seconds = models.FloatField(null=True)
    token = models.UUIDField(null=True, unique=True)
    answered_at = models.DateTimeField(null=True)

    objects = SecondReviewQuerySet.as_manager()

    def __str__(self) -> str:
        return f"second review of decision {self.first_id}"

    @property
    def catalogue(self) -> Catalogue:
        return catalogue_of(self.edition_id or self.first.edition_id)

    def codes_in(self, catalogue: Catalogue) -> tuple[str, ...]:
        return catalogue.carry_all(self.codes, self.catalogue, self.first.jobs)

    def beside(self, decision: Decision) -> tuple[list[str], list[str]]:
        """The decision's codes and its own in the coarser of their editions, since a code's meaning varies."""
        theirs, own = catalogue_of(decision.edition_id), self.catalogue
        common = theirs if own.fine and not theirs.fine else own

        def carried(codes: list[str], source: Catalogue) -> list[str]:
            return [common.carry(code, source) or code for code in codes]

        return carried(decision.codes, theirs), carried(self.codes, own)

    def compare_with(self, decision: Decision) -> None:
        self.carried_to = None if decision.pk == self.first_id else decision
        theirs, own = self.beside(decision)
        self.state = self.State.AGREED if own[:1] == theirs[:1] else self.State.DISPUTED
        self.save()


class ReviewSettings(models.Model):
    """At most one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    second_review_share = models.FloatField(default=0, validators=[MinValueValidator(0), MaxValueValidator(1)])

    class Meta:
        constraints = [models.CheckConstraint(name="one_row_of_review_settings", condition=Q(id=1))]

    def __str__(self) -> str:
        return "review settings"

    @classmethod
    def current(cls) -> "ReviewSettings":
        return cls.objects.first() or cls()
