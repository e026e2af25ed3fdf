"""Offers by occupation or domain, corrected by the audits among them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache, partial
from math import ceil, floor
from typing import NamedTuple

from django.db.models import BigIntegerField, Case, Count, OuterRef, Q, Subquery, TextChoices, When
from django.db.models.functions import Coalesce, Left
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from categorizer.models import LedgerEntry, ModelVersion
from correctness.prevalence import BANDS, CONFIDENCE, Answer, Stratum, estimate_counts
from offers.models import Offer, OfferQuerySet, TitleRule
from ontology.catalogue import Catalogue, active_catalogue, catalogue_of
from romulus.errors import UserError

NONE, UNPLACED = "", "?"
DECIDED = Q(status__in=[Offer.Status.VALIDATED, Offer.Status.NO_CATEGORY], decision__isnull=False)
JOB_LENGTH = 5  # of a ROME 4.0 code
RULED = -1  # the band of offers that a rule filed, whose errors owe nothing to Ĉ


class Level(TextChoices):
    GRAND_DOMAIN = "grand_domain", _("Grand domain")
    PROFESSIONAL_DOMAIN = "professional_domain", _("Professional domain")
    CATEGORY = "category", _("Category")


CODE_LENGTHS: dict[str, int] = {Level.GRAND_DOMAIN: 1, Level.PROFESSIONAL_DOMAIN: 3}


class Row(NamedTuple):
    code: str
    label: str
    estimate: int
    low: int
    high: int
    share: float
    uncorrected: int  # people's decisions, and the model's first suggestion for the rest


@dataclass(frozen=True)
class Counts:
    offers: int
    decided: int
    audits: int
    unanswered: int  # drawn offers that were skipped or flagged, and so correct nothing
    rows: list[Row]  # the largest first
    confidence: float = CONFIDENCE


def count_offers(
    by: str = Level.GRAND_DOMAIN, source: str | None = None, since: date | None = None, until: date | None = None
) -> Counts:
    """An offer's date is the day it was posted or, failing that, the day it came in. Both ends are included."""
    if since and until and since > until:
        raise UserError(gettext("The period ends before it starts."))
    offers, catalogue = _chosen(source, since, until), active_catalogue()
    place, editions = cache(partial(_place, catalogue, by)), dict(ModelVersion.objects.values_list("pk", "edition"))

    known: Counter[str] = Counter()
    decided = offers.filter(DECIDED).values_list("decision__codes", "decision__edition", "decision__jobs")
    for codes, edition, jobs, size in decided.annotate(Count("pk")):
        known[place("".join(codes[:1]), edition, *jobs)] += size

    predicted: dict[Stratum, Counter[str]] = defaultdict(Counter)
    bands = (When(correctness__gt=edge, then=n) for n, edge in reversed(list(enumerate(BANDS, 1))))
    band = Case(When(rule__isnull=False, then=RULED), *bands, default=0)
    undecided = offers.exclude(DECIDED).values_list(
        band, "origin", "code", "model_version", Left("suggested_jobs", JOB_LENGTH)
    )
    for number, origin, code, version, job, size in undecided.annotate(Count("pk")):
        edition = None if number == RULED else editions.get(version)
        predicted[Stratum(number, origin)][place(code, edition, job)] += size

    entries = LedgerEntry.objects.audits().of_present_texts().filter(offer__in=offers)
    reposts = Offer.objects.filter(group=OuterRef("group")).values("group").annotate(size=Count("pk")).values("size")
    # An audit that was answered before a rule took its title stands for the offers that the rule took.
    later_rules = TitleRule.objects.in_force().filter(
        Q(source="") | Q(source__iexact=OuterRef("offer__source")),
        title_key=OuterRef("offer__title_key"),
        created_at__gt=OuterRef("decision__created_at"),
    )
    later = Case(When(assigned_code="", then=Subquery(later_rules.order_by("pk").values("pk")[:1])))
    answered = entries.answered().annotate(ruled_by=Coalesce("offer__rule", later, output_field=BigIntegerField()))
    rules = TitleRule.objects.in_bulk(set(answered.values_list("ruled_by", flat=True)) - {None})
    answers = answered.values_list(
        *("offer__correctness", "offer__origin", "assigned_code", "offer__suggested_code", "offer__model_version"),
        Left("offer__suggested_jobs", JOB_LENGTH),
        *("decision__codes", "decision__edition", "decision__jobs", Subquery(reposts), "ruled_by"),
    )
    sample = [
        Answer(
            Stratum(RULED if rule else bisect_left(BANDS, correctness or 0), origin),
            place(rules[rule].code, rules[rule].edition_id, rules[rule].job)
            if rule
            else place(assigned or suggested, editions.get(version), job),
            place("".join(codes[:1]), edition, *jobs),
            size or 1,
        )
        for correctness, origin, assigned, suggested, version, job, codes, edition, jobs, size, rule in answers
    ]

    uncorrected = sum(predicted.values(), known)
    total, names = uncorrected.total(), _names(catalogue)
    rows = [
        Row(code, names.get(code, ""), round(n), floor(low), ceil(high), round(n / total, 6), uncorrected[code])
        for code, (n, low, high) in estimate_counts(known, predicted, sample).items()
    ]
    unanswered = entries.filter(decision=None, passed_over=True).count()
    return Counts(total, known.total(), len(sample), unanswered, sorted(rows, key=lambda row: (-row.share, row.code)))


def _chosen(source: str | None, since: date | None, until: date | None) -> OfferQuerySet:
    offers = Offer.objects.filter(source=source) if source else Offer.objects.all()
    for day, lookup, moment in ((since, "gte", time.min), (until, "lte", time.max)):
        if day:
            # Clamped, since the calendar's first and last days do not exist in every time zone.
            edge = datetime.combine(min(max(day, date(1900, 1, 1)), date(9000, 1, 1)), moment)
            came_in = Q(posted_on=None, **{f"created_at__{lookup}": timezone.make_aware(edge)})
            offers = offers.filter(Q(**{f"posted_on__{lookup}": day}) | came_in)
    return offers


def _place(catalogue: Catalogue, by: str, code: str, edition_id: int | None, *jobs: str) -> str:
    """The row for a code of any edition. A category that was split follows its job, or still has its domain."""
    if not code:
        return NONE
    carried = catalogue.carry(code, catalogue_of(edition_id or catalogue.edition_id), jobs)
    return (carried or code)[: CODE_LENGTHS[by]] if by in CODE_LENGTHS else carried or UNPLACED


def _names(catalogue: Catalogue) -> dict[str, str]:
    unplaced = gettext("No single equivalent in this edition")
    return {**catalogue.domains, **catalogue.labels, NONE: gettext("No category"), UNPLACED: unplaced}
