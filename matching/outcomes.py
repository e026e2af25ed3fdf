"""Where each source leaf stands, and the row that says so in an export."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from matching.engine.proposals import Proposal
from matching.files.items import Item
from matching.files.mappings import Answers
from romulus.answers import SUGGESTIONS


class State(models.TextChoices):
    REVIEW = "review", _("To review")
    AUTO = "auto", _("Automatic")
    VALIDATED = "validated", _("Validated")
    NO_EQUIVALENT = "no_category", _("No equivalent")
    PENDING = "pending", _("Pending")


class Outcome(NamedTuple):
    state: State
    target: int | None  # for a leaf to review, the first suggestion
    correctness: float
    suggestions: list[tuple[int, float]]


def outcomes(proposals: Sequence[Proposal | None], answers: Answers, threshold: float | None) -> list[Outcome]:
    """A person's answer comes first. A leaf that has not been ranked yet has no proposal."""
    found = []
    for leaf, proposal in enumerate(proposals):
        correctness, suggestions = proposal or (0.0, [])
        if leaf in answers:
            state, target = State.VALIDATED if answers[leaf] else State.NO_EQUIVALENT, next(iter(answers[leaf]), None)
        elif not suggestions:
            state, target = State.REVIEW if proposal else State.PENDING, None
        else:
            sure = threshold is not None and correctness > threshold
            state, target = State.AUTO if sure else State.REVIEW, suggestions[0][0]
        found.append(Outcome(state, target, correctness, suggestions))
    return found


def rows(
    source: Sequence[Item], target: Sequence[Item], found: Sequence[Outcome], model: int | None
) -> Iterator[dict[str, Any]]:
    for item, outcome in zip(source, found, strict=True):
        match = None if outcome.target is None else target[outcome.target]
        yield {
            "id": item.code,
            "title": item.label,
            "code": match and match.code,
            "label": match and match.label,
            "correctness": outcome.correctness,
            "decision": outcome.state.value,
            "model": model,
            "suggestions": [
                {"code": target[position].code, "label": target[position].label, "score": score}
                for position, score in outcome.suggestions[:SUGGESTIONS]
            ],
        }
