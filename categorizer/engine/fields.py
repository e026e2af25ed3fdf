"""The field-to-field cosines of the paper (section 5.1): s(q, o) = Σ λ[f, f′] cos(q_f, o_f′)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, eye_array, kron, vstack

from categorizer.engine.reading import Readings
from offers.records import OFFER_FIELDS
from ontology.records import CATEGORY_FIELDS, CategoryRecord
from ranking.postings import Postings
from ranking.terms import terms
from ranking.vectors import Document, Vocabulary, inverse_frequencies, tf_idf

WEIGHTS_SHAPE = (len(OFFER_FIELDS), len(CATEGORY_FIELDS))
# When a category is read as one document, its name, job titles and definition count more than its lists.
EMPHASIS = {"title": 3, "job_titles": 2, "definition": 2}


@dataclass(frozen=True)
class Fields:
    """The categories' 14 text fields, as term counts."""

    vocabulary: Vocabulary
    counts: csr_array  # one block of rows per field, with a row per category

    @classmethod
    def of(cls, categories: Sequence[CategoryRecord], others: Sequence[Document] = ()) -> Self:
        """The terms of `others` get columns too, for the glossary, but weigh nothing in the cosines."""
        documents = [terms(" ".join(category.texts[field])) for field in CATEGORY_FIELDS for category in categories]
        vocabulary = Vocabulary.of([*documents, *others])
        return cls(vocabulary, vocabulary.count(documents))

    @property
    def category_count(self) -> int:
        return self.counts.shape[0] // len(CATEGORY_FIELDS)

    @cached_property
    def documents(self) -> csr_array:
        """Each category's fields as one bag of terms."""
        return self._mix(np.array([EMPHASIS.get(field, 1) for field in CATEGORY_FIELDS]), self.counts)

    @cached_property
    def idf(self) -> np.ndarray:
        return inverse_frequencies(self.documents) * (self.documents.sum(axis=0) > 0)

    @cached_property
    def category_vectors(self) -> csr_array:
        """Laid out as `counts`; each field has its own IDF."""
        size = self.category_count
        blocks = (self.counts[start : start + size] for start in range(0, self.counts.shape[0], size))
        return vstack([tf_idf(block, inverse_frequencies(block)) for block in blocks], format="csr")

    def offer_vectors(self, readings: Readings) -> list[csr_array]:
        """One matrix per offer field."""
        counts = readings.counts(self.vocabulary, *([field] for field in range(len(OFFER_FIELDS))))
        return [tf_idf(field, self.idf) for field in counts]

    def cosines(self, vectors: list[csr_array], candidates: np.ndarray) -> np.ndarray:
        """Offers × candidates × the 56 cosines, from which λ is learned."""
        rows = np.arange(len(candidates))[:, None]
        shape = (len(candidates), len(CATEGORY_FIELDS), self.category_count)
        return np.dstack([self._by_field.scores(field).reshape(shape)[rows, :, candidates] for field in vectors])

    def fold(self, weights: np.ndarray) -> list[Postings]:
        """Fold λ into the categories: an offer's score is then one product for each of its fields."""
        return [Postings(self._mix(row, self.category_vectors)) for row in weights]

    @cached_property
    def _by_field(self) -> Postings:
        return Postings(self.category_vectors)

    def _mix(self, weights: np.ndarray, blocks: csr_array) -> csr_array:
        return (
            csr_array(kron(weights[None, :], eye_array(self.category_count), format="csr"), dtype=np.float32) @ blocks
        )
