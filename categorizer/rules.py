"""Title rules: making them, filing offers under them, withdrawing them, and what the audits say of them.

A person's decision comes before a rule, and a rule before the model. What the model has assigned already stays.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Max, Q

from categorizer.models import LedgerEntry, ReviewRule
from categorizer.scheduling import score_later
from correctness.models import System
from correctness.policy import policy_of
from offers.models import Offer, OfferQuerySet, TitleRule
from offers.models.bulk import RULES_LOCK, hold_lock
from offers.standing import SETTLED_FIELDS, settle
from offers.titles import RuleBook, Ruling
from ontology.catalogue import Catalogue, active_catalogue, catalogue_of

BATCH = 1000
WAITING = Q(queued=True, status=Offer.Status.REVIEW, decision=None)


class Record(NamedTuple):
    """How a rule has fared."""

    offers: int  # that it answers for
    audited: int
    confirmed: int
    corrected: int  # by people, outside the audits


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
        _refile(batch, [ruling if rule.source.casefold() in ("", o.source.casefold()) else None for o in batch])


@transaction.atomic
def keep(wanted: Sequence[TitleRule]) -> Counter[str]:
    """Add kept rules, each in place of the one that has its title and source. Counts them, and the offers filed."""
    lock()
    catalogue, counts = active_catalogue(), Counter(created=0, replaced=0, unchanged=0, offers=0)
    standing = {rule.scope: rule for rule in TitleRule.objects.kept()}
    new, replaced, revision = [], [], _next_revision()
    for rule in wanted:
        old = standing.get(rule.scope)
        if old and old.code_in(catalogue) == rule.code and rule.rome4_code in ("", old.rome4_code):
            counts["unchanged"] += 1
            continue
        counts["replaced" if old else "created"] += 1
        rule.revision = revision
        new.append(rule)
        replaced += [old.pk] if old else []
    for ids in _parts(replaced):
        TitleRule.objects.filter(pk__in=ids).update(withdrawn=True, revision=revision)
    TitleRule.objects.bulk_create(new, batch_size=BATCH)
    for keys in _parts(list({rule.title_key for rule in new})):
        # Offers leave a rule that is replaced, and one for every source if their own source now has one.
        older = TitleRule.objects.filter(title_key__in=keys, kept=True).exclude(revision=revision, withdrawn=False)
        _follow_book(Offer.objects.filter(rule__in=older.values("pk")))
        _follow_book(Offer.objects.filter(WAITING, title_key__in=keys))
    counts["offers"] = Offer.objects.filter(rule__revision=revision, decision=None).count()
    return counts


@transaction.atomic
def withdraw(ids: Collection[int]) -> int:
    """Returns how many offers are back in the queue. One that another kept rule covers goes to that rule."""
    lock()
    back, revision = 0, _next_revision()
    for part in _parts(list(ids)):
        TitleRule.objects.in_force().filter(pk__in=part).update(withdrawn=True, revision=revision)
        back += _follow_book(Offer.objects.filter(rule__in=part))
    return back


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


def records(rules: Collection[TitleRule]) -> dict[int, Record]:
    by_id = {rule.pk: rule for rule in rules}
    offers = Offer.objects.filter(rule__in=by_id)
    filed = dict(offers.filter(decision=None).values_list("rule").annotate(Count("pk")))
    audited, confirmed, corrected = Counter[int](), Counter[int](), Counter[int]()
    answer = ("decision__codes", "decision__edition")

    def agrees(rule: int, codes: list[str], edition: int) -> bool:
        return by_id[rule].code_in(catalogue_of(edition)) in (codes or [""])

    for rule, *said in (
        LedgerEntry.objects.audits().answered().filter(offer__in=offers).values_list("offer__rule", *answer)
    ):
        audited[rule] += 1
        confirmed[rule] += agrees(rule, *said)
    for rule, *said in offers.filter(decision__isnull=False, audit=False).values_list("rule", *answer):
        corrected[rule] += not agrees(rule, *said)
    return {pk: Record(filed.get(pk, 0), audited[pk], confirmed[pk], corrected[pk]) for pk in by_id}


@lru_cache(maxsize=1)
def _read_book(latest: object, edition_id: int) -> RuleBook:
    catalogue, rulings = catalogue_of(edition_id), {}
    for rule in TitleRule.objects.kept().defer("title"):
        if (code := rule.code_in(catalogue)) is not None:
            rulings[rule.scope] = Ruling(rule.pk, code, catalogue.labels.get(code, ""), rule.rome4_code)
    return RuleBook(rulings)  # type: ignore[arg-type]


def _next_revision() -> int:
    return TitleRule.objects.aggregate(last=Max("revision", default=0))["last"] + 1


def _follow_book(offers: OfferQuerySet) -> int:
    """Put these offers under the kept rule that covers them, or else under none. Returns how many then wait."""
    book, version, waiting = rule_book(), policy_of(System.OFFERS).model_version, 0
    for batch in _locked_batches(offers):
        # A decided offer keeps a rule that is in force: its answer is part of that rule's record.
        released = [offer for offer in batch if offer.rule and (offer.rule.withdrawn or not offer.decision)]
        for offer in released:
            offer.rule = None
        _refile(batch, [book.find(offer.title_key, offer.source) for offer in batch], released)
        back = [offer for offer in released if offer.status == Offer.Status.REVIEW and offer.queued]
        # Annotators should get the suggestions of the version in use.
        score_later([offer.pk for offer in back if offer.model_version != version], bulk=True)
        waiting += len(back)
    return waiting


def _refile(offers: Sequence[Offer], rulings: Sequence[Ruling | None], released: Sequence[Offer] = ()) -> None:
    catalogue = active_catalogue()
    changed = list({offer.pk: offer for offer in (*released, *_give(offers, rulings))}.values())
    for offer in changed:
        settle(offer, catalogue)
    Offer.objects.save_all(changed, ["rule", *SETTLED_FIELDS])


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
