"""The plain records that the engine works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# The answer, in place of a target's position, for a leaf that has no equivalent.
NO_EQUIVALENT = -1


class Leaf(NamedTuple):
    """All that is known of an item. Codes are left out: they mean nothing from one taxonomy to the next."""

    label: str
    parent: str = ""

    @property
    def family(self) -> str:
        """The parent's label. In a flat taxonomy a leaf stands for its own parent."""
        return self.parent or self.label


@dataclass(frozen=True, eq=False)
class Mapping:
    """Validated matches between two taxonomies. A list of mappings is the case base."""

    name: str
    source: Sequence[Leaf]
    target: Sequence[Leaf]
    # One (source position, target position) row per case. A source may have several right targets.
    pairs: np.ndarray

    @classmethod
    def of(cls, name: str, source: Sequence[Leaf], target: Sequence[Leaf], pairs: object) -> "Mapping":
        return cls(name, source, target, np.array(pairs, dtype=np.int64).reshape(-1, 2))

    def relevant(self) -> np.ndarray:
        """Tell the right answers, as a sources × targets array."""
        relevant = np.zeros((len(self.source), len(self.target)), dtype=bool)
        relevant[self.pairs[:, 0], self.pairs[:, 1]] = True
        return relevant
