"""Finds the offers that are in neither French nor English. They get suggestions, and are never assigned."""

from functools import cache
from typing import Any

import numpy as np

from categorizer.engine.index import CategoryIndex
from categorizer.engine.reading import Readings

READ = ("fr", "en")
# Few enough that a title's handful of letters can choose among them.
OTHERS = "ar cs da de el es fi hu id it ja nl pl pt ro ru sv tr zh"
# A description is in doubt below this share of known terms, or when so many characters give one term: another script.
KNOWN_SHARE, CHARACTERS_PER_TERM = 0.75, 30
LEAST_DESCRIPTION = 60  # characters; a shorter one is read with the title
LEAST_CHANCE = 0.1


def readable(readings: Readings, catalogue: CategoryIndex) -> np.ndarray:
    """Identifying a language is slow, so it is done only for the offers whose words the text model does not know."""
    if not catalogue.text:
        return np.ones(len(readings), bool)
    text_model = catalogue.text.model
    known, lengths = readings.count_marked(readings.by_term(text_model.knows))[:, 1], readings.lengths[:, 1]
    found = np.zeros(len(readings), bool)
    for row, (title, opening) in enumerate(zip(readings.titles, readings.openings, strict=True)):
        if len(opening) >= LEAST_DESCRIPTION:
            doubtful = known[row] < max(KNOWN_SHARE * lengths[row], len(opening) / CHARACTERS_PER_TERM)
            found[row] = doubtful and _is_foreign(opening)
        else:
            doubtful = not all(map(text_model.__contains__, readings.title_words[row][:2])) or _other_script(title)
            found[row] = doubtful and _is_foreign(f"{title} {opening}")
    return ~found


def _other_script(title: str) -> bool:
    return max(title, default="") > "\u0370" and any(letter > "\u0370" and letter.isalpha() for letter in title)


def _is_foreign(text: str) -> bool:
    return sum(chance for language, chance in _identifier().rank(text.lower()) if language in READ) < LEAST_CHANCE


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # takes a second

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([*READ, *OTHERS.split()])
    return identifier
