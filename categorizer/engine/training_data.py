"""Turns a corpus into what the weights learn from: candidates, their features, and which are right."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from categorizer.engine.corpus import FOLDS, Corpus
from categorizer.engine.features import FEATURES, Described, best_columns
from categorizer.engine.fields import WEIGHTS_SHAPE
from categorizer.engine.network import Lists, Network
from categorizer.engine.rankers import PaperRanker, Ranked, examine, relevance, rerank
from categorizer.engine.reading import batches
from categorizer.engine.shortlist import Shortlister
from ranking.objectives import Objective, fit_linear

COSINE_CANDIDATES = 64
# How hard λ is held to its default, in units of one validation's loss.
FIELD_WEIGHTS_PULL = 60.0


class Cosines(NamedTuple):
    """The 56 cosines of each row's likeliest categories."""

    values: np.ndarray
    relevant: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, rows: np.ndarray, field_weights: np.ndarray) -> Self:
        fields, ranker = corpus.catalogue.fields, PaperRanker(corpus.catalogue, field_weights)
        values, relevant = [], []
        for batch in batches(rows.tolist()):
            vectors = fields.offer_vectors(corpus.readings.take(batch))
            candidates = best_columns(ranker.score_vectors(vectors), COSINE_CANDIDATES)
            values.append(fields.cosines(vectors, candidates))
            relevant.append(relevance(candidates, corpus.answers[batch]))
        return cls(np.concatenate(values), np.concatenate(relevant))

    def fit(self, kept: np.ndarray, objective: Objective, prior: np.ndarray) -> np.ndarray:
        """λ, learned on the kept rows."""
        kept = kept & self.relevant.any(axis=1)
        weights = fit_linear(
            self.values[kept], self.relevant[kept], objective=objective, l2=FIELD_WEIGHTS_PULL, prior=prior.ravel()
        )
        return weights.reshape(WEIGHTS_SHAPE)


class Shortlists(NamedTuple):
    """Rows of a corpus as the network sees them, each with evidence from the other folds only."""

    rows: np.ndarray
    folds: np.ndarray
    candidates: np.ndarray
    relevant: np.ndarray
    recognised: np.ndarray
    features: np.ndarray
    context: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, examined: Iterator["Examined"], shortlister: Shortlister) -> Self:
        parts = []
        for rows, described, recognised in examined:
            candidates, lists, _ = shortlister.shortlist(described)
            relevant = relevance(candidates, corpus.answers[rows])
            features = lists.features.astype(np.float16)  # most of a training's memory
            parts.append(cls(rows, corpus.folds[rows], candidates, relevant, recognised, features, lists.context))
        return cls.concatenate(parts)

    @classmethod
    def concatenate(cls, parts: Sequence["Shortlists"]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, kept: np.ndarray | Sequence[int]) -> "Shortlists":
        return Shortlists(*(values[kept] for values in self))

    @property
    def lists(self) -> Lists:
        return Lists(self.features.astype(np.float32), self.context)

    def rank(self, networks: Sequence[Network]) -> Ranked:
        """Rank each list with the network that did not learn from its fold."""
        places = [np.flatnonzero(self.folds == fold) for fold in range(FOLDS)]
        parts = [
            rerank(network, part.candidates, part.lists, part.recognised)
            for network, rows in zip(networks, places, strict=True)
            for part in map(self.take, batches(rows.tolist()))
        ]
        return Ranked.concatenate(parts).take(np.argsort(np.concatenate(places)))


class Examined(NamedTuple):
    rows: np.ndarray
    described: Described
    recognised: np.ndarray


def examine_out_of_fold(
    corpus: Corpus,
    rows: np.ndarray,
    known: np.ndarray,
    bases: Sequence[PaperRanker],
    progress: Callable[[float], None] = lambda share: None,
    names: Iterable[str] = FEATURES,
) -> Iterator[Examined]:
    """Compute the features of `rows`, batch by batch, from the `known` examples of the other folds."""
    done = 0
    for fold in np.unique(corpus.folds[rows]):
        precedents = corpus.precedents(corpus.outside(known, fold))
        for batch in batches(rows[corpus.folds[rows] == fold].tolist()):
            yield Examined(np.array(batch), *examine(corpus.readings.take(batch), bases[fold], precedents, names))
            progress((done := done + len(batch)) / len(rows))
