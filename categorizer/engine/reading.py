"""A batch of offers read once into the terms that every feature draws on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from scipy.sparse import csr_array

from offers.records import OfferText
from ranking.job_titles import title_words
from ranking.terms import number_terms
from ranking.vectors import Vocabulary, cell_rows, count_cells

# Characters read in each field. What follows is boilerplate, and would only cost time.
LIMITS = (300, 10_000, 4_000, 2_000)
# Offers scored at a time, which bounds memory.
BATCH = 512

Item = TypeVar("Item")


@dataclass(frozen=True)
class Readings:
    terms: list[str]
    fields: tuple[csr_array, ...]  # for each of OFFER_FIELDS, offers × terms, with a cell for each occurrence
    titles: list[str]

    @classmethod
    def of(cls, texts: Sequence[OfferText]) -> Self:
        terms, found = number_terms(text[field][:limit] for field, limit in enumerate(LIMITS) for text in texts)
        fields = tuple(found[field * len(texts) : (field + 1) * len(texts)] for field in range(len(LIMITS)))
        return cls(terms, fields, [text.title[: LIMITS[0]] for text in texts])

    def __len__(self) -> int:
        return len(self.titles)

    def take(self, rows: np.ndarray | Sequence[int]) -> "Readings":
        rows = np.asarray(rows, int)
        return Readings(self.terms, tuple(field[rows] for field in self.fields), [self.titles[row] for row in rows])

    @cached_property
    def title_words(self) -> list[list[str]]:
        return list(map(title_words, self.titles))

    @cached_property
    def lengths(self) -> np.ndarray:
        """Offers × fields, in terms."""
        return np.column_stack([np.diff(field.indptr) for field in self.fields])

    def counts(self, vocabulary: Vocabulary, *mixes: Sequence[int]) -> list[csr_array]:
        """For each mix of fields, offers × the vocabulary. A field that a mix repeats counts as many times."""
        columns = vocabulary.locate([self.terms])[1]

        def count(mix: Sequence[int]) -> csr_array:
            rows = np.concatenate([cell_rows(self.fields[field]) for field in mix])
            found = columns[np.concatenate([self.fields[field].indices for field in mix])]
            return count_cells(rows[found >= 0], found[found >= 0], (len(self), len(vocabulary)))

        return list(map(count, mixes))


def shortened(text: OfferText) -> OfferText:
    return OfferText(*(field[:limit] for field, limit in zip(text, LIMITS, strict=True)))


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """There is always one, if only empty, so that results can be stacked."""
    return (items[start : start + BATCH] for start in range(0, max(len(items), 1), BATCH))
