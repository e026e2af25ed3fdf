"""Words to terms: Snowball stems and character n-grams."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from ranking.stop_words import STOP_WORDS
from ranking.words import is_wordlike, neutral, words

_CACHED_WORDS = 200_000
_SPELLED_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")


class _Stems(dict[str, str]):
    """Each word's stem, or "" for a meaningless one. A look-up takes half the time of `lru_cache`'s."""

    def __init__(self, language: str) -> None:
        from nltk.stem.snowball import SnowballStemmer  # takes a second, which most commands need not pay

        self.language, self.snowball = language, SnowballStemmer(language).stem

    def __missing__(self, word: str) -> str:
        if len(self) >= _CACHED_WORDS:
            self.clear()
        stem = ""
        if is_wordlike(word) and word not in STOP_WORDS[self.language]:
            # Snowball alone keeps vendeur and vendeuse apart.
            stem = self.snowball(neutral(word) if self.language == "french" else word)
        self[word] = stem
        return stem


_stems = cache(_Stems)


def terms(text: str, language: str = "french") -> list[str]:
    """Stem a text's meaningful words, in order. The language is "french" or "english"."""
    return list(filter(None, map(_stems(language).__getitem__, words(text))))


def number_terms(texts: Iterable[str]) -> tuple[list[str], csr_array]:
    """The French terms of many texts, and a texts × terms matrix with one stored 1 for each occurrence.

    Each word is hashed once and each distinct word stemmed once, so that the rest is work on integers.
    """
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    found, ends = array("i"), [0]
    for text in texts:
        if text:
            found.fromlist(list(map(numbers.__getitem__, words(text))))
        ends.append(len(found))
    columns = defaultdict(count().__next__, {"": -1})
    stems = map(_stems("french").__getitem__, numbers)
    occurrences = np.fromiter(map(columns.__getitem__, stems), np.int32, len(numbers))[np.asarray(found)]
    meaningful = np.flatnonzero(occurrences >= 0)
    cells = np.ones(len(meaningful), np.int8), occurrences[meaningful], np.searchsorted(meaningful, ends)
    return list(columns)[1:], csr_array(cells, shape=(len(ends) - 1, len(columns) - 1))


def term_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Locate each French term, as (start, end, term), so that it can be shown as its author spelled it."""
    for match in _SPELLED_WORD.finditer(text):
        for term in terms(match.group()):
            yield match.start(), match.end(), term


def character_grams(text: str, sizes: tuple[int, ...] = (3, 4)) -> list[str]:
    """Cut each word, padded with spaces, into overlapping pieces that survive typos and derivations."""
    padded = [f" {word} " for word in words(text)]
    return [word[start : start + size] for word in padded for size in sizes for start in range(len(word) - size + 1)]
