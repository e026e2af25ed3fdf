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
    sizes, found = np.fromiter(map(len, readings.openings), int), np.zeros(len(readings), bool)
    expected = np.maximum(KNOWN_SHARE * readings.lengths[:, 1], sizes / CHARACTERS_PER_TERM)
    doubtful = readings.in_description(text_model.knows) < expected
    for row in np.flatnonzero(doubtful & (sizes >= LEAST_DESCRIPTION)).tolist():
        found[row] = _is_foreign(readings.openings[row])
    for row in np.flatnonzero(sizes < LEAST_DESCRIPTION).tolist():
        title, first_words = readings.titles[row], readings.title_words[row][:2]
        if not all(map(text_model.__contains__, first_words)) or _other_script(title):
            found[row] = _is_foreign(f"{title} {readings.openings[row]}")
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
