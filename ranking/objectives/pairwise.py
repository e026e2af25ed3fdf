"""RankNet and LambdaRank (Burges et al.): a logistic loss on every pair of a relevant and an irrelevant candidate."""

from dataclasses import dataclass

import numpy as np

from ranking.metrics import best_first
from ranking.objectives.base import Judgements, Loss, Objective, softplus
from ranking.objectives.targets import Target


class RankNet(Objective):
    def pair_weights(self, current: np.ndarray, judged: Judgements) -> np.ndarray:
        """The weight of each hit's pair with each candidate: hits × candidates."""
        queries, _ = judged.hits
        return (judged.mask & ~judged.relevant)[queries]

    def around(self, current: np.ndarray, judged: Judgements) -> Loss:
        weights = self.pair_weights(current, judged)

        def loss(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            costs, slopes = softplus(judged.margins(scores))
            return judged.by_query((weights * costs).sum(axis=1), weights * slopes)

        return loss


@dataclass(frozen=True)
class LambdaRank(RankNet):
    """Weighs each pair by how much the target metric would move if the two swapped places in the current ranking."""

    target: Target
    rounds = 4
    convex = False

    def pair_weights(self, current: np.ndarray, judged: Judgements) -> np.ndarray:
        queries, columns = judged.hits
        order = best_first(current, judged.mask)
        ranks = order.argsort(axis=1)
        hits = np.take_along_axis(judged.relevant, order, axis=1)
        by_rank = self.target.swap_changes(hits[queries], ranks[queries, columns])
        changes = np.take_along_axis(by_rank, ranks[queries], axis=1)
        norms = self.target.norms(judged.counts, current.shape[1])
        return super().pair_weights(current, judged) * changes / norms[queries, None]
