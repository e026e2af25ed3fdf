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
        scores = self._common(queries) @ self._dense
        scores += self._rare_scores(queries)
        return scores

    def scores_at(self, queries: csr_array, documents: np.ndarray) -> np.ndarray:
        """The same, for a few documents of each query."""
        common = self._common(queries)
        cells = np.repeat(documents, np.diff(common.indptr), axis=0)
        cells += common.indices[:, None].astype(int) * self._dense.shape[1]
        by_cell = csr_array((common.data, np.arange(common.nnz), common.indptr), (len(documents), common.nnz))
        return by_cell @ self._dense.take(cells) + np.take_along_axis(self._rare_scores(queries), documents, axis=1)

    def _common(self, queries: csr_array) -> csr_array:
        """Queries × dense rows."""
        rows = self._dense_rows[queries.indices]
        return keep_cells(
            csr_array((queries.data, rows, queries.indptr), (queries.shape[0], len(self._dense))), rows >= 0
        )

    def _rare_scores(self, queries: csr_array) -> np.ndarray:
        """`toarray` adds up the cells that a row repeats, in half the time of a sparse product."""
        found = self._sparse[queries.indices]
        products = found.data * np.repeat(queries.data, np.diff(found.indptr))
        shape = queries.shape[0], found.shape[1]
        return csr_array((products, found.indices, found.indptr[queries.indptr]), shape).toarray()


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
