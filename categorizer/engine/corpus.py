"""Γ read once and dealt into folds, ready for any ranker to learn from."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, vstack

from categorizer.engine.features import Batch
from categorizer.engine.index import CategoryIndex
from categorizer.engine.precedents import Precedents
from categorizer.engine.reading import Readings, batches, opening
from categorizer.engine.records import Example
from offers.records import OfferText

FOLDS = 5
# One offer in so many is also shown with its title alone, and another without it, as some sources send them.
PARTIAL_EVERY = 6
# Weights learn from at most so many rows: they are few, and more rows would only cost time and memory.
MOST_TRAINING_ROWS = 16_000
# One category counts for at most so many validations, plus one for every so many in other categories. A Γ of a single
# trade, as one bulk review gives, would otherwise teach that every offer belongs there.
ALWAYS_COUNTED, OTHERS_FOR_ONE_MORE = 2, 4


class Corpus:
    """A row for each example, in order, then a row for each partial copy."""

    def __init__(
        self, catalogue: CategoryIndex, examples: Sequence[Example], by_fold: Sequence[CategoryIndex] = ()
    ) -> None:
        """`by_fold` is for learning the defaults: catalogues whose text models each left one fold out."""
        self.catalogue, self.examples, self.by_fold = catalogue, examples, by_fold or [catalogue] * FOLDS
        texts = [example.text for example in examples]
        self.counted = _counted(examples)
        whole = [row for row in self.counted if texts[row].title and texts[row].description]
        titles, untitled = whole[::PARTIAL_EVERY], whole[1::PARTIAL_EVERY]
        texts += [OfferText(texts[row].title) for row in titles] + [texts[row]._replace(title="") for row in untitled]
        self.readings = Readings.of(texts)
        self.origins = np.array([*range(len(examples)), *titles, *untitled], int)
        self.folds = folds_of(examples)[self.origins]
        self.answers = catalogue.answers([example.codes for example in examples])[self.origins]
        rows = np.concatenate([self.counted, np.arange(len(examples), len(self.origins))])
        self.training_rows = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_TRAINING_ROWS])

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
        """The first guess for each example."""
        none = csr_array((0, len(self.catalogue.codes)), dtype=np.float32)
        nothing = Precedents.of(np.empty(0, np.int64), self.readings.take([]), np.empty(0, np.int32), none)
        places = [np.flatnonzero(self.folds[: len(self.examples)] == fold) for fold in range(FOLDS)]
        parts = [
            Batch(self.readings.take(batch), catalogue, nothing).guesses
            for catalogue, rows in zip(self.by_fold, places, strict=True)
            for batch in batches(rows.tolist())
            if batch
        ]
        if not parts:
            return none
        return vstack(parts, format="csr")[np.argsort(np.concatenate(places))]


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


def folds_of(examples: Sequence[Example]) -> np.ndarray:
    """An offer's fold follows from its text, so it keeps it in every model version, the default one included."""
    digests = defaultdict(list)
    for example in examples:
        digests[example.group].append(crc32(opening(example.text)))
    folds = {group: min(members) % FOLDS for group, members in digests.items()}
    return np.array([folds[example.group] for example in examples], int)
