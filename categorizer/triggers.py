"""What the categorizer does when the apps below it signal. The numeric code is imported only when needed."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from categorizer.scheduling import score_later
from offers.models import Decision
from offers.records import OfferText
from offers.signals import decisions_recorded, offers_need_scoring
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


@receiver(edition_activated)
def follow_edition(edition: Edition, **kwargs: Any) -> None:
    from categorizer.training import adopt_edition

    adopt_edition(edition)


@receiver(warming_up)
def load_active_model(**kwargs: Any) -> None:
    from categorizer.versions import find_active_version, model_of

    if version := find_active_version():
        model_of(version.pk).predict([OfferText("Boulanger")])


@receiver(upkeep_due)
def catch_up(**kwargs: Any) -> None:
    from categorizer.threshold import check_threshold
    from categorizer.training import train_if_due
    from categorizer.versions import find_active_version

    if version := find_active_version():
        check_threshold(version)
        train_if_due()
