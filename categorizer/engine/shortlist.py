"""A linear blend of the features picks the few categories that the network then examines."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from categorizer.engine.features import Described, best_columns, blend, gather
from categorizer.engine.network import Lists

LENGTH = 32


class Shortlist(NamedTuple):
    candidates: np.ndarray  # offers × category columns
    lists: Lists
    blend: np.ndarray  # offers × every category


@dataclass(frozen=True)
class Shortlister:
    names: tuple[str, ...]
    weights: np.ndarray
    # Each feature's mean and standard deviation, by which the network's input is standardised.
    centre: np.ndarray
    spread: np.ndarray

    def shortlist(self, described: Described) -> Shortlist:
        features = {name: described.features[name] for name in self.names}
        scores = blend(features, zip(self.names, self.weights, strict=True))
        candidates = best_columns(scores, LENGTH)
        standard = (gather(features, candidates) - self.centre) / self.spread
        # A list's best values tell the network what each candidate is up against.
        context = np.hstack([described.context, standard.max(axis=1) / 2 - 1])
        return Shortlist(candidates, Lists(standard, context), scores)
