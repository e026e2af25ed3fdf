"""Learns the default weights from labelled offers, under every size of Γ that an installation goes through."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from categorizer.engine import weights
from categorizer.engine.catalogue import Catalogue
from categorizer.engine.corpus import FOLDS, Corpus
from categorizer.engine.features import best_columns, gather, guess_scores
from categorizer.engine.fields import WEIGHTS_SHAPE
from categorizer.engine.lessons import Cosines, Examined, Shortlists, examine_out_of_fold
from categorizer.engine.network import Network, Schedule
from categorizer.engine.rankers import PaperRanker, relevance
from categorizer.engine.records import Example
from categorizer.engine.shortlist import LENGTH, Shortlister
from categorizer.engine.storage import pack
from categorizer.engine.training import rank_out_of_fold
from categorizer.engine.weights import Confidence, Weights
from correctness.estimators import fit_estimator
from correctness.rankings import Rankings
from ontology.records import EditionRecord
from ranking.objectives import OBJECTIVES, fit_linear

LISTWISE = OBJECTIVES["listwise"]
HIDDEN = 24
SCHEDULE = Schedule(epochs=6, step=0.008, pull=0.004)
BLEND_CANDIDATES = 200
BLEND_LESSONS = 300
# The cautious threshold keeps this precision in every edition, which leaves a margin over 90% for other offers.
CAUTIOUS_PRECISION = 0.94

Labelled = tuple[EditionRecord, Sequence[Example]]


class Stage(NamedTuple):
    """A moment in an installation's life: what it has validated, and the offers that it then ranks."""

    base: PaperRanker
    corpus: Corpus
    known: np.ndarray
    rows: np.ndarray

    def examine(self, limit: int | None = None) -> Iterator[Examined]:
        return examine_out_of_fold(self.corpus, self.rows[:limit], self.known, [self.base] * FOLDS)


def regenerate(labelled: Sequence[Labelled], path: Path = weights.PATH) -> None:
    """Write the default weights. Give each kind of edition (v3, 4.0, fine, starter) with offers coded in it."""
    path.write_bytes(pack(learn(labelled)))
    weights.default_weights.cache_clear()


def learn(labelled: Sequence[Labelled]) -> Weights:
    corpora = [Corpus(Catalogue.of(edition), examples) for edition, examples in labelled]
    field_weights = learn_field_weights(corpora)
    bases = [PaperRanker(corpus.catalogue, field_weights) for corpus in corpora]
    stages = [stage for base, corpus in zip(bases, corpora, strict=True) for stage in life_stages(base, corpus)]
    shortlister = learn_shortlister(stages)
    shortlists = [Shortlists.of(stage.corpus, stage.examine(), shortlister) for stage in stages]
    networks = learn_networks(Shortlists.concatenate(shortlists))
    full = [
        lists.rank(networks).observations(stage.corpus.catalogue, stage.corpus.answers[lists.rows])
        for stage, lists in zip(stages, shortlists, strict=True)
    ]
    paper = [
        rank_out_of_fold(corpus, [base] * FOLDS).observations(corpus.catalogue, corpus.answers)[corpus.lessons]
        for base, corpus in zip(bases, corpora, strict=True)
    ]
    cold = [rankings for stage, rankings in zip(stages, full, strict=True) if not len(stage.known)]
    return Weights(field_weights, shortlister, networks, _confidence(paper, paper), _confidence(full, cold))


def life_stages(base: PaperRanker, corpus: Corpus) -> Iterator[Stage]:
    generator = np.random.default_rng(len(corpus.catalogue.title_labels))
    shuffled = generator.permutation(corpus.counted)
    # In daily use people validate mostly doubtful offers.
    doubtful = shuffled[corpus.guesses.max(axis=1).toarray().ravel()[shuffled] < generator.random(len(shuffled))]
    yield Stage(base, corpus, shuffled[:0], generator.permutation(corpus.lessons))
    for known in (shuffled[:40], shuffled[:1000], shuffled, doubtful[:250], doubtful):
        yield Stage(base, corpus, known, generator.permutation(corpus.lessons)[::2])


def learn_field_weights(corpora: Sequence[Corpus]) -> np.ndarray:
    field_weights = np.ones(WEIGHTS_SHAPE) * [[1.0], [1.0], [0.0], [0.0]]
    # The candidates depend on λ, so a first fit chooses those of the second.
    for stride in (8, 1):
        parts = [Cosines.of(corpus, corpus.lessons[::stride], field_weights) for corpus in corpora]
        cosines = Cosines(*map(np.concatenate, zip(*parts, strict=True)))
        field_weights = cosines.fit(np.ones(len(cosines.values), bool), LISTWISE, np.zeros(WEIGHTS_SHAPE))
    return field_weights


def learn_shortlister(stages: Sequence[Stage]) -> Shortlister:
    values, relevant, names = [], [], []
    for stage in stages:
        for rows, described, _ in stage.examine(BLEND_LESSONS):
            candidates = best_columns(guess_scores(described.features), BLEND_CANDIDATES)
            values.append(gather(described.features, candidates))
            relevant.append(relevance(candidates, stage.corpus.answers[rows]))
            names = list(described.features)
    features = np.concatenate(values)
    blend = fit_linear(features, np.concatenate(relevant), objective=LISTWISE, l2=20).astype(np.float32)
    listed = np.take_along_axis(features, best_columns(features @ blend, LENGTH)[:, :, None], axis=1)
    return Shortlister(tuple(names), blend, listed.mean(axis=(0, 1)), np.maximum(listed.std(axis=(0, 1)), 0.05))


def learn_networks(lessons: Shortlists) -> tuple[Network, ...]:
    networks = []
    for fold in range(FOLDS):
        start, relevant = Network.random(lessons.lists, HIDDEN, seed=fold), lessons.relevant
        others = relevant & (lessons.folds != fold)[:, None]
        networks.append(start.fit(lessons.lists, others, LISTWISE, SCHEDULE, anchor=start.zeroed()))
    return tuple(networks)


def _confidence(observations: Sequence[Rankings], unvalidated: Sequence[Rankings]) -> Confidence:
    estimator = fit_estimator("evidence-sigmoid", Rankings.concatenate(observations))
    thresholds = []
    for rankings in unvalidated:
        correctness = estimator.predict(rankings)
        order = np.argsort(-correctness)
        precise = np.cumsum(rankings.right[order]) >= CAUTIOUS_PRECISION * np.arange(1, len(order) + 1)
        thresholds.append(correctness[order][precise].min(initial=CAUTIOUS_PRECISION))
    return Confidence(estimator, round(float(max(thresholds)), 2))
