"""An edition of the ROME indexed for ranking, and what it alone says of each offer and category."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from categorizer.engine.fields import Fields
from categorizer.engine.reading import Reading
from categorizer.engine.titles import TitleIndex
from ontology.records import EditionRecord, JobTitleRecord
from ranking.job_titles import title_words, verbatim
from ranking.postings import Postings, presence
from ranking.terms import terms
from ranking.vectors import Document, TfIdf, bm25, tf_idf

# Offers × categories arrays by name. One that is the same for every offer may be a single row.
Features = dict[str, np.ndarray]

LSA_DIMENSIONS = 128
# A description names the job, if at all, within its first terms.
OPENING = 80


@dataclass(frozen=True)
class Catalogue:
    codes: tuple[str, ...]
    labels: tuple[str, ...]
    fields: Fields
    # The next four have a row for each job title, then one for each category's name.
    titles: TitleIndex
    title_labels: tuple[str, ...]
    title_codes: tuple[str, ...]
    phrase_shares: csr_array  # phrases × titles: each phrase's share of the title
    phrases: TfIdf
    topics: np.ndarray  # categories × LSA dimensions

    @classmethod
    def of(cls, edition: EditionRecord) -> Self:
        categories = edition.categories
        owned = [(index, title) for index, category in enumerate(categories) for title in category.job_titles]
        owned += [(index, JobTitleRecord(category.label)) for index, category in enumerate(categories)]
        labels = tuple(title.label for _, title in owned)
        owners = np.array([index for index, _ in owned], np.int32)
        title_phrases = [_pairs(stems) or stems for stems in (list(dict.fromkeys(terms(label))) for label in labels)]
        phrases, fields = TfIdf.fit(title_phrases), Fields.of(categories)
        return cls(
            codes=tuple(category.code for category in categories),
            labels=tuple(category.label for category in categories),
            fields=fields,
            titles=TitleIndex.of([title_words(label) for label in labels], owners, len(categories)),
            title_labels=labels,
            title_codes=tuple(title.code for _, title in owned),
            phrase_shares=phrases.transform(title_phrases).power(2).T.tocsr(),
            phrases=phrases,
            topics=_topics(tf_idf(fields.documents, fields.idf)),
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

    def features(self, readings: Sequence[Reading], vectors: list[csr_array]) -> Features:
        titles, query = self.titles, self.titles.query([reading.title_words for reading in readings])
        cosines = titles.by_category(titles.cosines(query))
        openings = [reading.fields[1][:OPENING] for reading in readings]
        phrases = presence(self.phrases.vocabulary.count([opening + _pairs(opening) for opening in openings]))
        quoted, quoted_pair = self._quoted(readings)
        return {
            "job_title": cosines.best(),
            "job_title_support": np.log1p(cosines.support()),
            "job_title_leading": titles.by_category(titles.leading_cosines(query)).best(),
            "job_title_contained": titles.by_category(titles.contained(query)).best(),
            "job_title_covering": titles.by_category(titles.covered(query)).best(),
            "job_title_in_opening": titles.by_category(phrases @ self.phrase_shares).best(),
            "job_title_quoted": quoted,
            "job_title_pair_quoted": quoted_pair,
            "job_title_count": np.log(np.bincount(titles.categories), dtype=np.float32),
            "bm25_title": _relative(self._bm25.scores(presence(vectors[0]))),
            "bm25_description": _relative(self._bm25.scores(presence(vectors[1]))),
            "lsa_title": self._lsa(vectors[0]),
            "lsa_description": self._lsa(vectors[1]),
        }

    def _quoted(self, readings: Sequence[Reading]) -> np.ndarray:
        """Whether the title is word for word a job title, and one that spells out both genders, as the ROME does.

        Whoever wrote such a title picked it from the ROME, which makes its category nearly certain.
        """
        quoted = np.zeros((2, len(readings), len(self.codes)), np.float32)
        for row, reading in enumerate(readings):
            for title in self._verbatim.get(reading.verbatim_title, ()):
                quoted[:, row, self.titles.categories[title]] = 1, " / " in self.title_labels[title]
        return quoted

    def _lsa(self, vectors: csr_array) -> np.ndarray:
        """Cosines with the categories, projected onto their main topics."""
        return self._cosines.scores(vectors) @ self.topics @ self.topics.T

    @cached_property
    def _verbatim(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, label in enumerate(self.title_labels):
            rows[verbatim(label)].append(row)
        return dict(rows)

    @cached_property
    def _bm25(self) -> Postings:
        return Postings(self.bm25_weights)

    @cached_property
    def _cosines(self) -> Postings:
        return Postings(tf_idf(self.fields.documents, self.fields.idf))


def _pairs(stems: Document) -> list[str]:
    return list(map(" ".join, pairwise(stems)))


def _relative(scores: np.ndarray) -> np.ndarray:
    """BM25 grows with the offer's length; its ratio to the best one does not."""
    return scores / (scores.max(axis=1, keepdims=True) + 1)


def _topics(documents: csr_array) -> np.ndarray:
    """The left singular vectors, through the categories' small Gram matrix."""
    return np.linalg.eigh((documents @ documents.T).toarray())[1][:, -LSA_DIMENSIONS:].copy()
