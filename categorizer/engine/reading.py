"""An offer read once into the terms that every feature draws on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self, TypeVar

from offers.records import OfferText
from ranking.job_titles import title_words, verbatim
from ranking.terms import terms

# Characters read in each field. What follows is boilerplate, and would only cost time.
LIMITS = (300, 10_000, 4_000, 2_000)
# Offers scored at a time, which bounds memory.
BATCH = 256

Item = TypeVar("Item")


class Reading(NamedTuple):
    fields: tuple[list[str], ...]  # the terms of each of OFFER_FIELDS
    title_words: list[str]
    verbatim_title: str

    @classmethod
    def of(cls, text: OfferText) -> Self:
        text = shortened(text)
        return cls(
            tuple(terms(field) if field else [] for field in text), title_words(text.title), verbatim(text.title)
        )

    @property
    def body(self) -> list[str]:
        return self.fields[1] + self.fields[2]

    def title_only(self) -> Self:
        return self._replace(fields=(self.fields[0], [], [], []))

    def untitled(self) -> Self:
        return self._replace(fields=([], *self.fields[1:]), title_words=[], verbatim_title="")


def shortened(text: OfferText) -> OfferText:
    return OfferText(*(field[:limit] for field, limit in zip(text, LIMITS, strict=True)))


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """There is always one, if only empty, so that results can be stacked."""
    return (items[start : start + BATCH] for start in range(0, max(len(items), 1), BATCH))
