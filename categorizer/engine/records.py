"""What the engine takes and gives, as plain records."""

from typing import NamedTuple

from offers.records import OfferText
from ontology.records import JobTitleRecord

RANKERS = ("full", "paper")


class Example(NamedTuple):
    """One validation."""

    key: int  # the offer's id
    text: OfferText
    codes: tuple[str, ...]  # zero to three, the primary one first
    group: int  # reposts share a group, and so a fold


class Suggestion(NamedTuple):
    code: str
    label: str
    score: float


class Prediction(NamedTuple):
    code: str | None  # None when nothing in the offer is recognised
    correctness: float
    suggestions: tuple[Suggestion, ...]


class Explanation(NamedTuple):
    code: str
    job_title: JobTitleRecord | None  # the category's job title closest to the offer's
    words: tuple[str, ...]  # as the offer spells them, the weightiest first
    neighbours: tuple[tuple[int, float], ...]  # validated offers of this category, as (key, similarity)
