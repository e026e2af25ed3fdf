"""Simulated rankings, in which a clear lead really does make the first answer likelier to be right."""

import numpy as np
import pytest

from correctness.rankings import Rankings


@pytest.fixture
def simulated():
    def draw(count, seed=0):
        random = np.random.default_rng(seed)
        scores = random.normal(size=(count, 6)) * 3
        utility = scores + random.gumbel(size=scores.shape)
        return Rankings.of(
            scores,
            utility == utility.max(axis=1, keepdims=True),
            same_domain=random.random(scores.shape) < 0.3,
            evidence=random.normal(size=(count, 2)),
        )

    return draw
