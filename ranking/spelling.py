"""Mends a title's slips of the keyboard: one wrong, missing, extra or swapped letter, or a missing space."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from ranking.job_titles import title_words

# A shorter word is one letter away from too many others.
SHORTEST_MENDED = 5
SHORTEST_PART = 3
LONGEST_MENDED = 30
# Only words that several titles use are proposed: a rare one is less likely than a name that nobody listed.
LEAST_USES = 3
# What may be a real word gives way only to a common one.
LEAST_USES_OVER_REAL = 40


class Speller:
    def __init__(self, uses: Mapping[str, float], others: Container[str] = ()) -> None:
        """`uses` counts the titles that have each word. `others` are, or look like, real words too."""
        self._uses, self._others = uses, others
        self._mended = lru_cache(maxsize=50_000)(self._mend)

    def mend(self, words: Sequence[str]) -> list[str]:
        if all(map(self._uses.__contains__, words)):
            return list(words)
        return list(dict.fromkeys(chain.from_iterable(map(self._mended, words))))

    def _mend(self, word: str) -> Sequence[str]:
        if word in self._uses or not SHORTEST_MENDED <= len(word) <= LONGEST_MENDED:
            return (word,)
        near = sorted(chain.from_iterable(filter(None, map(self._by_pattern.get, _patterns(word)))))
        best = max([*([known] for known in near), *self._splits(word)], key=self._likelihood, default=None)
        if best and self._likelihood(best) >= (LEAST_USES_OVER_REAL if word in self._others else LEAST_USES):
            return best
        return (word,)

    @cached_property
    def _by_pattern(self) -> dict[str, list[str]]:
        """The words that may be proposed, as they are and with "?" for any one letter but the first."""
        found = defaultdict(list)
        for word in (word for word, uses in self._uses.items() if uses >= LEAST_USES):
            found[word].append(word)
            for cut in range(1, len(word)):
                if word[cut].isalpha():
                    found[f"{word[:cut]}?{word[cut + 1 :]}"].append(word)
        return dict(found)

    def _splits(self, word: str) -> Iterator[list[str]]:
        for cut in range(SHORTEST_PART, len(word) - 1):
            for link in ("", "de", "d"):
                if word.startswith(link, cut) and word[cut + len(link) :] in self._uses:
                    parts = title_words(f"{word[:cut]} {word[cut + len(link) :]}")
                    if parts and len(word) > 2 * SHORTEST_PART + 1:
                        yield parts

    def _likelihood(self, words: Sequence[str]) -> float:
        return min(self._uses.get(word, 0) for word in words) / len(words)


def _patterns(word: str) -> Iterator[str]:
    """What it may stand for. People seldom get the first letter wrong."""
    for cut in range(1, len(word) + 1):
        start, end = word[:cut], word[cut:]
        yield from (start + end[1:], start + end[1:2] + end[:1] + end[2:], f"{start}?{end}", f"{start}?{end[1:]}")
