"""An edition of the ROME indexed for ranking, beside the lexicon and the text model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from categorizer.engine.fields import Fields
from categorizer.engine.glossary import Entries, Glossary
from categorizer.engine.text_model import TextModel, TextScorer
from categorizer.engine.titles import TitleIndex
from ontology.records import EditionRecord, JobTitleRecord
from ranking.job_titles import title_words, verbatim
from ranking.postings import Postings
from ranking.spelling import Speller
from ranking.vectors import bm25, cell_rows

# Offers × categories arrays by name. One that is the same for every offer, or every category, is one row or column.
Features = dict[str, np.ndarray]
SAME_WORDS = 0.999

_wording = lru_cache(maxsize=20_000)(verbatim)


@dataclass(frozen=True)
class CategoryIndex:
    codes: tuple[str, ...]
    labels: tuple[str, ...]
    fields: Fields
    # The next three have a row for each job title, then one for each category's name.
    titles: TitleIndex
    title_labels: tuple[str, ...]
    title_codes: tuple[str, ...]
    glossary: Glossary
    text: TextScorer | None = None  # a model in format 1 has none

    @classmethod
    def of(cls, edition: EditionRecord, text_model: TextModel | None = None) -> Self:
        from categorizer.engine.weights import default_weights  # which is made of parts that read a catalogue

        categories = edition.categories
        owned = [(index, title) for index, category in enumerate(categories) for title in category.job_titles]
        owned += [(index, JobTitleRecord(category.label)) for index, category in enumerate(categories)]
        labels = tuple(title.label for _, title in owned)
        owners = np.array([index for index, _ in owned], np.int32)
        entries = Entries(edition)
        fields = Fields.of(categories, entries.documents)
        text_model = text_model or default_weights().text_model
        return cls(
            codes=tuple(category.code for category in categories),
            labels=tuple(category.label for category in categories),
            fields=fields,
            titles=TitleIndex.of([title_words(label) for label in labels], owners, len(categories)),
            title_labels=labels,
            title_codes=tuple(title.code for _, title in owned),
            glossary=Glossary.of(entries, fields.vocabulary),
            text=TextScorer.of(text_model, entries.jobs, entries.homes) if text_model else None,
        )

    @property
    def is_folded(self) -> bool:
        """Whether its categories are families of ROME 4.0 jobs."""
        return len(self.glossary.jobs) > len(self.codes)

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

    @cached_property
    def bm25_postings(self) -> Postings:
        return Postings(self.bm25_weights)

    @cached_property
    def title_counts(self) -> np.ndarray:
        return np.log(np.bincount(self.titles.categories), dtype=np.float32)

    def quoted(self, titles: Sequence[str], cosines: csr_array) -> np.ndarray:
        """Whether a title is word for word a job title, and one that spells out both genders, as the ROME does.

        `cosines` are those of the titles with the job titles.
        """
        quoted, alike = np.zeros((2, len(titles), len(self.codes)), np.float32), cosines.data > SAME_WORDS
        for row, title in zip(cell_rows(cosines)[alike].tolist(), cosines.indices[alike].tolist(), strict=True):
            if verbatim(titles[row]) == _wording(label := self.title_labels[title]):
                quoted[:, row, self.titles.categories[title]] = 1, " / " in label
        return quoted

    def answers(self, codes: Sequence[Sequence[str]]) -> np.ndarray:
        """Each offer's right columns, padded with -1. A code from another edition is left out."""
        answers = np.full((len(codes), max([1, *map(len, codes)])), -1)
        for row, right in enumerate(codes):
            answers[row, : len(right)] = [self.columns.get(code, -1) for code in right]
        return answers

    @cached_property
    def speller(self) -> Speller:
        uses: Counter[str] = Counter()
        for index in (self.titles, self.glossary.titles):
            uses.update(dict(zip(index.vocabulary.terms, np.bincount(index.places.indices).tolist(), strict=True)))
        return Speller(uses, self.text.model if self.text else ())
