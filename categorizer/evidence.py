"""The fair sample as it is read: the one window of the ledger behind every certificate, alarm and figure."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from categorizer.assessments import BATCH, ValidationOutcome, assess, evidence_of
from categorizer.ledger import FULL_SAMPLE, SMALLEST_SAMPLE
from categorizer.models import LedgerEntry, LedgerQuerySet, ModelVersion
from categorizer.rules import rule_book
from correctness.certification import under_target
from correctness.policy import Evidence
from offers.models import Decision
from offers.models.bulk import Among
from offers.records import OfferText
from offers.validations import Validation
from ontology.catalogue import catalogue_of

MOST_IMPORTED = 10_000
# A drawn offer counts as wrong once it has waited so long, or so many that were drawn after it have been answered.
OVERDUE, OVERTAKEN = timedelta(days=14), 25


class Tally(NamedTuple):
    right: int
    total: int

    @classmethod
    def of(cls, audits: Sequence[tuple[float, bool]], above: float = -1) -> "Tally":
        verdicts = [right for correctness, right in audits if correctness > above]
        return cls(sum(verdicts), len(verdicts))

    @property
    def precision(self) -> float | None:
        return self.right / self.total if self.total else None

    def is_under(self, target: float) -> bool:
        return under_target(self.right, self.total, target)


class Draw(NamedTuple):
    """An entry of the ledger, in the codes of one edition."""

    entry: int
    drawn_at: datetime
    validation: Validation  # with no code where there is no usable answer
    answered: bool
    passed_over: bool
    confirmed: bool | None  # whether the answer bore the assignment out; None if either is lacking


Scored = tuple[Draw, ValidationOutcome]


@dataclass(frozen=True)
class Window:
    """What counts today, oldest first, each with the answer of a version that had not learned it."""

    audits: list[Scored]
    unanswered: list[Scored]  # these count as wrong
    imported: list[Scored]
    left_out: int  # the version may know their answers by heart

    @cached_property
    def outcomes(self) -> list[ValidationOutcome]:
        return [outcome for _, outcome in (*self.imported, *self.audits)]

    @cached_property
    def evidence(self) -> Evidence:
        return evidence_of([*self.outcomes, *(outcome for _, outcome in self.unanswered)])

    @cached_property
    def tally(self) -> Tally:
        """Audited precision: how the assignments that were really made stood up."""
        verdicts = [draw.confirmed for draw, _ in self.audits if draw.confirmed is not None]
        return Tally(sum(verdicts), len(verdicts))

    def since(self, entry_id: int) -> "Window":
        """As it will be after `ledger.retire_before`."""
        audits, unanswered = ([s for s in part if s[0].entry >= entry_id] for part in (self.audits, self.unanswered))
        return replace(self, audits=audits, unanswered=unanswered, imported=[])


def read_window(version: ModelVersion) -> Window:
    """The latest audits, and validated imports until there are enough audits to replace them."""
    # An audit that a kept rule had filed before it was answered judges that rule, and not the model.
    entries = LedgerEntry.objects.filter(retired="").exclude(offer__rule__kept=True)
    drawn, fair = entries.current().audits().order_by("-pk"), entries.current().imported()
    latest = list(islice(_counted(draws(drawn, version.edition_id)), FULL_SAMPLE))[::-1]
    # Audits replace, for good, the imports that were made before they expired, and no later one.
    dates = entries.audits().answered().order_by("-drawn_at").values_list("drawn_at", flat=True)
    if enough_since := dates[SMALLEST_SAMPLE - 1 :].first():
        fair = fair.filter(drawn_at__gt=enough_since + LedgerEntry.LIFETIME)
    answers = fair.order_by("group").values_list("pk", "decision", "passed_over")  # groups are in a random order
    imports, found = _score_imports(version, version.created_at, tuple(answers[:MOST_IMPORTED]))
    found = found | _score(version, latest)
    sample = [(draw, found[draw.entry]) for draw in (*imports, *latest) if draw.entry in found]
    counted = found.keys() - _taken_by_rules(sample, version.cautious_threshold)
    audits, imported = ([(d, found[d.entry]) for d in part if d.entry in counted] for part in (latest, imports))
    return Window(
        audits=[scored for scored in audits if scored[0].answered],
        unanswered=[scored for scored in (*imported, *audits) if not scored[0].answered],
        imported=[scored for scored in imported if scored[0].answered],
        left_out=len(latest) + len(imports) - len(found),
    )


def draws(entries: LedgerQuerySet, edition_id: int) -> Iterator[Draw]:
    catalogue, editions = catalogue_of(edition_id), dict(ModelVersion.objects.values_list("pk", "edition"))

    @cache  # thousands of entries share a few hundred answers
    def read(answer: str, edition: int) -> tuple[list[str], tuple[str, ...]]:
        codes = json.loads(answer)
        return codes, catalogue.carry_all(codes, catalogue_of(edition))  # by no job: see `ledger._follow_edition`

    rows = entries.values_list(
        *("pk", "offer", "group", "offer__source", "drawn_at", "passed_over", "assigned_code", "model_version"),
        *("decision", Cast("decision__codes", TextField()), "decision__edition"),
    )
    for pk, offer, group, source, drawn_at, passed_over, code, version, decision, answer, edition in rows:
        codes, carried = read(answer, edition) if decision else ([], ())
        confirmed = None
        # An assignment is compared in the edition that the annotator used.
        if decision and code:
            assigned = catalogue_of(edition).carry(code, catalogue_of(editions.get(version, edition)))
            confirmed = assigned in codes if assigned else None
        validation = Validation(offer, decision or 0, group, carried, True, source, drawn_at)
        yield Draw(pk, drawn_at, validation, bool(decision and (carried or not codes)), passed_over, confirmed)


def _taken_by_rules(sample: Sequence[Scored], threshold: float) -> set[int]:
    """Earlier entries whose titles now have a rule, if the model does worse without them.

    Rules that take its easy titles leave it the hard ones. Those written against its errors must not erase these.
    """
    if not (book := rule_book()).rulings:
        return set()
    entries = LedgerEntry.objects.filter(Among("pk", (draw.entry for draw, _ in sample)))
    titles = entries.values_list("pk", "offer__title_key", "offer__source")
    taken = {pk for pk, key, source in titles if book.find(key, source)}
    whole, rest = (
        Tally.of([(outcome.correctness, outcome.right) for draw, outcome in sample if draw.entry not in out], threshold)
        for out in (set(), taken)
    )
    return taken if rest.right * whole.total < whole.right * rest.total else set()


def _counted(newest_first: Iterable[Draw]) -> Iterator[Draw]:
    """All but those that are merely waiting their turn."""
    limit, answered_since = timezone.now() - OVERDUE, 0
    for draw in newest_first:
        if draw.validation.decision_id or draw.passed_over or answered_since >= OVERTAKEN or draw.drawn_at < limit:
            yield draw
        answered_since += draw.answered


@lru_cache(maxsize=2)
def _score_imports(
    version: ModelVersion, _created_at: datetime, answers: tuple[tuple[int, int | None, bool], ...]
) -> tuple[list[Draw], dict[int, ValidationOutcome]]:
    """Thousands of entries that seldom change, and that each page reads. The date tells a restored version apart."""
    entries = LedgerEntry.objects.filter(Among("pk", (answer[0] for answer in answers))).order_by("group")
    imports = list(draws(entries, version.edition_id))
    return imports, _score(version, imports)


def _score(version: ModelVersion, chosen: Sequence[Draw]) -> dict[int, ValidationOutcome]:
    """By entry. Training stored its out-of-fold answers; any other is worked out now, once."""
    by_group = {draw.validation.group: draw for draw in chosen}

    def stored(groups: Iterable[int]) -> list[tuple[int, float, str, bool]]:
        found = version.assessments.filter(Among("group", groups))
        return list(found.values_list("group", "correctness", Cast("codes", TextField()), "memorised"))

    answers = stored(by_group)
    missing = sorted(by_group.keys() - {answer[0] for answer in answers})
    for start in range(0, len(missing), BATCH):
        _assess_unlearned(version, [by_group[group] for group in missing[start : start + BATCH]])
    answers += stored(missing)
    suggested = json.loads(f"[{','.join(answer[2] for answer in answers)}]")  # far quicker than row by row
    return {
        by_group[group].entry: ValidationOutcome(by_group[group].validation, correctness, codes)
        for (group, correctness, _, memorised), codes in zip(answers, suggested, strict=True)
        if not memorised
    }


def _assess_unlearned(version: ModelVersion, chosen: Sequence[Draw]) -> None:
    by_entry = {draw.entry: draw for draw in chosen}
    earlier = Decision.objects.filter(offer=OuterRef("offer"), pk__lte=version.last_decision)
    unlearned = ~Exists(earlier) & ~Q(decision__pk__lte=version.last_decision)
    # Those that count as wrong whatever the version says must not slip out this way.
    wrong = Q(pk__in=[draw.entry for draw in chosen if not draw.answered])
    texts = LedgerEntry.objects.filter(unlearned | wrong, pk__in=by_entry).values_list("pk", "text")
    assess(version, [(by_entry[pk].validation, OfferText(*text)) for pk, text in texts])
