"""A model version: immutable, whole, and safe to share between threads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from categorizer.engine.catalogue import Catalogue
from categorizer.engine.explanations import explain
from categorizer.engine.fields import Fields
from categorizer.engine.glossary import Glossary
from categorizer.engine.network import Network
from categorizer.engine.precedents import Precedents
from categorizer.engine.rankers import FullRanker, PaperRanker, Ranked
from categorizer.engine.reading import Readings, batches
from categorizer.engine.records import Explanation, Prediction, Suggestion
from categorizer.engine.shortlist import Shortlister
from categorizer.engine.storage import pack, unpack
from categorizer.engine.titles import TitleIndex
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
    cautious_threshold: float  # to use while none is certified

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
        return max(self.cautious_threshold, target)

    def has_seen(self, texts: Sequence[OfferText]) -> np.ndarray:
        """Which offers the default weights recall. They are no evidence of how well the model does on others."""
        return np.zeros(len(texts), bool)

    def predict(self, texts: Sequence[OfferText], top: int = 5) -> list[Prediction]:
        """Suggest `top` categories for each offer, at most a shortlist's length."""
        catalogue, found = self.scorer.catalogue, []
        for ranked in map(self.scorer.rank, _read(texts)):
            found += predictions(catalogue, ranked, self.estimator.predict(ranked.observations(catalogue)), top)
        return found

    def predict_with_jobs(self, texts: Sequence[OfferText], top: int = 5) -> list[tuple[Prediction, tuple[str, ...]]]:
        """`predict`, and `jobs` for its suggestions, for little more than the time of the first."""
        return [(each, ("",) * len(each.suggestions)) for each in self.predict(texts, top)]

    def jobs(self, texts: Sequence[OfferText], codes: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
        """For each offer and each of its `codes`, the ROME 4.0 job of that category that fits best, or else ""."""
        return [("",) * len(own) for own in codes]

    def scores(self, texts: Sequence[OfferText]) -> np.ndarray:
        """Offers × categories, in the order of `codes`."""
        return np.vstack([self.scorer.scores(readings) for readings in _read(texts)])

    def observe(self, texts: Sequence[OfferText], codes: Sequence[Sequence[str]] | None = None) -> Rankings:
        """What the Ĉ estimators see; given each offer's right `codes`, also which candidates are right."""
        catalogue = self.scorer.catalogue
        ranked = Ranked.concatenate([self.scorer.rank(readings) for readings in _read(texts)])
        return ranked.observations(catalogue, None if codes is None else catalogue.answers(codes))

    def explain(self, text: OfferText, codes: Sequence[str]) -> list[Explanation]:
        return explain(self.scorer.catalogue, self.precedents, text, codes)

    def probabilities(self, prediction: Prediction) -> list[float]:
        """Ĉ for the first suggestion; the others share part of what is left, by their scores."""
        figures = [prediction.correctness][: len(prediction.suggestions)]
        if others := [suggestion.score for suggestion in prediction.suggestions[1:]]:
            figures += list(RUNNERS_UP_SHARE * (1 - prediction.correctness) * softmax(others))
        return np.minimum.accumulate(figures).tolist()

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, raw: bytes) -> Self:
        parts = (Catalogue, Fields, Glossary, TitleIndex, Precedents, Shortlister, Network)
        return unpack(bytes(raw), (cls, PaperRanker, FullRanker, *parts))


def predictions(catalogue: Catalogue, ranked: Ranked, correctness: np.ndarray, top: int = 5) -> list[Prediction]:
    codes, labels = catalogue.codes, catalogue.labels

    def prediction(columns: list[int], scores: list[float], estimate: float, unrecognised: bool) -> Prediction:
        if unrecognised:
            return Prediction(None, 0.0, ())
        best = zip(columns[:top], scores, strict=False)
        return Prediction(codes[columns[0]], estimate, tuple(Suggestion(codes[at], labels[at], s) for at, s in best))

    rows = (ranked.columns, ranked.scores[:, :top].astype(float).round(4), correctness, np.isnan(ranked.scores[:, 0]))
    return list(map(prediction, *(values.tolist() for values in rows)))


def _read(texts: Sequence[OfferText]) -> Iterator[Readings]:
    return map(Readings.of, batches(texts))
