"""Finds categories by code, name or job title, as the words are typed."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontology.catalogue import Catalogue
from ontology.outline import job_titles
from ranking.job_titles import title_words
from ranking.words import neutral, words

MAX_QUERY_LENGTH = 200
MAX_QUERY_WORDS = 12
CODE_START = re.compile(r"[A-Z]\d{0,4}")
MINOR_WEIGHT = 0.05  # "de" and "CDI" only break ties
UNFINISHED_WEIGHT = 0.4  # but at the end, "par" may be the start of "partie"
MISSPELT = 0.6
SHARE_OF_BEST = 0.55  # what scores less than this share of the best hit is noise


class Hit(NamedTuple):
    code: str
    label: str
    domain: str
    job_title: str  # the one that matched; empty when the code or the name did


def search(query: str, catalogue: Catalogue, limit: int = 20) -> list[Hit]:
    """The best categories first, whatever the query's accents, capitals and gender."""
    query = query[:MAX_QUERY_LENGTH]
    found = [(code, "") for code in _by_code(query, catalogue)] or _index_of(catalogue).find(query, limit)
    return [Hit(code, catalogue.labels[code], catalogue.domain_of(code), title) for code, title in found[:limit]]


def _by_code(query: str, catalogue: Catalogue) -> list[str]:
    start = "".join(query.split()).upper()
    if CODE_START.fullmatch(start) and (codes := [code for code in catalogue.labels if code.startswith(start)]):
        return codes
    # A code pasted with its name, or a 4.0 code that folds onto its parent.
    return next(([code] for word in words(query) if (code := catalogue.resolve(word))), [])


class SearchIndex:
    """One entry per name and per job title, under each spelling of its words."""

    def __init__(self, categories: Sequence[tuple[str, str, Sequence[str]]]) -> None:
        self._entries: list[tuple[str, str]] = []
        postings, openings, lengths = defaultdict(list), defaultdict(list), []
        for code, label, titles in categories:
            for title in ("", *titles):
                plain, meant = words(title or label), title_words(title or label)
                for word in {*plain, *map(neutral, plain), *meant}:
                    postings[word].append(len(self._entries))
                openings[neutral(plain[0]) if plain else ""].append(len(self._entries))
                lengths.append(max(len(meant), 1))
                self._entries.append((code, title))
        self._postings = {word: np.array(entries) for word, entries in postings.items()}
        self._openings = {word: np.array(entries) for word, entries in openings.items()}
        self._words = sorted(postings)
        self._lengths = np.array(lengths)
        self._category = np.repeat(np.arange(len(categories)), [1 + len(titles) for _, _, titles in categories])
        self._is_name = np.array([not title for _, title in self._entries])

    def find(self, query: str, limit: int) -> list[tuple[str, str]]:
        """(code, job title) of each category's best entry."""
        scores = self._scores(query)
        if not scores.any():
            return []
        kept = np.flatnonzero(scores >= SHARE_OF_BEST * scores.max())
        # Among equals, the category with many matching job titles is the word's home.
        support = np.bincount(self._category[kept])[self._category[kept]]
        ranked = kept[np.argsort(-scores[kept] * (1 + 0.03 * np.log(support)), kind="stable")]
        _, firsts = np.unique(self._category[ranked], return_index=True)
        return [self._entries[entry] for entry in ranked[np.sort(firsts)[:limit]]]

    def _scores(self, query: str) -> NDArray[np.float64]:
        typed = list(dict.fromkeys(map(neutral, words(query))))[:MAX_QUERY_WORDS]
        major = title_words(query)[:MAX_QUERY_WORDS] or typed
        scores, matched, opens = np.zeros((3, len(self._entries)))
        for word in dict.fromkeys([*major, *typed]):
            quality = np.zeros(len(self._entries))
            for spelling, closeness in sorted(self._spellings(word, forgiving=word in major), key=lambda pair: pair[1]):
                quality[self._postings[spelling]] = closeness
                if word == major[0] and spelling in self._openings:
                    opens[self._openings[spelling]] = 1
            rarity = np.log(1 + len(self._entries) / (np.count_nonzero(quality) or 1))
            weight = 1 if word in major else UNFINISHED_WEIGHT if word == typed[-1] else MINOR_WEIGHT
            scores += quality * rarity * weight
            matched += (quality > 0) * (word in major)
        covered = np.minimum(matched / self._lengths, 1)
        return np.asarray(scores * np.sqrt(matched) * (1 + 0.3 * covered + 0.1 * opens + 0.05 * self._is_name))

    def _spellings(self, word: str, *, forgiving: bool) -> Iterator[tuple[str, float]]:
        """The indexed words that this one may stand for, each with how closely, from 0 to 1."""
        completions = self._starting_with(word)
        yield from ((known, 1 if known == word else 0.8 + 0.05 * len(word) / len(known)) for known in completions)
        if forgiving and not completions and len(word) > 3:
            close = get_close_matches(word, self._starting_with(word[:2]), n=3, cutoff=0.8)
            yield from ((known, MISSPELT - 0.1 * place) for place, known in enumerate(close))

    def _starting_with(self, start: str) -> list[str]:
        return self._words[bisect_left(self._words, start) : bisect_left(self._words, f"{start}~")]


@lru_cache(maxsize=2)
def _index_of(catalogue: Catalogue) -> SearchIndex:
    titles = job_titles(catalogue)
    return SearchIndex([(code, label, [t.label for t in titles[code]]) for code, label in catalogue.labels.items()])
