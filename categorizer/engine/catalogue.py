"""An edition of the ROME indexed for ranking, and what it alone says of each offer and category."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from categorizer.engine.fields import Fields
from categorizer.engine.glossary import Entries, Glossary
from categorizer.engine.reading import Readings
from categorizer.engine.titles import TitleIndex
from ontology.records import EditionRecord, JobTitleRecord
from ranking.job_titles import title_words, verbatim
from ranking.postings import Postings, presence
from ranking.vectors import bm25

# Offers × categories arrays by name. One that is the same for every offer may be a single row.
Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Catalogue:
    codes: tuple[str, ...]
    labels: tuple[str, ...]
    fields: Fields
    # The next three have a row for each job title, then one for each category's name.
    titles: TitleIndex
    title_labels: tuple[str, ...]
    title_codes: tuple[str, ...]
    glossary: Glossary

    @classmethod
    def of(cls, edition: EditionRecord) -> Self:
        categories = edition.categories
        owned = [(index, title) for index, category in enumerate(categories) for title in category.job_titles]
        owned += [(index, JobTitleRecord(category.label)) for index, category in enumerate(categories)]
        labels = tuple(title.label for _, title in owned)
        owners = np.array([index for index, _ in owned], np.int32)
        entries = Entries(edition)
        fields = Fields.of(categories, entries.documents)
        return cls(
            codes=tuple(category.code for category in categories),
            labels=tuple(category.label for category in categories),
            fields=fields,
            titles=TitleIndex.of([title_words(label) for label in labels], owners, len(categories)),
            title_labels=labels,
            title_codes=tuple(title.code for _, title in owned),
            glossary=Glossary.of(entries, fields.vocabulary),
        )

    @cached_property
    def columns(self) -> dict[str, int]:
        return {code: column for column, code in enumerate(self.codes)}

    @cached_property
    def domains(self) -> np.ndarray:
        """Each category's professional domain, as a number."""
        return np.unique([code[:3] for code in self.codes], return_inverse=True)[1]

    @cached_property
    def bm25_weights(self) -> csr_array:
        return bm25(self.fields.documents)

    def answers(self, codes: Sequence[Sequence[str]]) -> np.ndarray:
        """Each offer's right columns, padded with -1. A code from another edition is left out."""
        answers = np.full((len(codes), max([1, *map(len, codes)])), -1)
        for row, right in enumerate(codes):
            answers[row, : len(right)] = [self.columns.get(code, -1) for code in right]
        return answers

    def features(self, readings: Readings, vectors: list[csr_array]) -> Features:
        titles, query = self.titles, self.titles.query(readings.title_words)
        cosines = titles.by_category(titles.cosines(query))
        quoted, quoted_pair = self._quoted(readings)
        return {
            "job_title": cosines.best(),
            "job_title_support": np.log1p(cosines.support()),
            "job_title_leading": titles.by_category(titles.leading_cosines(query)).best(),
            "job_title_quoted": quoted,
            "job_title_pair_quoted": quoted_pair,
            "job_title_count": np.log(np.bincount(titles.categories), dtype=np.float32),
            "bm25_title": _relative(self._bm25.scores(presence(vectors[0]))),
            "bm25_description": _relative(self._bm25.scores(presence(vectors[1]))),
            "glossary_title": self.glossary.title_matches(readings.title_words),
            "glossary_description": _relative(self.glossary.bm25_scores(vectors[1])),
        }

    def _quoted(self, readings: Readings) -> np.ndarray:
        """Whether the title is word for word a job title, and one that spells out both genders, as the ROME does.

        Whoever wrote such a title picked it from the ROME, which makes its category nearly certain.
        """
        quoted = np.zeros((2, len(readings), len(self.codes)), np.float32)
        for row, own in enumerate(readings.titles):
            for title in self._verbatim.get(verbatim(own), ()):
                quoted[:, row, self.titles.categories[title]] = 1, " / " in self.title_labels[title]
        return quoted

    @cached_property
    def _verbatim(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, label in enumerate(self.title_labels):
            rows[verbatim(label)].append(row)
        return dict(rows)

    @cached_property
    def _bm25(self) -> Postings:
        return Postings(self.bm25_weights)


def _relative(scores: np.ndarray) -> np.ndarray:
    """BM25 grows with the offer's length; its ratio to the best one does not."""
    return scores / (scores.max(axis=1, keepdims=True) + 1)
