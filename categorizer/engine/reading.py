"""A batch of offers read once into the terms that every feature draws on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Self, TypeVar

import numpy as np
from scipy.sparse import csr_array

from offers.records import OfferText
from ranking.job_titles import title_words
from ranking.terms import LookUp, NumberedTerms, TermTable, terms
from ranking.vectors import Vocabulary, cell_rows, count_cells
from ranking.words import words

# Characters read in each field. What follows is boilerplate, and would only cost time.
LIMITS = (300, 10_000, 4_000, 2_000)
# Offers scored at a time, which bounds memory.
BATCH = 768
OPENING = 600
ENGLISH_MARKERS = "and the of to with you we our is are"

Item = TypeVar("Item")


@dataclass(frozen=True)
class Readings:
    terms: Sequence[str]
    fields: tuple[csr_array, ...]  # for each of OFFER_FIELDS, offers × terms, with a cell for each occurrence
    titles: list[str]
    openings: Sequence[str] = ()  # of the descriptions

    @classmethod
    def of(cls, texts: Sequence[OfferText]) -> Self:
        cut = (text[field][:limit] for field, limit in enumerate(LIMITS) for text in texts)
        terms, found = TermTable.current().read(cut)
        fields = tuple(found[field * len(texts) : (field + 1) * len(texts)] for field in range(len(LIMITS)))
        titles, openings = [text.title[: LIMITS[0]] for text in texts], [text.description[:OPENING] for text in texts]
        return cls(terms, fields, titles, openings)

    def __len__(self) -> int:
        return len(self.titles)

    def take(self, rows: np.ndarray | Sequence[int]) -> "Readings":
        rows = np.asarray(rows, int)
        titles, openings = ([each[row] for row in rows] if each else [] for each in (self.titles, self.openings))
        return Readings(self.terms, tuple(field[rows] for field in self.fields), titles, openings)

    @cached_property
    def title_words(self) -> list[list[str]]:
        return list(map(title_words, self.titles))

    def by_term(self, look_up: LookUp) -> np.ndarray:
        return self.terms.look_up(look_up) if isinstance(self.terms, NumberedTerms) else look_up(self.terms)

    @cached_property
    def lengths(self) -> np.ndarray:
        """Offers × fields, in terms."""
        return np.column_stack([np.diff(field.indptr) for field in self.fields])

    @cached_property
    def englishness(self) -> np.ndarray:
        """From 0 to 1, by the share of English function words in each description."""
        return np.minimum(10 * self.in_description(_english_markers) / (self.lengths[:, 1] + 1), 1)

    def in_description(self, marked: LookUp) -> np.ndarray:
        """By offer: the occurrences of the terms that are marked."""
        return self.fields[1] @ self.by_term(marked).astype(np.float32)

    def counts(self, vocabulary: Vocabulary, *mixes: Sequence[int]) -> list[csr_array]:
        """For each mix of fields, offers × the vocabulary. A field that a mix repeats counts as many times."""
        columns = self.by_term(vocabulary.find)

        def count(mix: Sequence[int]) -> csr_array:
            rows = np.concatenate([self.rows[field] for field in mix])
            found = columns.take(np.concatenate([self.fields[field].indices for field in mix]))
            known = np.flatnonzero(found >= 0)
            return count_cells(rows.take(known), found.take(known), (len(self), len(vocabulary)))

        return list(map(count, mixes))

    @cached_property
    def rows(self) -> list[np.ndarray]:
        """For each field, the offer of each occurrence."""
        return list(map(cell_rows, self.fields))


def _english_markers(found: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(frozenset(terms(ENGLISH_MARKERS)).__contains__, found), bool, len(found))


def read_in_batches(texts: Sequence[OfferText]) -> Iterator[Readings]:
    return map(Readings.of, batches(texts))


def shortened(text: OfferText) -> OfferText:
    return OfferText(*(field[:limit] for field, limit in zip(text, LIMITS, strict=True)))


def opening(text: OfferText) -> bytes:
    """What identifies an offer, however a file or a page spelled it."""
    return " ".join(words(f"{text.title} {text.description[:300]}")).encode()


def digests(texts: Sequence[OfferText]) -> np.ndarray:
    # An import cleans the text, which moves the cut: only the words well before it count.
    return np.frombuffer(b"".join(blake2b(opening(text)[:200], digest_size=8).digest() for text in texts), np.uint64)


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """There is always one, if only empty, so that results can be stacked."""
    return (items[start : start + BATCH] for start in range(0, max(len(items), 1), BATCH))
