"""Products of sparse vectors that stay within memory, however many rows there are."""

import numpy as np
from scipy.sparse import csr_array, vstack

from ranking.vectors import cell_rows

_CELLS_AT_ONCE = 8_000_000
_BANDS = 16


def cosines(rows: csr_array, columns: csr_array) -> np.ndarray:
    """Compare every unit vector of `rows` with every one of `columns`."""
    return (rows @ columns.T).toarray()


def nearest(rows: csr_array, columns: csr_array, count: int, floor: float) -> csr_array:
    """Keep each row's `count` highest cosines, and those tied with them, where they exceed `floor`."""
    transposed = columns.T.tocsr()
    step = max(1, _CELLS_AT_ONCE // max(columns.shape[0], 1))
    blocks = []
    for start in range(0, rows.shape[0], step):
        block = rows[start : start + step] @ transposed
        block.data[block.data <= floor] = 0
        block.eliminate_zeros()
        for row in np.flatnonzero(np.diff(block.indptr) > count):
            values = block.data[block.indptr[row] : block.indptr[row + 1]]
            values[values < np.partition(values, -count)[-count] - 1e-6] = 0
        block.eliminate_zeros()
        blocks.append(block.copy())
    return vstack(blocks, format="csr")


def raise_to_max_product(best: np.ndarray, left: csr_array, right: csr_array) -> None:
    """Raise best[i, j] to the maximum over k of left[i, k] · right[k, j], for factors from 0 to 1.

    A product is only formed if it can exceed the lowest value that its row of `best` already has.
    """
    # Each row of `right` is put in bands from its highest values down, so that a table tells where to stop.
    keys = cell_rows(right) * _BANDS + _band(right.data)
    order = np.argsort(keys, kind="stable")
    values, columns = right.data[order], right.indices[order].astype(np.intp)
    band_ends = np.cumsum(np.bincount(keys, minlength=right.shape[0] * _BANDS), dtype=np.int32)
    floors = best[:, np.bincount(columns, minlength=best.shape[1]) > 0].min(axis=1, initial=1)
    for row in np.flatnonzero(np.diff(left.indptr)):
        span = slice(left.indptr[row], left.indptr[row + 1])
        through, factors = left.indices[span], left.data[span]
        starts = right.indptr[through]
        lengths = band_ends[through * _BANDS + _band(floors[row] / factors.clip(1e-9))] - starts
        ends = np.cumsum(lengths)
        cells = np.repeat(starts + lengths - ends, lengths) + np.arange(ends[-1])
        np.maximum.at(best[row], columns[cells], values[cells] * np.repeat(factors, lengths))


def _band(values: np.ndarray) -> np.ndarray:
    return ((1 - values) * _BANDS).clip(0, _BANDS - 1).astype(np.intp)


def column_maxima(matrix: csr_array, groups: np.ndarray, count: int) -> csr_array:
    """Merge the columns that share a group, keeping each row's highest value."""
    merged = np.zeros(matrix.shape[0] * count, dtype=np.float32)
    np.maximum.at(merged, cell_rows(matrix) * count + groups[matrix.indices], matrix.data)
    cells = np.flatnonzero(merged > 0)
    return csr_array((merged[cells], np.divmod(cells, count)), shape=(matrix.shape[0], count))


def indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """Put a one in each of the given cells."""
    return csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=shape)
