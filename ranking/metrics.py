"""Retrieval metrics for binary relevance, one value per query.

Arguments are queries × candidates arrays; `mask` is false on the padding of short lists. Equal scores keep their order.
A query with nothing relevant scores 0.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

Metric = Callable[[np.ndarray, np.ndarray, np.ndarray | None], np.ndarray]


def best_first(scores: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
    """Each query's candidate columns by decreasing score, padding last."""
    return np.argsort(-scores if mask is None else np.where(mask, -scores, np.inf), axis=1, kind="stable")


def log_discounts(length: int, k: int | None = None) -> np.ndarray:
    """What a relevant candidate adds to the DCG at each rank."""
    ranks = np.arange(1, length + 1)
    return (ranks <= (k or length)) / np.log2(ranks + 1)


def ideal_dcg(relevant_counts: np.ndarray, discounts: np.ndarray) -> np.ndarray:
    """The DCG of a perfect list; never 0, so that it can divide."""
    return discounts.cumsum()[relevant_counts.clip(1, len(discounts)) - 1]


def _hits(scores: np.ndarray, relevant: np.ndarray, mask: np.ndarray | None) -> np.ndarray:
    found = relevant.astype(bool) if mask is None else relevant.astype(bool) & mask
    return np.take_along_axis(found, best_first(scores, mask), axis=1)


def _precisions(hits: np.ndarray) -> np.ndarray:
    return hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)


def precision_at(scores: np.ndarray, relevant: np.ndarray, mask: np.ndarray | None = None, *, k: int) -> np.ndarray:
    return _hits(scores, relevant, mask)[:, :k].sum(axis=1) / k


def recall_at(scores: np.ndarray, relevant: np.ndarray, mask: np.ndarray | None = None, *, k: int) -> np.ndarray:
    hits = _hits(scores, relevant, mask)
    return hits[:, :k].sum(axis=1) / hits.sum(axis=1).clip(1)


def average_precision(scores: np.ndarray, relevant: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
    hits = _hits(scores, relevant, mask)
    return (_precisions(hits) * hits).sum(axis=1) / hits.sum(axis=1).clip(1)


def ndcg(
    scores: np.ndarray, relevant: np.ndarray, mask: np.ndarray | None = None, *, k: int | None = None
) -> np.ndarray:
    hits = _hits(scores, relevant, mask)
    discounts = log_discounts(hits.shape[1], k)
    return hits @ discounts / ideal_dcg(hits.sum(axis=1), discounts)


def reciprocal_rank(scores: np.ndarray, relevant: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
    """Its mean over queries is the MRR."""
    hits = _hits(scores, relevant, mask)
    return hits.any(axis=1) / (hits.argmax(axis=1) + 1)


def precision_recall_curve(
    scores: np.ndarray, relevant: np.ndarray, mask: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Precision and recall after each rank, both queries × candidates."""
    hits = _hits(scores, relevant, mask)
    return _precisions(hits), hits.cumsum(axis=1) / hits.sum(axis=1, keepdims=True).clip(1)


METRICS: dict[str, Metric] = {
    "P@1": partial(precision_at, k=1),
    "recall@5": partial(recall_at, k=5),
    "MRR": reciprocal_rank,
    "AP": average_precision,
    "P@10": partial(precision_at, k=10),
    "NDCG": ndcg,
    "NDCG@10": partial(ndcg, k=10),
}
