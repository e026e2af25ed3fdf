"""Tell job titles from other texts: the ROME knows what they look like."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

from ontology.lexicon import read_lexicon
from ranking.words import fold
from romulus.tables.text import mend_accents

LONGEST_TITLE = 15  # words
CONVINCING = 0.5  # share of the values
_GENDERS = re.compile(r"\b(?:[HM] ?[/-] ?[FW]|F ?[/-] ?[HM])\b", re.IGNORECASE)
_DOERS = ("eur", "ier", "iste", "ien")
_WORD = re.compile(r"[^\W\d_]{3}")
_BEFORE_THE_JOB = frozenset(
    fold("un une le la cdi cdd stage alternance intérim urgent recherche senior junior").split()
)


def could_be_titles(values: Sequence[str]) -> bool:
    """Short and made of words. This spares the vocabulary where there is nothing to choose."""
    return bool(values) and sum(map(_is_short_text, values)) >= 0.8 * len(values)


def title_share(values: Sequence[str]) -> float:
    return sum(map(is_title, values)) / len(values) if could_be_titles(values) else 0


def _is_short_text(value: str) -> bool:
    return len(value) < 200 and len(value.split()) <= LONGEST_TITLE and "://" not in value and bool(_WORD.search(value))


def is_title(value: str) -> bool:
    if not _is_short_text(value):
        return False
    if _GENDERS.search(value):
        return True
    words = [word for word in fold(mend_accents(value)).split() if word not in _BEFORE_THE_JOB and not word.isdigit()]
    french, english = _job_nouns()
    return bool(words) and (words[0] in french or not english.isdisjoint(words[:4]))


@cache
def _job_nouns() -> tuple[frozenset[str], frozenset[str]]:
    """A title opens with its job in French, and ends with it in English."""
    jobs = read_lexicon().values()
    french = _nouns_at(0, (title for job in jobs for title in job.french.titles))
    return french, _nouns_at(-1, (title for job in jobs for title in job.english.titles))


def _nouns_at(position: int, titles: Iterable[str]) -> frozenset[str]:
    """Not "production", which opens a few titles but mostly comes later. An ending such as -eur vouches for a job."""
    split = [title.lower().replace("-", " ").split() for title in titles]
    anywhere, there = Counter(chain.from_iterable(split)), Counter(words[position] for words in split)
    nouns = (word for word, count in there.items() if count > 0.3 * anywhere[word] or word.endswith(_DOERS))
    return frozenset(fold(word).partition(" ")[0] for word in nouns)
