"""A source and a target taxonomy in one vector space, and how alike their labels are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array

from matching.engine import wording
from matching.engine.leaves import Leaf
from matching.engine.products import cosines, indicator, nearest
from ranking.terms import character_grams
from ranking.vectors import TfIdf, unit_rows, with_values

# A feature's name and its values, which broadcast to sources × targets. They come one at a time, to bound memory.
Features = Iterator[tuple[str, np.ndarray]]

_PARENT_WEIGHT = 0.5
_NEIGHBOURS = 20
# Two stems whose letters agree less than this are unrelated.
_KINSHIP_FLOOR = 0.35


@dataclass(frozen=True)
class Texts:
    """One kind of vector for a taxonomy's labels and for their parents."""

    label: csr_array
    parent: csr_array

    @cached_property
    def whole(self) -> csr_array:
        return unit_rows(self.label + _PARENT_WEIGHT * self.parent)


@dataclass(frozen=True)
class Side:
    """One taxonomy's vectors."""

    leaves: Sequence[Leaf]
    words: Texts
    letters: Texts
    notions: Texts
    first_words: csr_array

    @cached_property
    def family_of(self) -> np.ndarray:
        return np.unique([leaf.family for leaf in self.leaves], return_inverse=True)[1]

    @cached_property
    def families(self) -> csr_array:
        """Which leaves share a parent: leaves × families."""
        count = len(self.leaves)
        return indicator(np.arange(count), self.family_of, (count, self.family_of.max() + 1))

    @cached_property
    def family_letters(self) -> csr_array:
        return unit_rows((self.families.T @ self.letters.whole).tocsr())

    @cached_property
    def neighbours(self) -> csr_array:
        """The most alike leaves of the same taxonomy, each leaf included: leaves × leaves."""
        return nearest(self.letters.whole, self.letters.whole, _NEIGHBOURS, 0.1).power(2)


class Pair:
    def __init__(self, source: Sequence[Leaf], target: Sequence[Leaf]) -> None:
        # Four lists: the source's labels and parents, then the target's.
        texts = [[leaf[part] for leaf in leaves] for leaves in (source, target) for part in (0, 1)]
        languages = [wording.language_of(leaves) for leaves in (source, target)]
        stems = [[wording.stems(text, languages[at // 2]) for text in column] for at, column in enumerate(texts)]
        self._words, words = _vectors(stems)
        _, letters = _vectors([[_letters(text) for text in column] for column in texts])
        _, notions = _vectors([[wording.notions(text) for text in column] for column in texts])
        self.source, self.target = (
            Side(leaves, words[at], letters[at], notions[at], self._words.transform([s[:1] for s in stems[2 * at]]))
            for at, leaves in enumerate((source, target))
        )
        self.shape = (len(source), len(target))

    def similarities(self) -> Features:
        """Compare the labels themselves: all there is to go by while the case base is empty."""
        source, target = self.source, self.target
        letters = cosines(source.letters.label, target.letters.label)
        yield "letters_squared", letters**2
        words = cosines(source.words.label, target.words.label)
        yield "words", words
        yield "same_label", (letters > 0.98) & (words > 0.98)
        whole = cosines(source.letters.whole, target.letters.whole)
        yield "letters_with_parent", whole
        yield "letters_with_parent_root", np.sqrt(whole)
        yield "share_of_targets_best", whole / (whole.max(axis=0) + 0.05)
        yield "label_to_parent", cosines(source.words.label, target.words.parent)
        yield "parents", cosines(source.words.parent, target.words.parent)
        families = cosines(source.family_letters, target.family_letters)
        yield "families", families[source.family_of][:, target.family_of]
        yield "leaf_to_family", cosines(source.letters.whole, target.family_letters)[:, target.family_of]
        yield "source_in_label", self._covered(source.words.label, target.words.label)
        yield "source_in_leaf", self._covered(source.words.label, target.words.whole)
        yield "target_in_leaf", self._covered(target.words.label, source.words.whole).T
        yield "first_words", self._covered(source.first_words, target.first_words)
        yield "notions", cosines(source.notions.label, target.notions.label)
        yield "notions_with_parent", cosines(source.notions.whole, target.notions.whole)
        residual = [np.array([wording.is_residual(leaf.label) for leaf in side.leaves]) for side in (source, target)]
        yield "residual_target", residual[1]
        yield "both_residual", np.outer(*residual)
        yield "target_length", np.log1p(np.diff(target.words.label.indptr))

    @cached_property
    def _kinship(self) -> csr_array:
        """How alike any two stems are spelled, so that "fiscal" meets "fiscalit" and "chemic" meets "chimic"."""
        grams = [
            character_grams(stem, (2, 3, 4)) if stem.isalpha() else [stem] for stem in self._words.vocabulary.terms
        ]
        spelled = unit_rows(TfIdf.fit(grams).vocabulary.count(grams))
        close = nearest(spelled, spelled, _NEIGHBOURS, _KINSHIP_FLOOR)
        return with_values(close, (close.data - _KINSHIP_FLOOR) / (1 - _KINSHIP_FLOOR))

    def _covered(self, texts: csr_array, by: csr_array) -> np.ndarray:
        """The share of each text's weight whose words, or their kin, are found in each of `by`."""
        found = (with_values(by, np.ones(by.nnz)) @ self._kinship).minimum(1)
        return cosines(diags_array(1 / texts.sum(axis=1).clip(1e-6)) @ texts, found)


def _letters(text: str) -> list[str]:
    return character_grams(wording.included(text), (3, 4, 5)) or text.casefold().split()


def _vectors(columns: list[list[list[str]]]) -> tuple[TfIdf, list[Texts]]:
    # A parent counts once towards a term's rarity, however many leaves it has.
    space = TfIdf.fit(list({tuple(document) for column in columns for document in column}))
    matrices = [space.transform(column) for column in columns]
    return space, [Texts(*matrices[:2]), Texts(*matrices[2:])]
