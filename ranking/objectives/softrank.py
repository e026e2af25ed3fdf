"""SoftRank (Taylor et al., 2008): maximise a metric's expectation when every score carries Gaussian noise."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from ranking.objectives.base import Judgements, Loss, Objective
from ranking.objectives.targets import Target

# Ranks from here on are treated as one: the work per query is then linear in its length, not quadratic.
DEPTH = 20
# Hits handled at once, so that the rank distributions stay in the processor's cache.
BLOCK = 512


@dataclass(frozen=True)
class SoftRank(Objective):
    target: Target
    noise: float = 1.0  # the standard deviation of a score
    convex = False

    def around(self, current: np.ndarray, judged: Judgements) -> Loss:
        queries, columns = judged.hits
        length = current.shape[1]
        rivals = judged.mask[queries]
        rivals[np.arange(len(queries)), columns] = False
        other_hits = rivals & judged.relevant[queries] & self.target.cumulative
        discounts = self.target.discounts(length)[: (self.target.k or DEPTH) + 1]
        norms = self.target.norms(judged.counts, length)[queries]
        spread = self.noise * np.sqrt(2)

        def loss(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            margins = judged.margins(scores) / spread
            beaten = ndtr(margins) * rivals
            worth, slopes = np.empty(len(beaten)), np.empty(beaten.shape)
            for start in range(0, len(beaten), BLOCK):
                block = slice(start, start + BLOCK)
                worth[block], slopes[block] = _expected_discount(beaten[block], discounts)
            # Average precision takes the hits above a hit as independent of its rank, which is exact for a single hit.
            gains = (1 + (beaten * other_hits).sum(axis=1)) / norms
            slopes = gains[:, None] * slopes + other_hits * (worth / norms)[:, None]
            densities = rivals * np.exp(-(margins**2) / 2) / (spread * np.sqrt(2 * np.pi))
            return judged.by_query(-gains * worth, -slopes * densities)

        return loss


def _expected_discount(beaten: np.ndarray, discounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each hit's expected discount, and its slope with respect to the probability of being `beaten` by each rival."""
    chances = np.ascontiguousarray(beaten.T)
    # ranks[j] is the distribution of the hit's rank among the first j rivals. What falls off its end is worth the last
    # discount, so the backward pass counts worth from there.
    ranks = np.zeros((len(chances) + 1, len(discounts), len(beaten)))
    ranks[0, 0] = 1
    for rival, chance in enumerate(chances):
        pushed = ranks[rival] * chance
        np.subtract(ranks[rival], pushed, out=ranks[rival + 1])
        ranks[rival + 1, 1:] += pushed[:-1]
    worth = np.repeat((discounts - discounts[-1])[:, None], len(beaten), axis=1)
    slopes = np.empty(chances.shape)
    for rival in reversed(range(len(chances))):
        steps = worth[1:] - worth[:-1]
        slopes[rival] = np.einsum("rh,rh->h", ranks[rival, :-1], steps)
        worth[:-1] += steps * chances[rival]
    return worth[0] + discounts[-1], slopes.T
