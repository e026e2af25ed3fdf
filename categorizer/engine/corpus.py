"""Γ read once and dealt into folds, ready for any ranker to learn from."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, vstack

from categorizer.engine.catalogue import Catalogue
from categorizer.engine.features import first_guess
from categorizer.engine.precedents import Precedents
from categorizer.engine.reading import Readings, batches
from categorizer.engine.records import Example
from offers.records import OfferText
from ranking.words import words

FOLDS = 5
# One offer in so many is also shown with its title alone, and another without it, as some sources send them.
PARTIAL_EVERY = 6
# Weights learn from at most so many rows: they are few, and more rows would only cost time and memory.
MOST_LESSONS = 16_000
# One category counts for at most so many validations, plus one for every so many in other categories. A Γ of a single
# trade, as one bulk review gives, would otherwise teach that every offer belongs there.
ALWAYS_COUNTED, OTHERS_FOR_ONE_MORE = 2, 4


class Corpus:
    """A row for each example, in order, then a row for each partial copy."""

    def __init__(self, catalogue: Catalogue, examples: Sequence[Example]) -> None:
        self.catalogue, self.examples = catalogue, examples
        texts = [example.text for example in examples]
        self.counted = _counted(examples)
        whole = [row for row in self.counted if texts[row].title and texts[row].description]
        titles, bodies = whole[::PARTIAL_EVERY], whole[1::PARTIAL_EVERY]
        texts += [OfferText(texts[row].title) for row in titles] + [texts[row]._replace(title="") for row in bodies]
        self.readings = Readings.of(texts)
        self.origins = np.array([*range(len(examples)), *titles, *bodies], int)
        self.folds = _folds(examples)[self.origins]
        self.answers = catalogue.answers([example.codes for example in examples])[self.origins]
        rows = np.concatenate([self.counted, np.arange(len(examples), len(self.origins))])
        self.lessons = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_LESSONS])

    def outside(self, rows: np.ndarray, fold: int) -> np.ndarray:
        return rows[self.folds[rows] != fold]

    def precedents(self, rows: np.ndarray) -> Precedents:
        """The evidence of these examples."""
        places, ranks = np.nonzero(self.answers[rows] >= 0)
        rows = rows[places]
        keys = np.array([self.examples[row].key for row in rows], np.int64)
        categories = self.answers[rows, ranks].astype(np.int32)
        return Precedents.of(keys, self.readings.take(rows), categories, self.guesses[rows])

    @cached_property
    def guesses(self) -> csr_array:
        """The ontology's first guess for each example."""
        catalogue = self.catalogue
        if not self.examples:
            return csr_array((0, len(catalogue.codes)), dtype=np.float32)
        parts = [
            first_guess(catalogue.features(readings, catalogue.fields.offer_vectors(readings)))
            for readings in map(self.readings.take, batches(range(len(self.examples))))
        ]
        return vstack(parts, format="csr")


def _counted(examples: Sequence[Example]) -> np.ndarray:
    """The rows to learn from: the latest of each group of reposts, and only the latest of a category that dominates."""
    rows = sorted({example.group: row for row, example in enumerate(examples)}.values())
    by_category = defaultdict(list)
    for row in rows:
        by_category[examples[row].codes[:1]].append(row)
    kept = []
    for own in by_category.values():
        kept += own[-(ALWAYS_COUNTED + (len(rows) - len(own)) // OTHERS_FOR_ONE_MORE) :]
    return np.array(sorted(kept), int)


def _folds(examples: Sequence[Example]) -> np.ndarray:
    """An offer's fold follows from its text, so it keeps it in every model version, the default one included."""
    digests = defaultdict(list)
    for example in examples:
        opening = words(f"{example.text.title} {example.text.description[:300]}")
        digests[example.group].append(crc32(" ".join(opening).encode()))
    folds = {group: min(members) % FOLDS for group, members in digests.items()}
    return np.array([folds[example.group] for example in examples], int)
