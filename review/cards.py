"""One offer with its suggestions, rendered for the reviewer screen. Nothing in it tells how it was routed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypedDict

from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.utils.translation import gettext

from categorizer.explanations import explain, highlight
from categorizer.router import Router
from offers.models import Offer
from ontology.catalogue import active_catalogue
from review.blindness import visible_correctness
from review.deciding import may_overrule
from review.models import Flag, SecondReview

MOST_SUGGESTIONS = 10  # one for each digit


class Card(TypedDict):
    id: int
    text_hash: str
    replaces: int | None
    html: str


def queue_card(offer: Offer, *, outside_filters: bool = False) -> Card:
    """As the queue serves it: a colleague's decision stays out of sight, unless the text has changed since."""
    changed = offer.decision if offer.text_changed else None
    return _card(
        offer,
        _suggested(offer),
        correctness=visible_correctness(offer),
        outside_filters=outside_filters,
        standing=changed,
        tags={code: [gettext("Earlier decision")] for code in changed.codes} if changed else {},
    )


def opened_card(offer: Offer, user: User, also: Sequence[str] = ()) -> Card:
    """As it is opened on purpose, to correct or settle it: with whatever people have said about it."""
    assigned = offer.status == Offer.Status.AUTO and not offer.queued
    tags = defaultdict(list, {offer.code: [gettext("Assigned")]} if assigned else {})
    for position, code in enumerate(offer.decision.codes if offer.decision else []):
        tags[code].append(gettext("Also decided") if position else gettext("Current decision"))
    disputes = SecondReview.objects.filter(first=offer.decision_id or 0, state=SecondReview.State.DISPUTED)
    for review in disputes:
        for code in review.codes:
            tags[code].append(gettext("Second review"))
    return _card(
        offer,
        [*_suggested(offer), *tags, *also],
        correctness=visible_correctness(offer) if offer.queued else offer.correctness,
        standing=offer.decision,
        tags=tags,
        disputes=disputes,
        flags=Flag.objects.open().filter(group=offer.group).select_related("user"),
        locked=not may_overrule(user, offer),
    )


def longer_card(offer: Offer, shown: Sequence[str]) -> Card:
    """With more suggestions after those already shown, which keep their digits."""
    return _card(offer, [*shown, *_predicted(offer)])


def in_words(correctness: float) -> tuple[str, str]:
    """What Ĉ means for the first suggestion, and the tone to show it in."""
    if correctness >= 0.9:
        return gettext("Very likely right"), "good"
    if correctness >= 0.7:
        return gettext("Probably right"), "good"
    if correctness >= 0.4:
        return gettext("Unsure"), "warn"
    return gettext("Probably wrong"), "bad"


def _suggested(offer: Offer) -> list[str]:
    stored = [code for code, _ in offer.suggestions]
    # An assigned audit is not scored again, so it may still hold the codes of an earlier edition.
    return stored if active_catalogue().labels.keys() >= set(stored) else _predicted(offer)[: len(stored)]


def _predicted(offer: Offer) -> list[str]:
    if offer.error:
        return []
    (prediction,) = Router.current().model.predict([offer.text], top=MOST_SUGGESTIONS)
    return [suggestion.code for suggestion in prediction.suggestions]


def _card(offer: Offer, codes: Sequence[str], tags: dict[str, list[str]] | None = None, **notes: Any) -> Card:
    codes = [] if offer.error else list(dict.fromkeys(codes))[:MOST_SUGGESTIONS]
    suggestions = explain(offer.text, codes, group=offer.group) if codes else []
    correctness = notes.get("correctness")
    context = (
        {"disputes": (), "flags": ()}
        | notes
        | {
            "offer": offer,
            "passages": highlight(offer.text, suggestions),
            "suggestions": [(found, (tags or {}).get(found.code, [])) for found in suggestions],
            "verdict": None if correctness is None else in_words(correctness),
            "reposts": Offer.objects.filter(group=offer.group).count() - 1,
        }
    )
    replaces = standing.pk if (standing := notes.get("standing")) else None
    return Card(
        id=offer.pk, text_hash=offer.text_hash, replaces=replaces, html=render_to_string("review/card.html", context)
    )
