"""What a label says: its stems in French or English, and the notions that it names in either."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from matching.engine.leaves import Leaf
from ranking.stop_words import STOP_WORDS
from ranking.terms import terms
from ranking.words import neutral, words

# "Drivers (except taxi)" must not be drawn to "Taxi drivers".
_EXCEPT = r"(?:[hH]ors|[sS]auf|à l.exception|non compris|[eE]xcept|[eE]xcluding)\b"
_EXCLUSION = re.compile(rf"[( ](?:(?<=\(){_EXCEPT}[^)]*\)|{_EXCEPT}.*)")
_RESIDUAL = re.compile(r"\b(?:others?|autres?|divers|miscellaneous|not elsewhere|n\.[ce]\.[ac]|non classés)\b", re.I)
# Stemming drops these, yet they alone tell "Bac+2" from "Bac+5", "Permis B" from "Permis C" and "C#" from "C++".
_MARK = re.compile(r"[0-9A-Z](?:(?<=\d)\d*|(?<![\w&].)(?:\+\+|#|(?![\w'’.&/])))")
_FRENCH_SPELLING = re.compile(r"[éèêàçôî]|(?:ique|eur|aire|ie|ment)s?\b")
_ENGLISH_SPELLING = re.compile(r"&|w|th|(?:ing|y|al|ic|or|er)s?\b")
_LABELS_TO_TELL_LANGUAGE = 200


def language_of(leaves: Sequence[Leaf]) -> str:
    """Tell a taxonomy's language from its stop words and, since short labels have few, from its spelling."""
    text = " ".join(leaf.label for leaf in leaves[:_LABELS_TO_TELL_LANGUAGE]).lower()
    found = words(text)
    french, english = (sum(word in STOP_WORDS[language] for word in found) for language in ("french", "english"))
    french += len(_FRENCH_SPELLING.findall(text))
    english += len(_ENGLISH_SPELLING.findall(text))
    return "english" if english > french else "french"


def included(label: str) -> str:
    """Drop what a label says that it leaves out."""
    return _EXCLUSION.sub(" ", label)


def is_residual(label: str) -> bool:
    """Tell a catch-all, such as "Other services"."""
    return bool(_RESIDUAL.search(label))


def stems(label: str, language: str) -> list[str]:
    """Give a label's meaningful terms, in order; or all its words, when none is meaningful ("Autres", "IT")."""
    kept = included(label)
    return terms(kept, language) + _MARK.findall(kept) or kept.casefold().split()


def notions(label: str) -> list[str]:
    """Name the glossary's notions that a label mentions: "RH" and "Human resources" give the same one."""
    glossary, found = _glossary(), _spelling(included(label))
    phrases = (found[start : start + size] for start in range(len(found)) for size in (1, 2, 3))
    return list(dict.fromkeys(glossary[phrase] for phrase in phrases if phrase in glossary))


def _spelling(text: str) -> tuple[str, ...]:
    return tuple(map(neutral, words(text)))


@cache
def _glossary() -> dict[tuple[str, ...], str]:
    lines = files("fixtures").joinpath("matching/glossary.txt").read_text(encoding="utf-8").splitlines()
    entries = [line.split(", ") for line in lines if not line.startswith("#")]
    return {_spelling(phrase): phrases[0] for phrases in entries for phrase in phrases}
