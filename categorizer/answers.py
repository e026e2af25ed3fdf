"""From a model and offers to answers, with no Django: the one path of the command, the routes and `romulus.load`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Self, TypedDict

from offers.records import OfferText
from offers.titles import RuleBook, title_key
from ontology.jobs import JobIndex
from ontology.records import EditionRecord

if TYPE_CHECKING:
    from categorizer.engine import Model, Prediction


class SuggestedCategory(TypedDict):
    code: str
    label: str
    score: float


class Answer(TypedDict):
    id: str
    title: str
    code: str | None
    label: str | None
    correctness: float
    decision: Literal["auto", "review", "no_category"]  # only a rule says that no category fits
    model: int | None
    suggestions: list[SuggestedCategory]
    rome4_code: str | None
    rome4_label: str | None
    parent_code: str | None
    job_title_code: str | None
    job_title: str | None
    rule: int | None  # the title rule that gave `code`; `correctness` and `suggestions` are still the model's


COLUMNS = tuple(Answer.__annotations__)
# What is added beside the user's own columns.
ADDED_COLUMNS = tuple(name for name in COLUMNS if name not in ("id", "title", "model", "suggestions"))


@dataclass(frozen=True, repr=False)
class Answerer:
    """A model, its edition's jobs and the threshold, as they stood at one moment. Safe in threads and after a fork."""

    model: "Model"
    jobs: JobIndex
    threshold: float | None  # None: nothing is assigned
    version: int | None = None
    always_reviewed: frozenset[str] = frozenset()  # categories
    rules: RuleBook = RuleBook()  # noqa: RUF009

    @classmethod
    def untrained(cls, edition: EditionRecord, target: float) -> Self:
        """As a new installation on this edition answers."""
        from categorizer.engine import train

        model = train(edition, []).model
        return cls(
            model, JobIndex.of(edition.categories, edition.level, edition.parents), model.day_one_threshold(target)
        )

    def answer(self, offers: Sequence[tuple[str, OfferText]], top: int = 5) -> list[Answer]:
        """One answer per (id, text); an empty id becomes a hash of the text."""
        predicted = self.model.predict_with_jobs([text for _, text in offers], top=top) if offers else []
        return [self._row(*offer, *opinion) for offer, opinion in zip(offers, predicted, strict=True)]

    def _row(self, identifier: str, text: OfferText, prediction: "Prediction", jobs: Sequence[str]) -> Answer:
        code = prediction.code
        sure = self.threshold is not None and prediction.correctness > self.threshold
        row: Answer = {
            "id": identifier or text.digest(),
            "title": text.title,
            "code": code,
            "label": prediction.suggestions[0].label if code else None,
            "correctness": round(prediction.correctness, 6),
            "decision": "auto" if code and sure and code not in self.always_reviewed else "review",
            "model": self.version,
            "suggestions": [
                {"code": suggestion.code, "label": suggestion.label, "score": round(suggestion.score, 4)}
                for suggestion in prediction.suggestions
            ],
            **self.jobs.fields(code, text.title, jobs[:1]),
            "rule": None,
        }
        if ruling := self.rules.rulings and self.rules.find(title_key(text.title)):
            row.update(self.jobs.fields(ruling.code, text.title, [ruling.job, *jobs]))
            row.update({"code": ruling.code or None, "label": ruling.label or None, "rule": ruling.rule})
            reviewed = ruling.code in self.always_reviewed
            row["decision"] = "review" if reviewed else "auto" if ruling.code else "no_category"
        return row
