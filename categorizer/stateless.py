"""Categorizing texts without storing anything, for the command and the API."""

from collections.abc import Sequence
from typing import Any

from categorizer.router import Router
from offers.models import Offer
from offers.records import OfferText
from romulus.answers import SUGGESTIONS


def categorize(
    offers: Sequence[tuple[str, OfferText]], router: Router | None = None, *, top: int = SUGGESTIONS
) -> list[dict[str, Any]]:
    """One row per (id, text); an empty id becomes a hash of the text. Pass a router to keep one model throughout."""
    router = router or Router.current()
    predictions = router.model.predict([text for _, text in offers], top=top) if offers else []
    return [
        {
            "id": identifier or text.digest(),
            "title": text.title,
            "code": prediction.code,
            "label": prediction.suggestions[0].label if prediction.code else None,
            "correctness": round(prediction.correctness, 6),
            "decision": (Offer.Status.AUTO if router.assigns(prediction) else Offer.Status.REVIEW).value,
            "model": router.version,
            "suggestions": [
                {"code": suggestion.code, "label": suggestion.label, "score": round(suggestion.score, 4)}
                for suggestion in prediction.suggestions[:top]
            ],
        }
        for (identifier, text), prediction in zip(offers, predictions, strict=True)
    ]
