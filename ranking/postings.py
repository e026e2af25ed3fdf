"""Fast products and reductions on sparse vectors."""

import numpy as np
from scipy.sparse import csr_array

from ranking.vectors import cell_rows, with_values

# A term in more than this share of the documents is quicker to multiply as a dense row.
DENSE_SHARE = 1 / 15


class Postings:
    """Documents laid out by term, to score many queries against all of them at once."""

    def __init__(self, documents: csr_array) -> None:
        by_term = csr_array(documents.T, dtype=np.float32)
        common = np.diff(by_term.indptr) > DENSE_SHARE * by_term.shape[1]
        self._dense_rows = np.where(common, np.cumsum(common) - 1, -1).astype(np.int32)
        self._dense = by_term[np.flatnonzero(common)].toarray()
        self._sparse = keep_cells(by_term, ~common[cell_rows(by_term)])

    def scores(self, queries: csr_array) -> np.ndarray:
        """Each query's dot product with each document."""
        rows = self._dense_rows[queries.indices]
        common = csr_array((queries.data, rows, queries.indptr), shape=(queries.shape[0], len(self._dense)))
        scores = keep_cells(common, rows >= 0) @ self._dense
        # `toarray` adds up the cells that a row repeats, in half the time of a sparse product.
        rare = keep_cells(queries, rows < 0)
        found = self._sparse[rare.indices]
        products = found.data * np.repeat(rare.data, np.diff(found.indptr))
        scores += csr_array((products, found.indices, found.indptr[rare.indptr]), scores.shape).toarray()
        return scores


def keep_cells(matrix: csr_array, kept: np.ndarray) -> csr_array:
    """Keep the stored values that a mask selects."""
    cells = np.flatnonzero(kept)
    starts = np.searchsorted(cells, matrix.indptr).astype(matrix.indices.dtype)
    return csr_array((matrix.data.take(cells), matrix.indices.take(cells), starts), shape=matrix.shape)


def keep_largest(matrix: csr_array, count: int) -> csr_array:
    """Keep the largest values of each row, and those tied with the last. None may be negative."""
    if not matrix.nnz:
        return matrix
    # The bits of a positive float sort as it does, so one sort of integers orders every row.
    keys = cell_rows(matrix) << 32 | matrix.data.astype(np.float32, copy=False).view(np.uint32)
    cuts = np.maximum(matrix.indptr[1:] - count, matrix.indptr[:-1]).clip(max=matrix.nnz - 1)
    return keep_cells(matrix, keys >= np.repeat(np.sort(keys)[cuts], np.diff(matrix.indptr)))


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
