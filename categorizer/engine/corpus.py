"""Γ read once and dealt into folds, ready for any ranker to learn from."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, vstack

from categorizer.engine.catalogue import Catalogue
from categorizer.engine.features import first_guess
from categorizer.engine.precedents import Case, Precedents
from categorizer.engine.reading import Reading, batches
from categorizer.engine.records import Example

FOLDS = 5
# One offer in so many is also shown with its title alone, and another without it, as some sources send them.
PARTIAL_EVERY = 6
# Weights learn from at most so many rows: they are few, and more rows would only cost time and memory.
MOST_LESSONS = 16_000


class Corpus:
    """A row for each example, in order, then a row for each partial copy."""

    def __init__(self, catalogue: Catalogue, examples: Sequence[Example]) -> None:
        self.catalogue, self.examples = catalogue, examples
        self.readings = [Reading.of(example.text) for example in examples]
        folds = _folds(examples, self.readings)
        # A group of reposts counts once, as its latest validation.
        self.distinct = np.array(sorted({example.group: row for row, example in enumerate(examples)}.values()), int)
        whole = [row for row in self.distinct if all(self.readings[row].fields[:2])]
        titles, bodies = whole[::PARTIAL_EVERY], whole[1::PARTIAL_EVERY]
        self.readings += [self.readings[row].title_only() for row in titles]
        self.readings += [self.readings[row].untitled() for row in bodies]
        self.origins = np.array([*range(len(examples)), *titles, *bodies], int)
        self.folds = folds[self.origins]
        self.answers = catalogue.answers([example.codes for example in examples])[self.origins]
        counted = np.concatenate([self.distinct, np.arange(len(examples), len(self.origins))])
        self.lessons = np.sort(np.random.default_rng(0).permutation(counted)[:MOST_LESSONS])

    def read(self, rows: np.ndarray | Sequence[int]) -> list[Reading]:
        return [self.readings[row] for row in rows]

    def outside(self, rows: np.ndarray, fold: int) -> np.ndarray:
        return rows[self.folds[rows] != fold]

    def precedents(self, rows: np.ndarray) -> Precedents:
        """The evidence of these examples."""
        places, ranks = np.nonzero(self.answers[rows] >= 0)
        rows = rows[places]
        cases = [
            Case(self.examples[row].key, self.readings[row], self.answers[row, rank])
            for row, rank in zip(rows, ranks, strict=True)
        ]
        return Precedents.of(cases, self.guesses[rows])

    @cached_property
    def guesses(self) -> csr_array:
        """The ontology's first guess for each example."""
        catalogue = self.catalogue
        if not self.examples:
            return csr_array((0, len(catalogue.codes)), dtype=np.float32)
        parts = [
            first_guess(catalogue.features(readings, catalogue.fields.offer_vectors(readings)))
            for readings in batches(self.readings[: len(self.examples)])
        ]
        return vstack(parts, format="csr")


def _folds(examples: Sequence[Example], readings: Sequence[Reading]) -> np.ndarray:
    """An offer's fold follows from its text, so it keeps it in every model version, the default one included."""
    digests = defaultdict(list)
    for example, reading in zip(examples, readings, strict=True):
        digests[example.group].append(crc32(" ".join(reading.fields[0] + reading.fields[1][:40]).encode()))
    folds = {group: min(members) % FOLDS for group, members in digests.items()}
    return np.array([folds[example.group] for example in examples], int)
