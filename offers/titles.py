"""When two offers have the same title, and which rule answers for one. No Django here."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ranking.words import neutral

_ACCENT = re.compile(r"[\u0300-\u036f]")
_GENDERS = re.compile(r"\b(?:(?:[hm]\s*[-/.]\s*f|f\s*[-/.]\s*[hm])(?:\s*[-/.]\s*(?:[xdn]|nb))?|hf|homme ?/ ?femme)\b")
_ENDING = "(?:e|ne|le|fe|ve|se|sse|re|ere|iere|euse|rice|trice|ienne|enne)s?"
_FEMININE_ENDING = re.compile(rf"(?<=\w\w\w)(?: ?\(-?{_ENDING}\)|[-·./]{_ENDING}\b(?!-))")
_WORD = re.compile(r"[^\W_]+[+#]*")  # C, C++ and C# are three jobs


@lru_cache(maxsize=1 << 15)
def title_key(title: str) -> int | None:
    """The same whatever the case, accents, punctuation, gender, number and "H/F". None for a title with no word."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", title.casefold())).replace("œ", "oe")
    plain = _FEMININE_ENDING.sub("", _GENDERS.sub(" ", plain))
    # Once each, so that "Vendeur / Vendeuse" is "Vendeur".
    if not (words := dict.fromkeys(map(neutral, _WORD.findall(plain)))):
        return None
    return int.from_bytes(hashlib.blake2b(" ".join(words).encode(), digest_size=8).digest(), signed=True)


class Ruling(NamedTuple):
    """What a rule says, in one edition."""

    rule: int
    code: str  # empty: no category fits
    label: str
    job: str


class RuleBook(NamedTuple):
    """The kept rules at one moment."""

    rulings: Mapping[tuple[int | None, str], Ruling] = {}  # by title key and folded source, which is empty for any

    def find(self, key: int | None, source: str = "") -> Ruling | None:
        """A rule for the offer's own source comes first."""
        return self.rulings.get((key, source.casefold())) or self.rulings.get((key, ""))
