"""Trains a model on Γ, and predicts each validation from the other folds."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from categorizer.engine.corpus import FOLDS, Corpus
from categorizer.engine.index import CategoryIndex
from categorizer.engine.languages import readable
from categorizer.engine.model import Model, predictions
from categorizer.engine.network import Network, Schedule
from categorizer.engine.precedents import Precedents
from categorizer.engine.rankers import FullRanker, PaperRanker, Ranked
from categorizer.engine.reading import batches
from categorizer.engine.records import RANKERS, Example, Prediction
from categorizer.engine.training_data import Cosines, Shortlists, examine_out_of_fold
from categorizer.engine.weights import Weights, default_weights
from correctness.estimators import Estimator, fit_estimator
from correctness.rankings import Rankings
from correctness.selection import select_estimator
from ontology.records import EditionRecord
from ranking.objectives import OBJECTIVES, Objective

DEFAULT_OBJECTIVE = "listwise"
# The default networks weigh as much as this many offers.
DEFAULTS_WORTH = 2000
EPOCHS = 4
STEP = 0.003
PULL = 0.05
FIELD_WEIGHTS_SAMPLE = 2000

Progress = Callable[[float], None]


class Training(NamedTuple):
    model: Model
    out_of_fold: list[Prediction]  # aligned with the examples; neither the scores nor Ĉ saw the example's fold
    observations: Rankings  # the same, as the Ĉ estimators see them


def train(
    edition: EditionRecord,
    examples: Sequence[Example],
    *,
    ranker: str = "full",
    objective: str | None = None,
    progress: Progress | None = None,
) -> Training:
    """With no examples this gives the default model."""
    return Trainer(edition, examples, ranker=ranker, progress=progress).train(objective)


class Trainer:
    """Computes the features once, so that several objectives can be tried on them."""

    def __init__(
        self,
        edition: EditionRecord,
        examples: Sequence[Example],
        *,
        ranker: str = "full",
        progress: Progress | None = None,
        weights: Weights | None = None,
    ) -> None:
        if ranker not in RANKERS:
            raise ValueError(f"Unknown ranker {ranker!r}: choose among {', '.join(RANKERS)}.")
        self.ranker = ranker
        self.progress = progress or (lambda share: None)
        self.weights = weights or default_weights()
        self.corpus = Corpus(CategoryIndex.of(edition, self.weights.text_model), examples)
        self.progress(0.1)

    def train(self, objective: str | None = None) -> Training:
        objective = objective or DEFAULT_OBJECTIVE
        if objective not in OBJECTIVES:
            raise ValueError(f"Unknown objective {objective!r}: choose among {', '.join(OBJECTIVES)}.")
        corpus, count = self.corpus, len(self.corpus.examples)
        if self.ranker == "full":
            (scorer, ranked), default = self._full(OBJECTIVES[objective]), self.weights.full
        else:
            (scorer, ranked), default = self._paper(OBJECTIVES[objective]), self.weights.paper
        self.progress(0.9)
        observations = ranked.observations(corpus.catalogue, corpus.answers)
        estimator, correctness = self._estimate(observations, default.estimator)
        model = Model(scorer, self._precedents, estimator, objective, default.cautious_threshold, default.forecast)
        out_of_fold = predictions(corpus.catalogue, ranked.take(np.arange(count)), correctness[:count])
        self.progress(1.0)
        return Training(model, out_of_fold, observations[:count])

    def _paper(self, objective: Objective) -> tuple[PaperRanker | FullRanker, Ranked]:
        *by_fold, whole = self._paper_rankers(objective, self._cosines, self.corpus.training_rows, range(FOLDS + 1))
        return whole, rank_out_of_fold(self.corpus, by_fold)

    def _full(self, objective: Objective) -> tuple[PaperRanker | FullRanker, Ranked]:
        networks = self.weights.networks_for(self.corpus.catalogue.is_folded)
        if self.corpus.examples:
            places = np.argsort(self._shortlists.rows)
            lists = self._shortlists.take(places[self.corpus.training_rows])
            networks = tuple(
                _tuned(network, lists.take(lists.folds != fold), objective) for fold, network in enumerate(networks)
            )
        ranker = FullRanker(self._base, self._precedents, self.weights.shortlister, Network.average(networks))
        if not self.corpus.examples:
            return ranker, ranker.rank(self.corpus.readings)
        return ranker, self._shortlists.rank(networks).take(places)

    def _paper_rankers(
        self, objective: Objective, cosines: Cosines, rows: np.ndarray, left_out: Iterable[int]
    ) -> list[PaperRanker]:
        """One without each of these folds."""
        catalogue, prior, folds = self.corpus.catalogue, self.weights.field_weights, self.corpus.folds[rows]
        return [
            PaperRanker(catalogue, cosines.fit(folds != fold, objective, prior) if len(rows) else prior)
            for fold in left_out
        ]

    def _estimate(self, observations: Rankings, prior: Estimator) -> tuple[Estimator, np.ndarray]:
        corpus, rows = self.corpus, self.corpus.training_rows
        if not corpus.examples:
            return prior, np.empty(0)
        if self.ranker == "full" and (text := corpus.catalogue.text):
            # The text model recalls the offers that it learned from: Ĉ would learn to trust it blindly.
            recalled = text.model.recalls([example.text for example in corpus.examples])
            rows = rows[~recalled[corpus.origins[rows]]]
        estimator = select_estimator(observations[rows], corpus.folds[rows], prior).estimator
        correctness = np.empty(len(observations))
        for fold in np.unique(corpus.folds):
            others = fit_estimator(estimator.name, observations[corpus.outside(rows, fold)], prior)
            correctness[corpus.folds == fold] = others.predict(observations[corpus.folds == fold])
        parts = map(corpus.readings.take, batches(range(len(correctness))))
        return estimator, correctness * np.concatenate([readable(part, corpus.catalogue) for part in parts])

    @cached_property
    def _cosines(self) -> Cosines:
        cosines = Cosines.of(self.corpus, self.corpus.training_rows, self.weights.field_weights)
        self.progress(0.25)
        return cosines

    @cached_property
    def _precedents(self) -> Precedents:
        return self.corpus.precedents(self.corpus.counted)

    @cached_property
    def _base(self) -> PaperRanker:
        """The full ranker's scores owe nothing to λ, which only tells admins what fields count: a sample will do."""
        if not self.corpus.examples:
            return PaperRanker(self.corpus.catalogue, self.weights.field_weights)
        rows = self.corpus.training_rows[:: 1 + len(self.corpus.training_rows) // FIELD_WEIGHTS_SAMPLE]
        cosines = Cosines.of(self.corpus, rows, self.weights.field_weights)
        return self._paper_rankers(OBJECTIVES["listwise"], cosines, rows, [FOLDS])[0]

    @cached_property
    def _shortlists(self) -> Shortlists:
        corpus, rows = self.corpus, np.arange(len(self.corpus.readings))
        names = self.weights.shortlister.names
        examined = examine_out_of_fold(
            corpus, rows, corpus.counted, [self._base] * FOLDS, lambda share: self.progress(0.4 + 0.4 * share), names
        )
        return Shortlists.of(corpus, examined, self.weights.shortlister)


def rank_out_of_fold(corpus: Corpus, rankers: Sequence[PaperRanker]) -> Ranked:
    """Rank every row with its fold's ranker."""
    places = [np.flatnonzero(corpus.folds == fold) for fold in range(FOLDS)]
    parts = [
        ranker.rank(corpus.readings.take(batch))
        for ranker, rows in zip(rankers, places, strict=True)
        for batch in batches(rows.tolist())
    ]
    return Ranked.concatenate(parts).take(np.argsort(np.concatenate(places)))


def _tuned(network: Network, shortlists: Shortlists, objective: Objective) -> Network:
    """Few offers take small steps on a short leash, so they cannot undo the defaults."""
    trust = (len(shortlists.rows) + 1) / (len(shortlists.rows) + DEFAULTS_WORTH)
    schedule = Schedule(EPOCHS, STEP * trust, PULL / trust)
    return network.fit(shortlists.lists, shortlists.relevant, objective, schedule, anchor=network)
