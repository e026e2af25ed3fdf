"""How far validations can be trusted: agreement between annotators, and labels that the model contradicts."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from django.db.models import F, Q

from categorizer.assessments import ValidationOutcome, outcomes
from categorizer.versions import active_version
from offers.models import Decision
from review.activity import is_undone
from review.models import SecondReview
from romulus.roles import Role

CONFIDENT = 0.8


class Agreement(NamedTuple):
    pairs: int
    primary: float | None = None  # share with the same primary category
    overlap: float | None = None  # share with at least one category in common
    kappa: float | None = None  # Cohen's, on the primary category


def agreement(pairs: Sequence[tuple[list[str], list[str]]]) -> Agreement:
    """Over pairs of answers, where an empty list ("no category fits") is an answer like any other."""
    if not pairs:
        return Agreement(0)
    observed = fmean(first[:1] == second[:1] for first, second in pairs)
    overlap = fmean(first == second or not set(first).isdisjoint(second) for first, second in pairs)
    firsts, seconds = (["".join(codes[:1]) for codes in side] for side in zip(*pairs, strict=True))
    if len({*firsts, *seconds}) == 1:  # chance alone would agree, so κ is undefined
        return Agreement(len(pairs), observed, overlap)
    from sklearn.metrics import cohen_kappa_score  # slow to import

    return Agreement(len(pairs), observed, overlap, float(cohen_kappa_score(firsts, seconds)))


def agreements() -> tuple[Agreement, dict[str, Agreement]]:
    """Over all second reviews, and over those that each person had a part in. An undone answer counts for nothing."""
    reviews = SecondReview.objects.answered().filter(~is_undone("first")).select_related("first")
    named = reviews.annotate(one=F("first__user__username"), other=F("user__username"))
    overall: list[tuple[list[str], list[str]]] = []
    by_person: dict[str, list[tuple[list[str], list[str]]]] = defaultdict(list)
    for review in named.only("codes", "edition", "first__codes", "first__edition"):
        pair = review.beside(review.first)
        for pairs in (overall, by_person[review.one], by_person[review.other]):
            pairs.append(pair)
    return agreement(overall), {person: agreement(pairs) for person, pairs in by_person.items()}


def suspect_labels() -> list[ValidationOutcome]:
    """Surest first. A label that an admin has looked at again is no longer suspect, whatever they chose."""
    second_looks = Decision.objects.filter(
        Q(user__groups__name=Role.ADMIN) | Q(user__is_superuser=True),
        kind__in=[Decision.Kind.CORRECTION, Decision.Kind.ARBITRATION],
        supersedes__isnull=False,
    )
    checked = set(second_looks.values_list("pk", flat=True))
    contradicted = [
        outcome
        for outcome in outcomes(active_version())
        if outcome.correctness >= CONFIDENT and not outcome.right and outcome.validation.decision_id not in checked
    ]
    return sorted(contradicted, key=lambda outcome: -outcome.correctness)
