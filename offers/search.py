"""Finding offers by id, by code, or by the words of their title."""

from django.db import connection
from django.db.models import BooleanField, F, Func, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from offers.models import OfferQuerySet, TitleWords
from offers.reading.cells import plain_id
from ontology.catalogue import active_catalogue
from ranking.words import fold

MAX_WORDS = 8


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
    words = list(dict.fromkeys(fold(query).split()))[:MAX_WORDS]
    if not words:
        return offers.none()
    titles = TitleWords.objects.all()
    # Not LIKE: PostgreSQL takes that for rare, and would list and sort every match of a common word.
    for word in words:
        titles = titles.filter(GreaterThan(StrIndex("words", Value(f" {word}")), 0))
    if connection.vendor == "postgresql":
        titles = titles.filter(_Matches(F("words"), Value(" & ".join(f"{word}:*" for word in words))))
    return offers.filter(pk__in=titles.values("offer"))
