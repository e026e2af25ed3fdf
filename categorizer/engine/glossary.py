"""The starter's everyday wording of each category, as a second opinion beside any edition's official one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from categorizer.engine.fields import EMPHASIS
from categorizer.engine.titles import TitleIndex
from ontology.records import EditionRecord
from ontology.starter import read_starter
from ranking.job_titles import title_words
from ranking.postings import Postings, presence
from ranking.terms import terms
from ranking.vectors import Document, Vocabulary, bm25


class Entries:
    """What the starter says of each category of an edition: of its parent at the fine level, or else nothing."""

    def __init__(self, edition: EditionRecord) -> None:
        by_code = {category.code: category for category in read_starter().categories}
        parents = edition.parents if edition.level == "fine" else {}
        found = [by_code.get(parents.get(category.code, category.code)) for category in edition.categories]
        self.titles = [[title_words(title.label) for title in entry.job_titles] if entry else [] for entry in found]
        self.documents = [
            [term for field, lines in entry.texts.items() for term in terms(" ".join(lines)) * EMPHASIS.get(field, 1)]
            if entry
            else []
            for entry in found
        ]


@dataclass(frozen=True)
class Glossary:
    titles: TitleIndex
    bm25_weights: csr_array  # categories × the terms of the offers' vectors

    @classmethod
    def of(cls, entries: Entries, vocabulary: Vocabulary) -> Self:
        owners = np.repeat(np.arange(len(entries.titles), dtype=np.int32), list(map(len, entries.titles)))
        titles = TitleIndex.of([title for own in entries.titles for title in own], owners, len(entries.titles))
        return cls(titles, bm25(vocabulary.count(entries.documents)))

    def title_matches(self, titles: Sequence[Document]) -> np.ndarray:
        return self.titles.by_category(self.titles.cosines(self.titles.query(titles))).best()

    def bm25_scores(self, vectors: csr_array) -> np.ndarray:
        return self._postings.scores(presence(vectors))

    @cached_property
    def _postings(self) -> Postings:
        return Postings(self.bm25_weights)
