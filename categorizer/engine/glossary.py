"""The lexicon, indexed for one edition: how employers word each category, beside its official wording."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from categorizer.engine.titles import TitleIndex
from ontology.lexicon import Job, jobs_by_category
from ontology.records import EditionRecord
from ranking.job_titles import title_words
from ranking.postings import Grouped, Postings, presence
from ranking.terms import terms
from ranking.vectors import Document, Vocabulary, bm25


class Entries:
    """The lexicon's jobs that an edition has, in the order of their categories."""

    def __init__(self, edition: EditionRecord) -> None:
        by_category = jobs_by_category(edition)
        self.jobs = [job for own in by_category for job in own]
        self.homes = np.repeat(np.arange(len(by_category), dtype=np.int32), list(map(len, by_category)))
        self.documents = [[term for job in own for term in _document(job)] for own in by_category]


@lru_cache(maxsize=4000)
def _document(job: Job) -> list[str]:
    """A job's titles repeat their words, so each of those counts once."""
    return [*dict.fromkeys(terms(" ".join(job.titles))), *terms(f"{job.french.duties} {job.english.duties}")]


def _nothing() -> np.ndarray:
    return np.empty(0, np.int32)


@dataclass(frozen=True)
class Glossary:
    titles: TitleIndex
    bm25_weights: csr_array  # categories × the terms of the offers' vectors
    # A model in format 1 has none of the rest.
    labels: tuple[str, ...] = ()  # by title
    title_jobs: np.ndarray = field(default_factory=_nothing)
    jobs: tuple[str, ...] = ()  # ROME 4.0 codes
    homes: np.ndarray = field(default_factory=_nothing)  # by job: its category
    frequencies: np.ndarray = field(default_factory=_nothing)  # by job
    english: np.ndarray = field(default_factory=_nothing)  # by title word: the share of its titles that are English

    @classmethod
    def of(cls, entries: Entries, vocabulary: Vocabulary) -> Self:
        labels = [title for job in entries.jobs for title in job.titles]
        title_jobs = np.repeat(np.arange(len(entries.jobs), dtype=np.int32), [len(job.titles) for job in entries.jobs])
        titles = TitleIndex.of(list(map(title_words, labels)), entries.homes[title_jobs], len(entries.documents))
        is_english = [place >= len(job.french.titles) for job in entries.jobs for place in range(len(job.titles))]
        used = presence(titles.places)
        return cls(
            titles,
            bm25(vocabulary.count(entries.documents)),
            tuple(labels),
            title_jobs,
            tuple(job.code for job in entries.jobs),
            entries.homes,
            np.array([job.frequency for job in entries.jobs], np.int32),
            np.array(is_english, np.float32) @ used / used.sum(axis=0),
        )

    def title_matches(self, titles: Sequence[Document]) -> np.ndarray:
        return self.titles.by_category(self.titles.cosines(self.titles.query(titles))).best()

    def job_matches(self, similarities: csr_array) -> np.ndarray:
        """Offers × jobs, from offers × titles."""
        return Grouped(similarities, self.title_jobs, len(self.jobs)).best()

    def bm25_scores(self, vectors: csr_array) -> np.ndarray:
        return self._postings.scores(presence(vectors))

    def englishness(self, titles: Sequence[Document]) -> np.ndarray:
        rows, words = self.titles.vocabulary.locate(titles)
        rows, shares = rows[words >= 0], self.english[words[words >= 0]]
        return np.bincount(rows, shares, len(titles)) / np.bincount(rows, minlength=len(titles)).clip(1)

    @cached_property
    def category_frequencies(self) -> np.ndarray:
        highest = np.zeros(self.titles.category_count, np.float32)
        np.maximum.at(highest, self.homes, self.frequencies)
        return highest

    @cached_property
    def jobs_by_category(self) -> np.ndarray:
        """Categories × their jobs, the last one repeated to fill each row."""
        sizes = np.bincount(self.homes)
        return (np.cumsum(sizes) - sizes)[:, None] + np.minimum(np.arange(sizes.max()), sizes[:, None] - 1)

    @cached_property
    def _postings(self) -> Postings:
        return Postings(self.bm25_weights)
