"""Find leaves by code, label or ancestors as one types, whatever the accents and genders."""

from collections.abc import Sequence
from functools import lru_cache

from matching.files.items import MOST_ROWS, Item
from matching.models import Taxonomy
from matching.rome import rome_level, search_job_titles
from ranking.words import fold, neutral, words

RESULTS = 50


def find(taxonomy: Taxonomy, query: str) -> dict[int, str]:
    """Positions, best first. In the ROME, job titles count too, and each leaf comes with the one that matched."""
    level = rome_level(taxonomy.items, taxonomy.edition)
    titles = search_job_titles(level, query) if level else {}
    found = {taxonomy.positions[code]: title for code, title in titles.items() if code in taxonomy.positions}
    return found | {position: "" for position in search(taxonomy.items, query) if position not in found}


def search(items: Sequence[Item], query: str) -> list[int]:
    """Positions, best first: the very code, the very label, words found in the leaf itself, then in its ancestors."""
    typed, code = words(query), query.strip().casefold()
    folded, found = fold(query), []
    for position, item in enumerate(items):
        own = _spellings(f"{item.code} {item.label}")
        everything = own + "".join(map(_spellings, item.ancestors))
        # A word may be cut short, or whole and in the other gender.
        if (typed and all(_begins(word, everything) for word in typed)) or (code and code in item.label.casefold()):
            elsewhere = sum(not _begins(word, own) for word in typed)
            found.append(
                (item.code.casefold() != code, fold(item.label) != folded, elsewhere, len(item.label), position)
            )
    return [rank[-1] for rank in sorted(found)[:RESULTS]]


@lru_cache(maxsize=2 * MOST_ROWS)
def _spellings(text: str) -> str:
    return f" {' '.join(words(text))} {fold(text)} "


def _begins(word: str, spellings: str) -> bool:
    return f" {word}" in spellings or f" {neutral(word)} " in spellings
