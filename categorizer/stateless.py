"""Categorizing texts without storing anything, for the command and the API."""

from collections.abc import Sequence
from typing import Any

from categorizer.router import Router
from offers.records import OfferText
from romulus.answers import SUGGESTIONS
from romulus.concurrency import Batcher


def categorize(
    offers: Sequence[tuple[str, OfferText]], router: Router | None = None, *, top: int = SUGGESTIONS
) -> list[dict[str, Any]]:
    """One row per (id, text); an empty id becomes a hash of the text. Pass a router to keep one model throughout."""
    return list(map(dict, (router or Router.current()).answerer.answer(offers, top)))


def categorize_one(identifier: str, text: OfferText, *, top: int = SUGGESTIONS) -> tuple[dict[str, Any], Router]:
    """With the router that answered. Offers that threads ask for together share one ranking, which costs far less."""
    return _batcher((identifier, text, top))


def _categorize_together(asked: Sequence[tuple[str, OfferText, int]]) -> list[tuple[dict[str, Any], Router]]:
    router = Router.current()  # once every request has arrived, so that none gets a threshold older than itself
    tops = [top for _, _, top in asked]
    answers = categorize([(identifier, text) for identifier, text, _ in asked], router, top=max(tops))
    return [
        (answer | {"suggestions": answer["suggestions"][:top]}, router)
        for answer, top in zip(answers, tops, strict=True)
    ]


_batcher = Batcher(_categorize_together)
