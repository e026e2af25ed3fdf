"""Lists of terms to sparse vectors: counts, TF-IDF and BM25."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

Document = Sequence[str]


class Vocabulary:
    """Known terms, each with its column."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.terms = tuple(terms)
        self.columns = {term: column for column, term in enumerate(self.terms)}

    @classmethod
    def of(cls, documents: Iterable[Document]) -> Self:
        return cls(sorted(set(chain.from_iterable(documents))))

    def __len__(self) -> int:
        return len(self.terms)

    def find(self, terms: Sequence[str]) -> np.ndarray:
        """Each term's column, or -1."""
        return self.locate([terms])[1]

    def locate(self, documents: Sequence[Document]) -> tuple[np.ndarray, np.ndarray]:
        """Give each occurrence's document and column, in reading order; an unknown term's column is -1."""
        lengths = np.fromiter(map(len, documents), np.int64, len(documents))
        found = map(self.columns.get, chain.from_iterable(documents), repeat(-1))
        return np.repeat(np.arange(len(documents), dtype=np.int32), lengths), np.fromiter(
            found, np.int32, lengths.sum()
        )

    def count(self, documents: Sequence[Document]) -> csr_array:
        """Count known terms: one row per document."""
        rows, columns = self.locate(documents)
        known = columns >= 0
        return count_cells(rows[known], columns[known], (len(documents), len(self)))


class TfIdf:
    """Unit vectors whose dot product is the cosine of their documents."""

    def __init__(self, vocabulary: Vocabulary, idf: np.ndarray) -> None:
        self.vocabulary = vocabulary
        self.idf = idf

    @classmethod
    def fit(cls, documents: Sequence[Document]) -> Self:
        vocabulary = Vocabulary.of(documents)
        return cls(vocabulary, inverse_frequencies(vocabulary.count(documents)))

    def transform(self, documents: Sequence[Document]) -> csr_array:
        return tf_idf(self.vocabulary.count(documents), self.idf)


def count_cells(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """Count how often each cell is named. One sort of integers is several times faster than SciPy's conversion."""
    bits = int(shape[1]).bit_length()
    kind: Any = np.int32 if int(shape[0]) << bits < 2**31 else np.int64  # the first sorts twice as fast
    cells, counts = np.unique(rows.astype(kind) << bits | columns.astype(kind, copy=False), return_counts=True)
    starts = np.searchsorted(cells, np.arange(shape[0] + 1, dtype=kind) << bits).astype(np.int32)
    return csr_array((counts.astype(np.float32), (cells & 2**bits - 1).astype(np.int32), starts), shape=shape)


def search_sorted(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Where each key is, if it is known. Asking in order keeps a large table in the processor's cache."""
    order, places = np.argsort(keys), np.empty(len(keys), int)
    places[order] = np.searchsorted(known, keys[order])
    return places.clip(max=len(known) - 1)


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    """Put other values in the same cells."""
    return csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


def cell_rows(matrix: csr_array) -> np.ndarray:
    """Give the row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def unit_rows(matrix: csr_array) -> csr_array:
    """Scale each row to length 1; an empty row stays empty."""
    rows = cell_rows(matrix)
    lengths = np.sqrt(np.bincount(rows, matrix.data**2))
    return with_values(matrix, matrix.data / np.maximum(lengths, 1e-12)[rows])


def inverse_frequencies(counts: csr_array) -> np.ndarray:
    """Weigh each term by its rarity among the rows, with the usual smoothing."""
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    return (np.log((1 + counts.shape[0]) / (1 + frequencies)) + 1).astype(np.float32)


def tf_idf(counts: csr_array, idf: np.ndarray) -> csr_array:
    """Weigh counts by (1 + log tf) × idf, in unit rows."""
    return unit_rows(with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices]))


def bm25(counts: csr_array, saturation: float = 1.2, length_effect: float = 0.75) -> csr_array:
    """Weigh documents so that the dot product with a query's terms is its Okapi BM25 score."""
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log1p((counts.shape[0] - frequencies + 0.5) / (frequencies + 0.5))
    lengths = counts.sum(axis=1)
    damping = saturation * (1 - length_effect + length_effect * lengths / max(lengths.mean(), 1e-12))
    saturated = counts.data * (saturation + 1) / (counts.data + damping[cell_rows(counts)])
    return with_values(counts, idf[counts.indices] * saturated)
