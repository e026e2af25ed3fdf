"""Title rules as the page, the command and the API list them, each with how it has fared."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import Count

from categorizer.models import LedgerEntry
from offers.models import Offer, TitleRule
from offers.models.rule import TitleRuleQuerySet
from offers.reading.cells import plain_id
from offers.titles import title_key
from ontology.catalogue import Catalogue, active_catalogue, catalogue_of
from romulus.answers import Row


class TrackRecord(NamedTuple):
    offers: int  # that it answers for
    audited: int
    confirmed: int
    corrected: int  # by people, outside the audits


def listed_rules(query: str = "") -> TitleRuleQuerySet:
    """Those in force, newest first: all, or those with this number, title, part of a title, source or code."""
    found = listed = TitleRule.objects.in_force().select_related("created_by").order_by("-pk")
    if query := plain_id(query):
        found = listed.filter(title__icontains=query) | listed.filter(title_key=title_key(query) or 0)
        found |= listed.filter(code=query.upper()) | listed.filter(source__iexact=query)
    return listed.filter(pk=query) if query.isascii() and query.isdecimal() and len(query) < 10 else found


def show_rules(shown: Sequence[TitleRule]) -> list[Row]:
    catalogue, records = active_catalogue(), track_records(shown)
    return [_show(rule, catalogue) | records[rule.pk]._asdict() for rule in shown]


def track_records(rules: Collection[TitleRule]) -> dict[int, TrackRecord]:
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
    return {pk: TrackRecord(filed.get(pk, 0), audited[pk], confirmed[pk], corrected[pk]) for pk in by_id}


def _show(rule: TitleRule, catalogue: Catalogue) -> Row:
    code = rule.code_in(catalogue)
    return {
        "id": rule.pk,
        "title": rule.title,
        "source": rule.source,
        "code": code or rule.code or None,
        "label": catalogue.labels.get(code or ""),
        "rome4_code": rule.rome4_code or None,
        "kept": rule.kept,
        "dormant": code is None,
        "created_by": rule.created_by and rule.created_by.username,
        "created_at": rule.created_at,
    }
