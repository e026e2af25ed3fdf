"""Words to terms: Snowball stems and character n-grams."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count, islice
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from ranking.stop_words import STOP_WORDS
from ranking.words import is_wordlike, neutral, plain_bytes, words

_CACHED_WORDS = 200_000
_TEXTS_AT_ONCE = 2048
_FIRST_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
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

    Each distinct word is stemmed once, so that the rest is work on integers.
    """
    columns, stem, texts = defaultdict(count().__next__, {"": -1}), _stems("french").__getitem__, iter(texts)
    found, sizes = [np.empty(0, np.int32)], [np.zeros(1, int)]
    while some := list(islice(texts, _TEXTS_AT_ONCE)):
        distinct, numbers, ends = _number_words(some)
        occurrences = np.fromiter(map(columns.__getitem__, map(stem, distinct)), np.int32, len(distinct))[numbers]
        meaningful = np.flatnonzero(occurrences >= 0)
        found.append(occurrences[meaningful])
        sizes.append(np.diff(np.searchsorted(meaningful, ends), prepend=0))
    terms, starts = np.concatenate(found), np.cumsum(np.concatenate(sizes), dtype=np.int32)
    matrix = csr_array((np.ones(len(terms), np.int8), terms, starts), shape=(len(starts) - 1, len(columns) - 1))
    return list(columns)[1:], matrix


def _number_words(texts: list[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The distinct words, each occurrence's place among them, and where each text's occurrences end.

    Making a string of every occurrence would take a fifth of the ranker's time. So a word is told by its bytes, read
    as integers: its first sixteen and its last eight.
    """
    plain = [plain_bytes(text) if text else b"" for text in texts]
    joined = b" ".join([b"", *plain, b" " * 16])
    in_word = np.frombuffer(joined, np.uint8) != ord(" ")
    starts, ends = (np.flatnonzero(in_word[1:] != in_word[:-1]) + 1).reshape(-1, 2).T.copy()
    eights, lengths = np.ndarray(len(joined) - 7, "<u8", joined, strides=1), ends - starts
    keys, long = eights[starts] & _FIRST_BYTES.take(lengths, mode="clip"), np.flatnonzero(lengths > 8)
    second = eights[starts[long] + 8] & _FIRST_BYTES.take(lengths[long] - 8, mode="clip")
    for part in (second, eights[ends[long] - 8]):
        mixed = keys[long] * _MIXER
        keys[long] = mixed ^ mixed >> 32 ^ part
    distinct, numbers = np.unique(keys, return_inverse=True)
    samples = np.empty(len(distinct), int)
    samples[numbers] = np.arange(len(numbers))
    spelled = map(joined.decode("ascii").__getitem__, map(slice, starts[samples].tolist(), ends[samples].tolist()))
    return list(spelled), numbers, np.searchsorted(starts, np.cumsum([len(text) + 1 for text in plain]))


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
