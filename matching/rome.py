"""Where a taxonomy is the ROME, the categorizer and the ROME search know far more of it than its labels."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from correctness.models import System
from correctness.policy import policy_of
from matching.engine.matcher import DEPTH, FirstPass, Proposal
from matching.files.items import Item
from ontology.catalogue import catalogue_of
from ontology.lexicon import known_parents
from ontology.models import Edition
from ontology.providers import edition_at, title_ranker
from ontology.search import search
from ontology.starter import read_starter

# A file of another edition has a few codes that this one lacks.
KNOWN_SHARE = 0.9

_searching = threading.Lock()


def rome_level(items: Sequence[Item], edition: Edition | None = None) -> str | None:
    """The level of the ROME that these leaves are, in whole or in part: that of their `edition`, or by their codes."""
    if edition:
        return edition.level
    parents = {category.code for category in read_starter().categories}
    for level, known in ((Edition.Level.PARENT, parents), (Edition.Level.FINE, parents | known_parents().keys())):
        if sum(item.code in known for item in items) >= KNOWN_SHARE * len(items):
            return level
    return None


def rome4_parents() -> dict[str, str]:
    """The parent of each 4.0 code, including those that only the loaded edition knows."""
    return known_parents() | (Edition.objects.filter(active=True).values_list("parents", flat=True).first() or {})


def with_categorizer(first: FirstPass, source: Sequence[Item], target: Sequence[Item], level: str) -> FirstPass:
    """Read each label as an offer's title. Its parents are left out: given as the description, they mislead."""
    ranked = title_ranker().rank([item.label for item in source], level, DEPTH, _precision())
    if not ranked:
        return first
    positions = {item.code: position for position, item in enumerate(target)}
    found = ([(positions[code], chance) for code, chance in each if code in positions] for each in ranked.suggestions)
    proposals = [Proposal(each[0][1] if each else 0.0, each) for each in found]
    return replace(first, categorized=proposals, threshold=ranked.threshold)


def categorizer_version(level: str) -> str:
    """Changes whenever `with_categorizer` would answer otherwise."""
    return f"{title_ranker().version(level)}:{_precision():g}"


def search_job_titles(level: str, query: str) -> dict[str, str]:
    """The codes that the ROME search finds, best first, each with the job title that matched, if one did."""
    edition = edition_at(level)
    with _searching:  # or each letter of the first word would build the index anew
        return {hit.code: hit.job_title for hit in search(query, catalogue_of(edition.pk))} if edition else {}


def _precision() -> float:
    return policy_of(System.MATCHING).target_precision
