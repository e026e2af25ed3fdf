"""A model version: immutable, whole, and safe to share between threads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Self

import numpy as np
from scipy.special import softmax

from categorizer.engine.explanations import explain
from categorizer.engine.features import Batch
from categorizer.engine.fields import Fields
from categorizer.engine.glossary import Glossary
from categorizer.engine.index import CategoryIndex
from categorizer.engine.languages import readable
from categorizer.engine.network import Network
from categorizer.engine.precedents import Precedents
from categorizer.engine.rankers import FullRanker, PaperRanker, Ranked
from categorizer.engine.reading import batches, read_in_batches
from categorizer.engine.records import Explanation, Prediction, Suggestion
from categorizer.engine.shortlist import Shortlister
from categorizer.engine.storage import pack, unpack
from categorizer.engine.text_model import TextModel, TextScorer
from categorizer.engine.titles import TitleIndex
from categorizer.engine.weights import forecast_threshold
from correctness.estimators import Estimator
from correctness.rankings import Rankings
from offers.records import OfferText

# When the first suggestion is wrong, the next four hold the answer about this often.
RUNNERS_UP_SHARE = 0.6


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    scorer: PaperRanker | FullRanker
    precedents: Precedents
    estimator: Estimator
    objective: str
    cautious_threshold: float  # the day-one threshold for 90%
    forecast: np.ndarray = field(default_factory=lambda: np.empty(0))  # Ĉ of typical job-board offers

    @property
    def ranker(self) -> str:
        return "full" if isinstance(self.scorer, FullRanker) else "paper"

    @property
    def codes(self) -> tuple[str, ...]:
        return self.scorer.catalogue.codes

    @property
    def estimator_name(self) -> str:
        return self.estimator.name

    @property
    def field_weights(self) -> np.ndarray:
        """λ: offer fields × category fields."""
        return self.scorer.field_weights.copy()

    def day_one_threshold(self, target: float) -> float:
        """The threshold for this precision, while none is certified."""
        return forecast_threshold(self.forecast, target) if len(self.forecast) else max(self.cautious_threshold, target)

    def has_seen(self, texts: Sequence[OfferText]) -> np.ndarray:
        """Which offers the default weights recall. They are no evidence of how well the model does on others."""
        text = self.scorer.catalogue.text
        return text.model.recalls(texts) if text and self.ranker == "full" else np.zeros(len(texts), bool)

    def predict(self, texts: Sequence[OfferText], top: int = 5) -> list[Prediction]:
        """Suggest `top` categories for each offer, at most a shortlist's length."""
        return [each for batch in self._batches(texts) for each in self._predict(batch, top)]

    def predict_with_jobs(self, texts: Sequence[OfferText], top: int = 5) -> list[tuple[Prediction, tuple[str, ...]]]:
        """`predict`, and `jobs` for its suggestions, for little more than the time of the first."""
        found: list[tuple[Prediction, tuple[str, ...]]] = []
        for batch in self._batches(texts):
            predicted = self._predict(batch, top)
            suggested = [[suggestion.code for suggestion in each.suggestions] for each in predicted]
            found += zip(predicted, self._jobs(batch, suggested), strict=True)
        return found

    def jobs(self, texts: Sequence[OfferText], codes: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
        """For each offer and each of its `codes`, the ROME 4.0 job of that category that fits best, or else ""."""
        paired = zip(self._batches(texts), batches(codes), strict=True)
        return [each for batch, own in paired for each in self._jobs(batch, own)]

    def scores(self, texts: Sequence[OfferText]) -> np.ndarray:
        """Offers × categories, in the order of `codes`."""
        return np.vstack([self.scorer.scores(readings) for readings in read_in_batches(texts)])

    def observe(self, texts: Sequence[OfferText], codes: Sequence[Sequence[str]] | None = None) -> Rankings:
        """What the Ĉ estimators see; given each offer's right `codes`, also which candidates are right."""
        catalogue = self.scorer.catalogue
        ranked = Ranked.concatenate([self.scorer.rank(readings) for readings in read_in_batches(texts)])
        return ranked.observations(catalogue, None if codes is None else catalogue.answers(codes))

    def explain(self, text: OfferText, codes: Sequence[str]) -> list[Explanation]:
        return explain(self.scorer.catalogue, self.precedents, text, codes)

    def probabilities(self, prediction: Prediction) -> list[float]:
        """Ĉ for the first suggestion; the others share part of what is left, by their scores."""
        figures = [prediction.correctness][: len(prediction.suggestions)]
        if others := [suggestion.score for suggestion in prediction.suggestions[1:]]:
            figures += list(RUNNERS_UP_SHARE * (1 - prediction.correctness) * softmax(others))
        return np.minimum.accumulate(figures).tolist()

    def _batches(self, texts: Sequence[OfferText]) -> Iterator[Batch]:
        if self.ranker == "full" and self.scorer.catalogue.text:
            texts = [OfferText(*text[:3]) for text in texts]  # no feature reads the company's description
        return (Batch(readings, self.scorer.catalogue, self.precedents) for readings in read_in_batches(texts))

    def _predict(self, batch: Batch, top: int) -> list[Prediction]:
        ranked = self.scorer.rank_batch(batch)
        correctness = self.estimator.predict(ranked.observations(batch.catalogue))
        return predictions(batch.catalogue, ranked, correctness * readable(batch.readings, batch.catalogue), top)

    def _jobs(self, batch: Batch, codes: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
        if not batch.catalogue.text:
            return [("",) * len(own) for own in codes]
        columns, names = batch.catalogue.answers(codes), (*batch.catalogue.glossary.jobs, "")
        places = np.where(columns >= 0, batch.best_jobs(columns), -1).tolist()
        return [tuple(names[place] for place in row[: len(own)]) for row, own in zip(places, codes, strict=True)]

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, raw: bytes) -> Self:
        parts = (CategoryIndex, Fields, Glossary, TitleIndex, Precedents, Shortlister, Network, TextModel, TextScorer)
        return unpack(bytes(raw), (cls, PaperRanker, FullRanker, *parts))


def predictions(catalogue: CategoryIndex, ranked: Ranked, correctness: np.ndarray, top: int = 5) -> list[Prediction]:
    columns, scores = ranked.columns[:, :top], ranked.scores[:, :top].astype(float).round(4)
    listed, length = columns.ravel().tolist(), columns.shape[1]
    names = (map(each.__getitem__, listed) for each in (catalogue.codes, catalogue.labels))
    # Five for each offer: this spares a call to Python for each.
    suggestions = tuple(map(tuple.__new__, repeat(Suggestion), zip(*names, scores.ravel().tolist(), strict=True)))
    firsts = zip(
        ranked.columns[:, 0].tolist(), correctness.tolist(), np.isnan(ranked.scores[:, 0]).tolist(), strict=True
    )
    return [
        Prediction(None, 0.0, ())
        if unrecognised
        else Prediction(catalogue.codes[first], estimate, suggestions[row * length : (row + 1) * length])
        for row, (first, estimate, unrecognised) in enumerate(firsts)
    ]
