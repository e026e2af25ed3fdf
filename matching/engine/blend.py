"""The default score: a first pass over labels and cases, then a second that weighs each leaf against the others."""

from dataclasses import dataclass

import numpy as np

from matching.engine.context import Decisions, context, probabilities
from matching.engine.pair import Features, Pair

# The name under which each pass keeps the score of answering "no equivalent".
NONE = "no_equivalent"


@dataclass(frozen=True)
class Blend:
    """Each pass's weights, by feature name."""

    first: dict[str, float]
    second: dict[str, float]

    def first_pass(self, features: Features, shape: tuple[int, int]) -> np.ndarray:
        """Each match's log-odds against "no equivalent". This is the slow half, and no decision changes it."""
        return _weigh(features, self.first, shape)

    def second_pass(self, pair: Pair, first: np.ndarray, decisions: Decisions) -> np.ndarray:
        """Each match's probability."""
        return probabilities(_weigh(context(pair, first, decisions), self.second, pair.shape), 0)


def _weigh(features: Features, weights: dict[str, float], shape: tuple[int, int]) -> np.ndarray:
    total = np.full(shape, -weights[NONE], dtype=np.float32)
    for name, values in features:
        total += np.float32(weights[name]) * values
    return total
