"""Words to terms: Snowball stems and character n-grams."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from ranking.stop_words import STOP_WORDS
from ranking.words import is_wordlike, neutral, words

_CACHED_WORDS = 200_000
_SPELLED_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    from nltk.stem.snowball import SnowballStemmer  # takes a second, which most commands need not pay

    snowball = SnowballStemmer(language).stem
    stop_words = STOP_WORDS[language]

    @lru_cache(maxsize=_CACHED_WORDS)
    def stem(word: str) -> str:
        if word in stop_words or not is_wordlike(word):
            return ""
        # Snowball alone keeps vendeur and vendeuse apart.
        return str(snowball(neutral(word) if language == "french" else word))

    return stem


def terms(text: str, language: str = "french") -> list[str]:
    """Stem a text's meaningful words, in order. The language is "french" or "english"."""
    return list(filter(None, map(_stemmer(language), words(text))))


def term_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Locate each French term, as (start, end, term), so that it can be shown as its author spelled it."""
    for match in _SPELLED_WORD.finditer(text):
        for term in terms(match.group()):
            yield match.start(), match.end(), term


def character_grams(text: str, sizes: tuple[int, ...] = (3, 4)) -> list[str]:
    """Cut each word, padded with spaces, into overlapping pieces that survive typos and derivations."""
    padded = [f" {word} " for word in words(text)]
    return [word[start : start + size] for word in padded for size in sizes for start in range(len(word) - size + 1)]
