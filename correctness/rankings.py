"""A batch of ranked lists: all that a correctness estimator sees."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Rows = np.ndarray | Sequence[Sequence[Any] | np.ndarray]


@dataclass(frozen=True)
class Rankings:
    """One row per query, best candidate first. `of` builds it from lists in any order and of any length."""

    scores: np.ndarray  # queries × candidates; NaN past the end of a short list
    relevant: np.ndarray | None = None  # same shape; only for queries that a person has decided
    same_domain: np.ndarray | None = None  # same shape; whether the candidate is in the first one's domain
    evidence: np.ndarray | None = None  # queries × anything else that the ranker knows of its first answer

    @classmethod
    def of(
        cls,
        scores: Rows,
        relevant: Rows | None = None,
        *,
        same_domain: Rows | None = None,
        evidence: np.ndarray | None = None,
        keep: int | None = None,
    ) -> "Rankings":
        """Sort each list and `keep` its best candidates. A score that is not finite marks an absent candidate."""
        values = _rectangle(scores, np.nan)
        values = np.where(np.isfinite(values), values, np.nan)
        order = np.argsort(-values, axis=1, kind="stable")[:, :keep]
        best = np.take_along_axis(values, order, axis=1)

        def aligned(flags: Rows | None) -> np.ndarray | None:
            if flags is None:
                return None
            return np.take_along_axis(_rectangle(flags, False), order, axis=1) & ~np.isnan(best)

        return cls(best, aligned(relevant), aligned(same_domain), evidence)

    @classmethod
    def concatenate(cls, batches: Sequence["Rankings"]) -> "Rankings":
        width = max(batch.scores.shape[1] for batch in batches)

        def flags(parts: Iterable[np.ndarray | None]) -> np.ndarray | None:
            widened = [_widen(part, width, False) for part in parts if part is not None]
            return np.vstack(widened) if len(widened) == len(batches) else None

        evidence = [batch.evidence for batch in batches if batch.evidence is not None]
        return cls(
            np.vstack([_widen(batch.scores, width, np.nan) for batch in batches]),
            flags(batch.relevant for batch in batches),
            flags(batch.same_domain for batch in batches),
            np.vstack(evidence) if len(evidence) == len(batches) else None,
        )

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: np.ndarray | slice) -> "Rankings":
        extras = (self.relevant, self.same_domain, self.evidence)
        return Rankings(self.scores[rows], *(None if extra is None else extra[rows] for extra in extras))

    @property
    def answered(self) -> np.ndarray:
        """Whether each list has a first candidate at all."""
        return ~np.isnan(self.scores[:, 0])

    @property
    def labels(self) -> np.ndarray:
        if self.relevant is None:
            raise ValueError("These rankings do not say which candidates are relevant.")
        return self.relevant

    @property
    def right(self) -> np.ndarray:
        """Whether each first candidate is relevant: what Ĉ estimates."""
        return self.labels[:, 0]

    @property
    def lowest(self) -> float:
        """The lowest score of the batch, which stands in for the scores' lower bound."""
        return float(np.nanmin(self.scores)) if self.answered.any() else 0.0

    def top(self, k: int, floor: float) -> np.ndarray:
        """The paper's Φᵏ. A missing candidate scores `floor`, or the last present one if that is lower."""
        scores = _widen(self.scores[:, :k], k, np.nan)
        return np.where(np.isnan(scores), np.fmin.reduce(scores, axis=1, initial=floor, keepdims=True), scores)

    def top_in_domain(self, k: int) -> np.ndarray:
        if self.same_domain is None:
            return np.zeros((len(self), k), dtype=bool)
        return _widen(self.same_domain[:, :k], k, False)


def _widen(matrix: np.ndarray, width: int, filler: float) -> np.ndarray:
    if matrix.shape[1] >= width:
        return matrix
    return np.hstack([matrix, np.full((len(matrix), width - matrix.shape[1]), filler)])


def _rectangle(rows: Rows, filler: float) -> np.ndarray:
    """Rows of any length as a matrix of `filler`'s type, with at least one column."""
    if isinstance(rows, np.ndarray):
        return _widen(rows.astype(type(filler), copy=False), 1, filler)
    matrix = np.full((len(rows), max([1, *map(len, rows)])), filler)
    for index, row in enumerate(rows):
        matrix[index, : len(row)] = row
    return matrix
