"""The metrics that LambdaRank and SoftRank can aim at, each as a sum over the relevant candidates."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ranking.metrics import ideal_dcg, log_discounts


@dataclass(frozen=True)
class Target(ABC):
    k: int | None = None
    # Whether a hit's worth is multiplied by the number of hits down to its rank, as in average precision.
    cumulative = False

    @abstractmethod
    def discounts(self, length: int) -> np.ndarray:
        """A hit's worth at each rank."""

    @abstractmethod
    def norms(self, relevant_counts: np.ndarray, length: int) -> np.ndarray:
        """What each query's sum is divided by."""

    def swap_changes(self, hits: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        """By how much each list's sum moves if its hit at `ranks` trades places with a miss at each other rank."""
        discounts = self.discounts(hits.shape[1])
        return np.abs(discounts - discounts[ranks, None])


class NDCG(Target):
    def discounts(self, length: int) -> np.ndarray:
        return log_discounts(length, self.k)

    def norms(self, relevant_counts: np.ndarray, length: int) -> np.ndarray:
        return ideal_dcg(relevant_counts, self.discounts(length))


class Precision(Target):
    def discounts(self, length: int) -> np.ndarray:
        return (np.arange(length) < (self.k or length)).astype(float)

    def norms(self, relevant_counts: np.ndarray, length: int) -> np.ndarray:
        return np.full(len(relevant_counts), self.k or length)


class AveragePrecision(Target):
    cumulative = True

    def discounts(self, length: int) -> np.ndarray:
        return 1 / np.arange(1, length + 1)

    def norms(self, relevant_counts: np.ndarray, length: int) -> np.ndarray:
        return relevant_counts.clip(1)

    def swap_changes(self, hits: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        discounts, rows = self.discounts(hits.shape[1]), np.arange(len(hits))
        others = hits.copy()
        others[rows, ranks] = False
        # Put at a free rank, the hit earns its own precision and lifts that of every other hit below it.
        lifts = (others * discounts)[:, ::-1].cumsum(axis=1)[:, ::-1]
        worth = (others.cumsum(axis=1) + 1) * discounts + lifts
        return np.abs(worth - worth[rows, ranks, None])
