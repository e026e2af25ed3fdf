"""Categorizing texts without storing anything, for the command and the API."""

from collections.abc import Sequence
from typing import Any

from categorizer.router import Router
from offers.records import OfferText
from romulus.answers import SUGGESTIONS


def categorize(
    offers: Sequence[tuple[str, OfferText]], router: Router | None = None, *, top: int = SUGGESTIONS
) -> list[dict[str, Any]]:
    """One row per (id, text); an empty id becomes a hash of the text. Pass a router to keep one model throughout."""
    return list(map(dict, (router or Router.current()).answerer.answer(offers, top)))
