"""Listwise softmax: cross-entropy between the softmax of a list and an even share for each relevant candidate."""

import numpy as np

from ranking.objectives.base import Judgements, Loss, Objective


class Listwise(Objective):
    def around(self, current: np.ndarray, judged: Judgements) -> Loss:
        wanted = judged.relevant / judged.counts.clip(1)[:, None]
        answerable = judged.counts > 0
        # A list with nothing relevant is ignored; unmasking it keeps an empty one from dividing by zero.
        padding = np.where(judged.mask | ~answerable[:, None], 0, -np.inf)

        def loss(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            padded = scores + padding
            top = padded.max(axis=1)
            odds = np.exp(padded - top[:, None])
            total = odds.sum(axis=1)
            losses = answerable * (np.log(total) + top) - np.einsum("qc,qc->q", wanted, scores)
            return losses, odds * (answerable / total)[:, None] - wanted

        return loss
