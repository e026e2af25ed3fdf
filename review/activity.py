"""How much people decide, how fast, and how often they agree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from statistics import fmean, median
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from offers.models import Decision
from review.models import SecondReview

DAYS = 30


class Work(NamedTuple):
    """A decision or a second review."""

    person: str
    at: datetime
    seconds: float | None
    rank: int | None
    second: bool


class Pace(NamedTuple):
    today: int
    week: int
    month: int
    median_seconds: float | None
    first_suggestion: float | None  # share of decisions that took it


class Agreement(NamedTuple):
    pairs: int
    primary: float | None = None  # share with the same primary category
    overlap: float | None = None  # share with at least one category in common
    kappa: float | None = None  # Cohen's, on the primary category


def decisions_by_people() -> QuerySet[Decision]:
    """Each marked with whether it was `undone`."""
    return Decision.objects.exclude(kind__in=[Decision.Kind.UNDO, Decision.Kind.IMPORT]).annotate(undone=_undone())


def done_today(user: User) -> int:
    return sum(done.filter(user=user).count() for done in _done_since(_midnight()))


def recent_work(**whose: User) -> list[Work]:
    decisions, reviews = _done_since(_midnight(DAYS - 1))
    firsts = decisions.filter(**whose).values_list("user__username", "created_at", "seconds", "rank")
    seconds = reviews.filter(**whose).values_list("user__username", "answered_at", "seconds")
    return [*(Work._make((*row, False)) for row in firsts), *(Work._make((*row, None, True)) for row in seconds)]


def pace(work: Sequence[Work]) -> Pace:
    today, week = _midnight(), _midnight(6)
    timed = [piece.seconds for piece in work if piece.seconds is not None]
    took_first = [piece.rank == 1 for piece in work if not piece.second]
    return Pace(
        sum(piece.at >= today for piece in work),
        sum(piece.at >= week for piece in work),
        len(work),
        median(timed) if timed else None,
        fmean(took_first) if took_first else None,
    )


def pace_by_person(work: Iterable[Work]) -> dict[str, Pace]:
    shares = defaultdict(list)
    for piece in work:
        shares[piece.person].append(piece)
    return {person: pace(own) for person, own in sorted(shares.items(), key=lambda pair: -len(pair[1]))}


def per_day(work: Iterable[Work]) -> list[tuple[date, int]]:
    zone = timezone.get_current_timezone()
    counts = Counter(piece.at.astimezone(zone).date() for piece in work)
    return [(day, counts[day]) for day in (_midnight(ago).date() for ago in reversed(range(DAYS)))]


def agreement(pairs: Sequence[tuple[list[str], list[str]]]) -> Agreement:
    """Over pairs of answers, where an empty list ("no category fits") is an answer like any other."""
    if not pairs:
        return Agreement(0)
    observed = fmean(first[:1] == second[:1] for first, second in pairs)
    overlap = fmean(first == second or not set(first).isdisjoint(second) for first, second in pairs)
    firsts, seconds = (Counter(tuple(codes[:1]) for codes in side) for side in zip(*pairs, strict=True))
    by_chance = sum(firsts[code] * seconds[code] for code in firsts) / len(pairs) ** 2
    return Agreement(len(pairs), observed, overlap, (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None)


def agreements() -> tuple[Agreement, dict[str, Agreement]]:
    """Over all second reviews, and over those that each person had a part in."""
    rows = SecondReview.objects.answered().values_list(
        "first__user__username", "user__username", "first__codes", "codes"
    )
    by_person = defaultdict(list)
    for one, other, first, second in rows:
        by_person[one].append((first, second))
        by_person[other].append((first, second))
    return agreement([row[2:] for row in rows]), {person: agreement(pairs) for person, pairs in by_person.items()}


def _done_since(start: datetime) -> tuple[QuerySet[Decision], QuerySet[SecondReview]]:
    return (
        decisions_by_people().filter(~_undone(), created_at__gte=start),
        SecondReview.objects.answered().filter(answered_at__gte=start),
    )


def _undone() -> Exists:
    return Exists(Decision.objects.filter(kind=Decision.Kind.UNDO, supersedes=OuterRef("pk")))


def _midnight(days_ago: int = 0) -> datetime:
    return timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=days_ago)
