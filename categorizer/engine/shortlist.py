"""Lays out the features of each offer's candidates as the network reads them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from categorizer.engine import format_one
from categorizer.engine.features import Described, best_columns
from categorizer.engine.network import Lists

LENGTH = 32  # in format 1, and for the paper's ranker


class Shortlist(NamedTuple):
    candidates: np.ndarray  # offers × category columns
    lists: Lists
    blend: np.ndarray | None  # format 1: offers × every category


@dataclass(frozen=True)
class Shortlister:
    names: tuple[str, ...]
    weights: np.ndarray  # format 1: those of the linear blend that picks the candidates
    # Each feature's mean and standard deviation, by which the network's input is standardised.
    centre: np.ndarray
    spread: np.ndarray

    def shortlist(self, described: Described) -> Shortlist:
        features, candidates, blend = (
            {name: described.features[name] for name in self.names},
            described.candidates,
            None,
        )
        if candidates is None:
            blend = format_one.blend(features, zip(self.names, self.weights, strict=True))
            values = format_one.gather(features, candidates := best_columns(blend, LENGTH))
        else:
            values = np.stack(np.broadcast_arrays(*features.values()), axis=2, dtype=np.float32)
        standard = (values - self.centre) / self.spread
        # A list's best values tell the network what each candidate is up against.
        context = np.hstack([described.context, standard.max(axis=1) / 2 - 1])
        return Shortlist(candidates, Lists(standard, context), blend)
