"""Words to terms: Snowball stems and character n-grams."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array
from Stemmer import Stemmer

from ranking.stop_words import STOP_WORDS
from ranking.tokens import Tokens
from ranking.words import is_wordlike, neutral, plain_bytes, words

LookUp = Callable[[Sequence[str]], np.ndarray]  # gives one value for each term

_CACHED_WORDS = 200_000
_SLOT_BITS = 20
_TEXTS_AT_ONCE = 2048
_SPELLED_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")


@cache
def _snowball(language: str) -> Callable[[str], str]:
    if language == "french":
        french = Stemmer(language, 0).stemWord  # NLTK's stems, 25 times faster
        return lambda word: french(neutral(word))  # Snowball alone keeps vendeur and vendeuse apart
    from nltk.stem.snowball import SnowballStemmer  # takes a second, which only matching need pay

    return SnowballStemmer(language).stem


def _stem(language: str, word: str) -> str:
    """Empty for a meaningless word."""
    return _snowball(language)(word) if is_wordlike(word) and word not in STOP_WORDS[language] else ""


@cache
def _cached_stem(language: str) -> Callable[[str], str]:
    return lru_cache(_CACHED_WORDS)(partial(_stem, language))


def terms(text: str, language: str = "french") -> list[str]:
    """Stem a text's meaningful words, in order. The language is "french" or "english"."""
    return list(filter(None, map(_cached_stem(language), words(text))))


class TermTable:
    """Numbers the French terms that a process meets, so that each is stemmed and looked up once for all its offers."""

    def __init__(self) -> None:
        self.terms: list[str] = []
        self._numbers = {"": -1}
        # The latest word to fall in each slot, and its term's number.
        self._slot_keys, self._slot_numbers = np.zeros(2**_SLOT_BITS, np.uint64), np.zeros(2**_SLOT_BITS, np.int32)
        # Forgotten with the vocabulary or the model that answered.
        self._looked_up: WeakKeyDictionary[object, dict[str, np.ndarray]] = WeakKeyDictionary()
        self._lock = threading.Lock()

    @staticmethod
    def current() -> "TermTable":
        """A full table gives way to an empty one."""
        if len(_shared_table().terms) >= _CACHED_WORDS:
            _shared_table.cache_clear()
        return _shared_table()

    def read(self, texts: Iterable[str]) -> tuple["NumberedTerms", csr_array]:
        """Their terms, and a texts × those terms matrix with one stored 1 for each occurrence."""
        found, sizes, texts = [np.empty(0, np.int32)], [np.zeros(1, int)], iter(texts)
        while some := list(islice(texts, _TEXTS_AT_ONCE)):
            numbers = self._number(tokens := Tokens([plain_bytes(text) if text else b"" for text in some]))
            meaningful = np.flatnonzero(numbers >= 0)
            found.append(numbers.take(meaningful))
            sizes.append(np.diff(np.searchsorted(meaningful, tokens.text_ends), prepend=0))
        starts = np.cumsum(np.concatenate(sizes), dtype=np.int32)
        distinct, columns = _in_order_of_appearance(np.concatenate(found))
        matrix = csr_array((np.ones(len(columns), np.int8), columns, starts), (len(starts) - 1, len(distinct)))
        return NumberedTerms(self, distinct), matrix

    def look_up(self, find: LookUp) -> np.ndarray:
        """By number. Only the terms that are new to it go through `find`."""
        with self._lock:
            known, name = self._looked_up.setdefault(getattr(find, "__self__", find), {}), find.__name__
            if name not in known:
                known[name] = find(self.terms)
            elif new := self.terms[len(known[name]) :]:
                known[name] = np.concatenate([known[name], find(new)])
            return known[name]

    def _number(self, tokens: Tokens) -> np.ndarray:
        """Each occurrence's term, or -1."""
        keys = tokens.keys()
        slots = (keys >> 64 - _SLOT_BITS).view(np.int64)
        with self._lock:
            numbers, missed = self._slot_numbers.take(slots), np.flatnonzero(self._slot_keys.take(slots) != keys)
            _, firsts, same = np.unique(keys[missed], return_index=True, return_inverse=True)
            new = missed[firsts]
            numbers[missed] = np.fromiter(map(self._number_word, tokens.spelled(new)), np.int32, len(new))[same]
            kept = new[np.unique(slots[new], return_index=True)[1]]
            self._slot_keys[slots[kept]], self._slot_numbers[slots[kept]] = keys[kept], numbers[kept]
        return numbers

    def _number_word(self, word: bytes) -> int:
        if (term := _stem("french", word.decode())) not in self._numbers:
            self.terms.append(term)
            self._numbers[term] = len(self.terms) - 1
        return self._numbers[term]


_shared_table = cache(TermTable)


class NumberedTerms(Sequence[str]):
    """Some of a table's terms. Ranking only looks them up, and never needs their spelling."""

    def __init__(self, table: TermTable, numbers: np.ndarray) -> None:
        self._table, self._numbers = table, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, place: Any) -> Any:
        return self._spelled[place]

    def look_up(self, find: LookUp) -> np.ndarray:
        return self._table.look_up(find).take(self._numbers)

    @cached_property
    def _spelled(self) -> list[str]:
        return list(map(self._table.terms.__getitem__, self._numbers.tolist()))


def _in_order_of_appearance(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct numbers, and each one's place among them: no result depends on what the table read before."""
    by_number, places = np.full(numbers.max(initial=0) + 1, len(numbers), np.int32), np.arange(len(numbers), dtype="i")
    np.minimum.at(by_number, numbers, places)
    distinct = numbers[by_number.take(numbers) == places]
    by_number[distinct] = places[: len(distinct)]
    return distinct, by_number.take(numbers)


def number_terms(texts: Iterable[str]) -> tuple[list[str], csr_array]:
    """The French terms of many texts, and a texts × terms matrix with one stored 1 for each occurrence."""
    known, found = TermTable.current().read(texts)
    return list(known), found


def term_keys(terms: Sequence[str]) -> np.ndarray:
    """A hash of each, the same in every process."""
    return np.fromiter(map(crc32, map(str.encode, terms)), np.uint32, len(terms))


def term_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Locate each French term, as (start, end, term), so that it can be shown as its author spelled it."""
    for match in _SPELLED_WORD.finditer(text):
        for term in terms(match.group()):
            yield match.start(), match.end(), term


def character_grams(text: str, sizes: tuple[int, ...] = (3, 4)) -> list[str]:
    """Cut each word, padded with spaces, into overlapping pieces that survive typos and derivations."""
    padded = [f" {word} " for word in words(text)]
    return [word[start : start + size] for word in padded for size in sizes for start in range(len(word) - size + 1)]
