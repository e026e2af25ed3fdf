"""What the categorizer does when the apps below it signal. The numeric code is imported only when needed."""

from collections.abc import Collection, Sequence
from typing import Any

from django.dispatch import receiver

from categorizer.models import ModelVersion
from categorizer.scheduling import request_forgetting, score_later
from offers.models import Decision, Offer
from offers.records import OfferText
from offers.signals import (
    decisions_erased,
    decisions_recorded,
    edition_wanted,
    offers_need_scoring,
    opinions_wanted,
    texts_erased,
)
from ontology.editions import edition_activated
from ontology.models import Edition
from romulus.background.processes import warming_up
from romulus.background.upkeep import upkeep_due


@receiver(offers_need_scoring)
def score_new_offers(ids: Sequence[int], bulk: bool, **kwargs: Any) -> None:
    score_later(ids, bulk=bulk)


@receiver(decisions_recorded)
def record_answers(decisions: Sequence[Decision], **kwargs: Any) -> None:
    from categorizer.ledger import record

    record(decisions)


@receiver(texts_erased)
def erase_drawn_texts(texts: Collection[tuple[int, str]], **kwargs: Any) -> None:
    from categorizer.ledger import erase

    erase(texts)


@receiver(opinions_wanted)
def answer_for_earlier_texts(offers: Sequence[Offer], **kwargs: Any) -> None:
    from categorizer.routing import give_opinions

    give_opinions(offers)


@receiver(edition_wanted)
def find_edition(version: int, **kwargs: Any) -> int | None:
    return ModelVersion.objects.filter(pk=version).values_list("edition", flat=True).first()


@receiver(decisions_erased)
def forget_deleted_texts(first: int, **kwargs: Any) -> None:
    request_forgetting(first)


@receiver(edition_activated)
def follow_edition(edition: Edition, **kwargs: Any) -> None:
    from categorizer.training import adopt_edition

    adopt_edition(edition)


@receiver(warming_up)
def load_active_model(**kwargs: Any) -> None:
    from categorizer.stateless import categorize
    from categorizer.versions import find_active_version

    if find_active_version():
        categorize([("", OfferText("Boulanger", "Vous pétrissez le pain."))])


@receiver(upkeep_due)
def catch_up(**kwargs: Any) -> None:
    from categorizer.threshold import check_threshold
    from categorizer.training import train_if_due
    from categorizer.versions import find_active_version

    if version := find_active_version():
        check_threshold(version)
        train_if_due()


@receiver(upkeep_due)
def prune_old_versions(**kwargs: Any) -> None:
    from categorizer.forgetting import prune_versions

    prune_versions()
