"""Fast products and reductions on sparse vectors."""

import numpy as np
from scipy.sparse import csr_array

from ranking.vectors import cell_rows, with_values

# A term in more than this share of the documents is quicker to multiply as a dense row.
DENSE_SHARE = 1 / 24


class Postings:
    """Documents laid out by term, to score many queries against all of them at once."""

    def __init__(self, documents: csr_array) -> None:
        by_term = csr_array(documents.T, dtype=np.float32)
        common = np.diff(by_term.indptr) > DENSE_SHARE * by_term.shape[1]
        self._common_terms = np.flatnonzero(common)
        self._dense = by_term[self._common_terms].toarray()
        self._sparse = keep_cells(by_term, ~common[cell_rows(by_term)])

    def scores(self, queries: csr_array) -> np.ndarray:
        """Each query's dot product with each document."""
        return queries[:, self._common_terms] @ self._dense + (queries @ self._sparse).toarray()


def keep_cells(matrix: csr_array, kept: np.ndarray) -> csr_array:
    """Keep the stored values that a mask selects."""
    starts = np.concatenate([[0], np.cumsum(kept)])[matrix.indptr].astype(matrix.indices.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)


def keep_largest(matrix: csr_array, count: int) -> csr_array:
    """Keep the largest values of each row. All must lie between 0 and 1."""
    rows = cell_rows(matrix)
    order = np.argsort(2.0 * rows - matrix.data, kind="stable")
    kept = np.empty(matrix.nnz, dtype=bool)
    kept[order] = np.arange(matrix.nnz) - matrix.indptr[rows] < count
    return keep_cells(matrix, kept)


def presence(counts: csr_array) -> csr_array:
    return with_values(counts, np.ones(counts.nnz))


class Grouped:
    """Similarities to documents that each belong to a group, summed up by group."""

    def __init__(self, similarities: csr_array, groups: np.ndarray, group_count: int) -> None:
        self._shape = (similarities.shape[0], group_count)
        self._values = similarities.data
        self._cells = cell_rows(similarities) * group_count + groups[similarities.indices]

    def best(self) -> np.ndarray:
        best = np.zeros(self._shape, np.float32)
        np.maximum.at(best.ravel(), self._cells, self._values)
        return best

    def support(self) -> np.ndarray:
        """The sum of fourth powers, in which only close documents count."""
        total = np.zeros(self._shape, np.float32)
        np.add.at(total.ravel(), self._cells, np.square(np.square(self._values)))
        return total
