"""Title rules: making them, filing offers under them, and withdrawing them.

A person's decision comes before a rule, and a rule before the model. What the model has assigned already stays.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache, partial, reduce
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, Q

from categorizer.models import ReviewRule
from categorizer.scheduling import score_later
from correctness.models import System
from correctness.policy import policy_of
from offers.models import Offer, OfferQuerySet, TitleRule
from offers.models.bulk import RULES_LOCK, Among, hold_lock
from offers.standing import SETTLED_FIELDS, settle
from offers.titles import RuleBook, Ruling
from ontology.catalogue import Catalogue, active_catalogue, catalogue_of
from romulus.background import runs
from romulus.background.models import Queue, Run

BATCH, AT_ONCE = 1000, 5000
WAITING = Q(queued=True, status=Offer.Status.REVIEW, decision=None)


class Refiled(NamedTuple):
    """What a change of the rules did to offers."""

    filed: int = 0  # under a rule that they did not have
    queued: int = 0  # back in the queue
    pending: int = 0  # left to a worker

    def plus(self, other: "Refiled") -> "Refiled":
        return Refiled(self.filed + other.filed, self.queued + other.queued)


def lock(*, shared: bool = False) -> None:
    """Rules change one at a time, and never under a batch that is being routed. Take it before any offer's lock."""
    hold_lock(RULES_LOCK, shared=shared)


def rule_book() -> RuleBook:
    """Read again only when a rule or the edition has changed."""
    latest = TitleRule.objects.order_by("-revision").values_list("revision", "created_at").first()
    return _read_book(latest, active_catalogue().edition_id) if latest else RuleBook()


def attach(offers: Sequence[Offer]) -> None:
    """Give offers that are being routed their kept rule, if they have one, in memory."""
    if (book := rule_book()).rulings:
        free = [offer for offer in offers if not offer.recalled and not offer.error]
        _give(free, [book.find(offer.title_key, offer.source) for offer in free])


def apply(rule: TitleRule, offers: OfferQuerySet) -> None:
    """Save a new rule, under `lock`, and file under it those of these offers that wait with its title."""
    rule.revision = _next_revision()
    rule.save()
    ruling = Ruling(rule.pk, rule.code, "", rule.job)
    for batch in _locked_batches(offers.filter(WAITING, title_key=rule.title_key)):
        _save(_give(batch, [ruling] * len(batch)))


def keep(wanted: Sequence[TitleRule]) -> tuple[Counter[str], Refiled]:
    """Add kept rules, each in place of any with its title and source. Counts those created, replaced and unchanged."""
    counts = Counter(created=0, replaced=0, unchanged=0)

    def write(revision: int) -> None:
        standing, catalogue, new = {rule.scope: rule for rule in TitleRule.objects.kept()}, active_catalogue(), []
        for rule in wanted:
            old = standing.get(rule.scope)
            same = old and old.code_in(catalogue) == rule.code and rule.job in ("", old.rome4_code)
            counts["unchanged" if same else "replaced" if old else "created"] += 1
            if not same:
                rule.revision = revision
                new.append(rule)
        _mark_withdrawn([standing[rule.scope].pk for rule in new if rule.scope in standing], revision)
        TitleRule.objects.bulk_create(new, batch_size=BATCH)

    return counts, _revise(write)


def withdraw(ids: Collection[int]) -> Refiled:
    """Their offers return to the queue, unless another kept rule covers them."""
    return _revise(partial(_mark_withdrawn, list(ids)))


def run_refiling(run: Run) -> dict[str, int]:
    ids, done = _touched_by(run.params["revision"]), Refiled()
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            lock()
            run.report(start / len(ids))
            done = done.plus(_follow_book(ids[start : start + BATCH]))
    return done._asdict()


@transaction.atomic
def follow_edition(catalogue: Catalogue) -> None:
    """Show ruled offers in a new edition's codes. Those of a rule that sleeps there go back to the queue."""
    lock()
    for batch in _locked_batches(Offer.objects.filter(rule__isnull=False)):
        for offer in batch:
            if offer.rule and offer.rule.code_in(catalogue) is None:
                offer.rule = None
            settle(offer, catalogue)
        Offer.objects.save_all(batch, ["rule", *SETTLED_FIELDS])


@lru_cache(maxsize=1)
def _read_book(latest: object, edition_id: int) -> RuleBook:
    catalogue, rulings = catalogue_of(edition_id), {}
    for rule in TitleRule.objects.kept().defer("title"):
        if (code := rule.code_in(catalogue)) is not None:
            rulings[rule.scope] = Ruling(rule.pk, code, catalogue.labels.get(code, ""), rule.rome4_code)
    return RuleBook(rulings)  # type: ignore[arg-type]


def _next_revision() -> int:
    return TitleRule.objects.aggregate(last=Max("revision", default=0))["last"] + 1


def _mark_withdrawn(ids: Sequence[int], revision: int) -> None:
    for part in _parts(ids):
        TitleRule.objects.in_force().filter(pk__in=part).update(withdrawn=True, revision=revision)


def _revise(write: Callable[[int], None]) -> Refiled:
    """Change the rules, and have the offers follow: a few thousand at once, and the rest without holding anyone up."""
    with transaction.atomic():
        lock()
        write(revision := _next_revision())
        ids = _touched_by(revision)
        done = reduce(Refiled.plus, map(_follow_book, _parts(ids[:AT_ONCE])), Refiled())
        if len(ids) <= AT_ONCE:
            return done
        run = runs.start("refile", {"revision": revision}, queue=Queue.BULK)
    run.refresh_from_db()  # a command with no workers has done it by now
    return done.plus(Refiled(**run.result)) if run.result else done._replace(pending=len(ids) - AT_ONCE)


def _touched_by(revision: int) -> list[int]:
    changed = TitleRule.objects.filter(revision=revision)
    titles = changed.kept().values("title_key")
    # An offer leaves a rule for every source when its own source gets one.
    wider = TitleRule.objects.kept().filter(title_key__in=titles, source="", revision__lt=revision)
    parts = (WAITING & Q(title_key__in=titles), Q(rule__in=changed.filter(withdrawn=True)), Q(rule__in=wider))
    return sorted({pk for part in parts for pk in Offer.objects.filter(part).values_list("pk", flat=True)})


def _follow_book(ids: Sequence[int]) -> Refiled:
    """Put these offers under the kept rule that covers them, or else under none."""
    book, version = rule_book(), policy_of(System.OFFERS).model_version
    locked = Offer.objects.filter(Among("pk", ids)).locked_with_decisions()
    offers = [offer for offer in locked if _is_movable(offer)]
    before = {offer.pk: offer.rule_id for offer in offers}
    for offer in offers:
        offer.rule = None
    _give(offers, [book.find(offer.title_key, offer.source) for offer in offers])
    _save(moved := [offer for offer in offers if offer.rule_id != before[offer.pk]])
    back = [offer for offer in moved if offer.status == Offer.Status.REVIEW and offer.queued]
    # Annotators should get the suggestions of the version in use.
    score_later([offer.pk for offer in back if offer.model_version != version], bulk=True)
    return Refiled(sum(offer.rule_id is not None for offer in moved), len(back))


def _is_movable(offer: Offer) -> bool:
    """A decided offer keeps a rule that is in force, since its answer is part of that rule's record."""
    if offer.rule:
        return offer.rule.withdrawn or (offer.rule.kept and offer.decision is None)
    return offer.queued and offer.status == Offer.Status.REVIEW and offer.decision is None


def _save(offers: Sequence[Offer]) -> None:
    catalogue = active_catalogue()
    for offer in offers:
        settle(offer, catalogue)
    Offer.objects.save_all(offers, ["rule", *SETTLED_FIELDS])


def _give(offers: Sequence[Offer], rulings: Sequence[Ruling | None]) -> list[Offer]:
    """In memory. Returns those that took their rule: none overrides a person, or an admin's wish to review."""
    reviewed = set(ReviewRule.objects.values_list("kind", "value"))
    rules, given = TitleRule.objects.in_bulk({ruling.rule for ruling in rulings if ruling}), []
    for offer, ruling in zip(offers, rulings, strict=True):
        if ruling and offer.decision is None:
            if reviewed.isdisjoint([(ReviewRule.Kind.CATEGORY, ruling.code), (ReviewRule.Kind.SOURCE, offer.source)]):
                offer.rule = rules[ruling.rule]
                given.append(offer)
            offer.threshold = None  # the model must not assign what a rule says otherwise
    return given


def _locked_batches(offers: OfferQuerySet) -> Iterator[list[Offer]]:
    # Checked again under lock: a person may have decided an offer since it was listed.
    for ids in _parts(sorted(offers.values_list("pk", flat=True))):
        yield offers.filter(pk__in=ids).locked_with_decisions()


def _parts(items: Sequence) -> Iterator[Sequence]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
