"""Finding offers by id, by code, or by the words of their title."""

import re
from functools import reduce
from operator import or_

from django.db import connection
from django.db.models import BooleanField, F, Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat, StrIndex
from django.db.models.lookups import GreaterThan

from offers.models import OfferQuerySet, TitleWords
from offers.reading.cells import plain_id
from ontology.catalogue import active_catalogue
from ranking.words import fold, neutral, words

MAX_WORDS = 8
_LAST_LETTERS = ("e", "ce", "ice", "se", "sse", "x")  # that a feminine or a plural may still lack
_WITH_SYMBOLS = re.compile(r"\b[a-zA-Z]+(?:\+\+|#)|(?<!\S)\.[a-zA-Z]+")  # C++, C#, .NET: folding leaves too little


class _Matches(Func):
    """Spelled exactly as the index is, so that PostgreSQL uses it."""

    arg_joiner = ") @@ to_tsquery('simple', "
    template = "to_tsvector('simple', %(expressions)s)"
    output_field = BooleanField()


def searchable(title: str) -> str:
    return f" {fold(title)}"


def search_offers(offers: OfferQuerySet, query: str) -> OfferQuerySet:
    """Each word must begin a word of the title, whatever its accents, number or gender."""
    query = plain_id(query)
    if offers.model.objects.filter(external_id=query).exists():
        return offers.filter(external_id=query)
    if code := active_catalogue().resolve(query):
        return offers.filter(code=code)
    if any(map(str.isdigit, query)):  # no index serves this, so words are spared it
        namesakes = offers.model.objects.filter(external_id__iexact=query).values_list("external_id", flat=True)
        if ids := set(namesakes):
            return offers.filter(external_id__in=ids)
    typed = list(dict.fromkeys(words(query)))[:MAX_WORDS]
    if not typed:
        return offers.none()
    for name in _WITH_SYMBOLS.findall(query)[:MAX_WORDS]:
        offers = offers.filter(title__icontains=name)
    return offers.filter(pk__in=_titles_with(typed).values("offer"))


def _titles_with(typed: list[str]) -> QuerySet[TitleWords]:
    titles, terms = TitleWords.objects.all(), []
    for word in typed:
        start, whole = neutral(word), _completions(word)
        titles = titles.filter(reduce(or_, map(_contains, [f" {start}", *(f" {other} " for other in whole)])))
        terms.append(" | ".join([f"{start}:*", *whole]))
    if connection.vendor == "postgresql":
        titles = titles.filter(_Matches(F("words"), Value(" & ".join(f"({term})" for term in terms))))
    return titles


def _completions(word: str) -> list[str]:
    """Titles are stored in the masculine singular, which "conductr" does not begin though "conductrice" folds to it."""
    folded = {neutral(word + ending) for ending in _LAST_LETTERS}
    return sorted(other for other in folded if not other.startswith(neutral(word)))


def _contains(text: str) -> Q:
    # Not LIKE: PostgreSQL takes that for rare, and would list and sort every match of a common word.
    title = Concat("words", Value(" "), output_field=TextField()) if text.endswith(" ") else F("words")
    return Q(GreaterThan(StrIndex(title, Value(text)), 0))
