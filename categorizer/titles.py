"""The categorizer as a `TitleRanker`, which taxonomy matching uses where its target is the ROME."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from categorizer.versions import find_active_version, model_of
from offers.records import OfferText
from ontology.editions import edition_record
from ontology.models import Edition
from ontology.providers import RankedTitles, edition_at
from ontology.starter import read_starter

if TYPE_CHECKING:
    from categorizer.engine import Model


class TitleCategorizer:
    def version(self, level: str) -> str:
        edition, version = edition_at(level), find_active_version()
        return f"{edition and edition.pk}.{version and version.pk}"

    def rank(self, titles: Sequence[str], level: str, top: int, precision: float) -> RankedTitles | None:
        if not (model := _model_at(level)):
            return None
        suggestions = [
            list(zip((each.code for each in prediction.suggestions), model.probabilities(prediction), strict=True))
            for prediction in model.predict(list(map(OfferText, titles)), top=top)
        ]
        return RankedTitles(suggestions, model.day_one_threshold(precision))


def _model_at(level: str) -> "Model | None":
    """The model that categorizes offers or, where that one is at the other level, a default one."""
    edition = edition_at(level)
    if not edition:
        return _default_model(None) if level == Edition.Level.PARENT else None
    version = find_active_version()
    return model_of(version.pk) if version and version.edition_id == edition.pk else _default_model(edition.checksum)


@lru_cache(maxsize=1)
def _default_model(checksum: str | None) -> "Model":
    from categorizer.engine import train

    return train(edition_record(Edition.objects.get(checksum=checksum)) if checksum else read_starter(), []).model
