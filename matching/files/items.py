"""A taxonomy's leaves, as they are stored and shown, and how many can be matched."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from matching.engine.leaves import Leaf
from romulus.errors import UserError

MOST_ROWS = 20_000
MOST_LEVELS = 20
LONGEST_TEXT = 1_000
# The engine holds a dozen sources × targets arrays of four-byte numbers at once.
MOST_PAIRS = 25_000_000


class Item(NamedTuple):
    code: str
    label: str
    ancestors: tuple[str, ...] = ()  # their labels, from the root down

    @property
    def leaf(self) -> Leaf:
        return Leaf(self.label, self.ancestors[-1] if self.ancestors else "")


def leaves_of(items: Sequence[Item]) -> tuple[Leaf, ...]:
    return tuple(item.leaf for item in items)


def check_pair_size(sources: int, targets: int) -> None:
    if sources * targets > MOST_PAIRS:
        message = _("%(sources)d × %(targets)d leaves make more than %(limit)d pairs: split the source taxonomy.")
        raise UserError(message % {"sources": sources, "targets": targets, "limit": MOST_PAIRS})
