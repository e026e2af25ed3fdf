"""Learning-to-rank objectives behind one interface, by name, and a linear ranker fitted under any of them."""

from ranking.objectives.base import Objective
from ranking.objectives.linear import fit_linear
from ranking.objectives.listwise import Listwise
from ranking.objectives.pairwise import LambdaRank, RankNet
from ranking.objectives.pointwise import Pointwise
from ranking.objectives.softrank import SoftRank
from ranking.objectives.targets import NDCG, AveragePrecision, Precision

__all__ = ["OBJECTIVES", "Objective", "fit_linear"]

_TARGETS = {"ap": AveragePrecision(), "ndcg": NDCG(), "ndcg@10": NDCG(10), "p@10": Precision(10)}

OBJECTIVES: dict[str, Objective] = {
    "pointwise": Pointwise(),
    "ranknet": RankNet(),
    **{f"lambdarank-{name}": LambdaRank(target) for name, target in _TARGETS.items()},
    **{f"softrank-{name}": SoftRank(target) for name, target in _TARGETS.items()},
    "listwise": Listwise(),
}
