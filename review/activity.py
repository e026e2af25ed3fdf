"""What people have decided, how much and how fast."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from statistics import fmean, median
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet, Value
from django.utils import timezone
from django.utils.translation import gettext

from offers.models import Decision, Offer
from review.models import SecondReview

DAYS = 30

State = SecondReview.State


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


class HistoryLine(NamedTuple):
    """A line of a person's history."""

    at: datetime
    offer: Offer
    codes: list[str]
    edition_id: int
    how: str
    rank: int | None
    seconds: float | None
    standing: bool
    undone: bool


def decisions_by_people() -> QuerySet[Decision]:
    """Each marked with whether it was `undone`."""
    return Decision.objects.exclude(kind__in=[Decision.Kind.UNDO, Decision.Kind.IMPORT]).annotate(undone=is_undone())


def is_undone(decision: str = "pk") -> Exists:
    return Exists(Decision.objects.filter(kind=Decision.Kind.UNDO, supersedes=OuterRef(decision)))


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


def history(user: User) -> QuerySet[Any]:
    """This person's decisions and second reviews, newest first, as keys for `answers`."""
    decisions = decisions_by_people().filter(user=user).values_list("created_at", "pk", Value(False))
    reviews = SecondReview.objects.filter(user=user).values_list("answered_at", "pk", Value(True))
    return decisions.union(reviews, all=True).order_by("-created_at")


def answers(keys: Iterable[tuple[datetime, int, bool]]) -> list[HistoryLine]:
    ids = defaultdict(list)
    for _at, pk, second in keys:
        ids[second].append(pk)
    decisions = decisions_by_people().filter(pk__in=ids[False]).select_related("offer").defer("judged")
    reviews = SecondReview.objects.filter(pk__in=ids[True]).select_related("first__offer")
    return sorted([*map(_decided, decisions), *map(_reviewed, reviews)], key=lambda answer: answer.at, reverse=True)


def _decided(decision: Any) -> HistoryLine:
    return HistoryLine(
        decision.created_at, decision.offer, decision.codes, decision.edition_id, decision.get_kind_display(),
        decision.rank, decision.seconds, standing=decision.offer.decision_id == decision.pk, undone=decision.undone,
    )  # fmt: skip


def _reviewed(review: Any) -> HistoryLine:
    offer, answered = review.first.offer, review.state in (State.AGREED, State.DISPUTED)
    standing = answered and offer.decision_id == (review.carried_to_id or review.first_id)
    return HistoryLine(
        review.answered_at, offer, review.codes, review.catalogue.edition_id, gettext("Second review"),
        None, review.seconds, standing=standing, undone=review.state == State.UNDONE,
    )  # fmt: skip


def _done_since(start: datetime) -> tuple[QuerySet[Decision], QuerySet[SecondReview]]:
    return (
        decisions_by_people().filter(~is_undone(), created_at__gte=start),
        SecondReview.objects.answered().filter(answered_at__gte=start),
    )


def _midnight(days_ago: int = 0) -> datetime:
    return timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=days_ago)
