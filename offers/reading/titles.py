"""Tell a column of job titles by its values, where its name does not."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

from offers.reading.cells import plain_text
from offers.reading.names import speaks_of_offers
from ranking.words import fold

LONGEST_TITLE = 15  # words
CONVINCING = 0.5  # share of the values
_GENDERS = re.compile(r"\b(?:[HM] ?[/-] ?[FW]|F ?[/-] ?[HM])\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{3}")
_CIVILITIES = {"m", "mr", "mme", "mlle", "monsieur", "madame", "mrs", "ms", "miss", "dr"}
_BEFORE_THE_JOB = frozenset(
    fold("un une le la cdi cdd stage alternance intérim urgent recherche senior junior").split()
)


def could_be_titles(values: Sequence[str]) -> bool:
    """Short and made of words. This spares the vocabulary where there is nothing to choose."""
    return bool(values) and sum(map(_is_short_text, values)) >= 0.8 * len(values)


def are_no_titles(values: Sequence[str]) -> bool:
    """A column named "Title" may hold Mr and Mrs, and one named "Position" a rank."""
    return bool(values) and all(value.isdigit() or value.lower().rstrip(".") in _CIVILITIES for value in values)


def title_share(values: Sequence[str]) -> float:
    return sum(map(_is_title, values)) / len(values) if could_be_titles(values) else 0


def starts_the_titles(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a line has a job title in the column of titles. "Responsable" may well head another one."""
    columns = [[value for value in column if value.strip()] for column in zip_longest(*below, fillvalue="")]
    shares = [title_share(column) for column in columns[: len(cells)]]
    if max(shares, default=0) < CONVINCING:
        return len(cells) == 1 and _is_title(cells[0])
    cell = cells[shares.index(max(shares))]
    # Above a plain list, a few words that do not speak of offers are an unusual title rather than a heading.
    return _is_title(cell) or (len(cells) == 1 and len(cell.split()) > 1 and not speaks_of_offers(cell))


def _is_short_text(value: str) -> bool:
    return len(value) < 200 and len(value.split()) <= LONGEST_TITLE and "://" not in value and bool(_WORD.search(value))


def _is_title(value: str) -> bool:
    if not _is_short_text(value):
        return False
    if _GENDERS.search(value):
        return True
    words = [word for word in fold(plain_text(value)).split() if word not in _BEFORE_THE_JOB and not word.isdigit()]
    french, english = _job_nouns()
    return bool(words) and (words[0] in french or not english.isdisjoint(words[:4]))


@cache
def _job_nouns() -> tuple[frozenset[str], frozenset[str]]:
    """A title opens with its job in French, and ends with it in English."""
    from ontology.starter import read_starter

    titles = [fold(title.label).split() for category in read_starter().categories for title in category.job_titles]
    return frozenset(words[0] for words in titles if words), frozenset()
