"""Pointwise logistic loss: each candidate is a yes-or-no question of its own."""

import numpy as np

from ranking.objectives.base import Judgements, Loss, Objective, softplus


class Pointwise(Objective):
    def around(self, current: np.ndarray, judged: Judgements) -> Loss:
        def loss(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            costs, probabilities = softplus(scores)
            losses = (costs - judged.relevant * scores) * judged.mask
            return losses.sum(axis=1), (probabilities - judged.relevant) * judged.mask

        return loss
