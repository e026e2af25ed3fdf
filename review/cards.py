"""One offer with its suggestions, rendered for the reviewer screen. Nothing in it tells how it was routed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypedDict

from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.utils.translation import gettext

from categorizer.explanations import explain, highlight
from categorizer.router import Router
from offers.models import Decision, Offer, TitleRule
from ontology.catalogue import active_catalogue
from review.actions import may_overrule
from review.candidates import visible_correctness
from review.models import Flag, SecondReview
from review.queue import COUNTED
from review.same_title import others

MOST_SUGGESTIONS = 10  # one for each digit


class Card(TypedDict):
    id: int
    text_hash: str
    title_key: str  # as text, since JavaScript's numbers would round it
    replaces: int | None
    revises: int | None
    html: str


def queue_card(offer: Offer, *, outside_filters: bool = False) -> Card:
    """As the queue serves it: a colleague's decision stays out of sight, unless the text has changed since."""
    changed = offer.decision if offer.text_changed else None
    earlier = _in_use(changed)
    return _card(
        offer,
        [*_suggested(offer), *earlier],
        correctness=visible_correctness(offer),
        outside_filters=outside_filters,
        standing=changed,
        tags={code: [gettext("Earlier decision")] for code in earlier},
    )


def opened_card(offer: Offer, user: User, also: Sequence[str] = (), *, own_answer: bool = False) -> Card:
    """As it is opened on purpose, to correct or settle it: with whatever people have said about it.

    With `own_answer`, even someone who could overrule the decision gets their second review of it to revise.
    """
    locked, reviews = not may_overrule(user, offer), SecondReview.objects.answered().about(offer.decision)
    revising = locked or (own_answer and not offer.text_changed)
    if revising and (own := reviews.filter(user=user).exclude(carried_to__user=user).first()):
        # Still blind, or agreement would measure who gives way.
        mine = {code: [gettext("Your second review")] for code in _in_use(own)}
        return _card(offer, [*_suggested(offer), *mine], tags=mine, own_review=own)
    assigned = offer.status == Offer.Status.AUTO and not offer.queued
    tags = defaultdict(
        list, {offer.code: [gettext("By rule") if offer.rule_id else gettext("Assigned")]} if assigned else {}
    )
    for position, code in enumerate(_in_use(offer.decision)):
        tags[code].append(gettext("Also decided") if position else gettext("Current decision"))
    disputes = reviews.filter(state=SecondReview.State.DISPUTED)
    for review in disputes:
        for code in _in_use(review):
            tags[code].append(gettext("Second review"))
    return _card(
        offer,
        [*_suggested(offer), *tags, *also],
        correctness=visible_correctness(offer) if offer.queued else offer.correctness,
        standing=offer.decision,
        rule=None if offer.queued else offer.ruled_by,
        tags=tags,
        disputes=disputes,
        flags=Flag.objects.open().filter(group=offer.group).select_related("user"),
        locked=locked,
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


def _in_use(answer: Decision | SecondReview | TitleRule | None) -> list[str]:
    """Its codes as they are today."""
    return list(answer.codes_in(active_catalogue())) if answer else []


def _suggested(offer: Offer) -> list[str]:
    stored = [code for code, _ in offer.suggestions]
    # An assigned audit is not scored again, so it may still hold the codes of an earlier edition.
    return stored if active_catalogue().labels.keys() >= set(stored) else _predicted(offer)[: len(stored)]


def _predicted(offer: Offer) -> list[str]:
    if offer.error:
        return []
    (prediction,) = Router.current().model.predict([offer.text], top=MOST_SUGGESTIONS)
    return [suggestion.code for suggestion in prediction.suggestions]


def _card(
    offer: Offer,
    codes: Sequence[str],
    tags: dict[str, list[str]] | None = None,
    correctness: float | None = None,
    standing: Decision | None = None,
    own_review: SecondReview | None = None,
    rule: TitleRule | None = None,
    **notes: Any,
) -> Card:
    codes = [] if offer.error else list(dict.fromkeys(codes))[:MOST_SUGGESTIONS]
    chosen_jobs = standing.rome4_codes if standing else [rule.rome4_code] if rule else []
    jobs = [*chosen_jobs, *offer.suggested_jobs.split()]
    suggestions = explain(offer.text, codes, group=offer.group, jobs=jobs) if codes else []
    # Enter keeps a person's or a rule's answer, or else the first suggestion. A blind card leads nobody.
    answer = own_review or standing or rule
    kept = _in_use(answer)
    catalogue = active_catalogue()
    shown_jobs = {found.code: found.rome4_code for found in suggestions}
    context = {
        "disputes": (),
        "flags": (),
        **notes,
        "offer": offer,
        "standing": standing,
        "rule": rule,
        "answer": answer,
        "kept": [(code, catalogue.labels[code], shown_jobs.get(code, "")) for code in kept],
        "folded": not catalogue.fine and any(shown_jobs.values()),
        "selected": next(iter(kept if answer or correctness is None else codes), ""),
        "passages": highlight(offer.text, suggestions),
        "suggestions": [(found, (tags or {}).get(found.code, [])) for found in suggestions],
        "correctness": correctness,
        "verdict": None if correctness is None else in_words(correctness),
        "reposts": Offer.objects.filter(group=offer.group).count() - 1,
        "others": others(offer)[:COUNTED].count(),
        "counted": COUNTED,
    }
    return Card(
        id=offer.pk,
        text_hash=offer.text_hash,
        title_key=str(offer.title_key),
        replaces=standing.pk if standing else None,
        revises=own_review.pk if own_review else None,
        html=render_to_string("review/card.html", context),
    )
