"""The interface that every learning-to-rank objective shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Scores (queries × candidates) to each query's loss and its gradient with respect to that query's scores.
Loss = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Judgements:
    """Which candidates exist and which are relevant, as boolean queries × candidates arrays."""

    relevant: np.ndarray
    mask: np.ndarray

    @classmethod
    def of(cls, relevant: np.ndarray, mask: np.ndarray | None = None) -> "Judgements":
        mask = np.ones(relevant.shape, dtype=bool) if mask is None else mask.astype(bool)
        return cls(relevant.astype(bool) & mask, mask)

    @cached_property
    def hits(self) -> tuple[np.ndarray, np.ndarray]:
        """The query and column of each relevant candidate.

        They are few, so pairwise objectives work on hits × candidates, not on queries × candidates × candidates.
        """
        queries, columns = np.nonzero(self.relevant)
        return queries, columns

    @cached_property
    def counts(self) -> np.ndarray:
        return self.relevant.sum(axis=1)

    def margins(self, scores: np.ndarray) -> np.ndarray:
        """By how much each candidate outscores each hit of its query: hits × candidates."""
        queries, columns = self.hits
        return scores[queries] - scores[queries, columns, None]

    def by_query(self, losses: np.ndarray, slopes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Turn each hit's loss, and its slopes with respect to `margins`, into a `Loss` result."""
        queries, columns = self.hits
        count, length = self.mask.shape
        cells = (queries[:, None] * length + np.arange(length)).ravel()
        gradient = np.bincount(cells, slopes.ravel(), count * length).reshape(count, length).astype(float)
        gradient[queries, columns] -= slopes.sum(axis=1)
        return np.bincount(queries, losses, count).astype(float), gradient


class Objective(ABC):
    # How many times a fitter should rebuild the loss around the current ranking.
    rounds = 1
    # A loss that is not one convex function needs a sensible ranking to start from.
    convex = True

    @abstractmethod
    def around(self, current: np.ndarray, judged: Judgements) -> Loss:
        """The smooth loss to descend from the `current` scores."""

    def __call__(
        self, scores: np.ndarray, relevant: np.ndarray, mask: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each query's loss, and the gradient with respect to `scores`. `mask` is false on padding."""
        judged = Judgements.of(relevant, mask)
        scores = np.where(judged.mask, scores, 0.0)
        return self.around(scores, judged)(scores)


def softplus(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """log(1 + eˣ) and its derivative, the sigmoid, from one exponential that cannot overflow."""
    small = np.exp(-np.abs(values))
    return np.maximum(values, 0) + np.log1p(small), np.where(values > 0, 1, small) / (1 + small)
