"""What an estimator of Ĉ is, and those that use no validation (section 4.1 of the paper)."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from correctness.rankings import Rankings

FORMAT = 1


@dataclass(frozen=True)
class Estimator:
    """A fitted estimator: a method, and what it learned."""

    name: str
    method: "Method"
    floor: float  # the scores' lower bound, the paper's ε
    learned: dict[str, Any]

    def predict(self, rankings: Rankings) -> np.ndarray:
        """Ĉ for each list."""
        if not len(rankings):
            return np.empty(0)
        return self.method.predict(rankings, self.floor, self.learned)

    def to_json(self) -> dict[str, Any]:
        if not self.method.portable:
            raise ValueError(f"The {self.name} estimator cannot be stored without pickle.")
        learned = {key: values.tolist() for key, values in self.learned.items()}
        return {"format": FORMAT, "name": self.name, "floor": self.floor, "learned": learned}


class Method(ABC):
    """A way to estimate Ĉ. Unless it says otherwise it learns nothing."""

    @property
    def portable(self) -> bool:
        """Whether all that it learns is arrays."""
        return True

    def applies_to(self, rankings: Rankings) -> bool:
        return True

    def learn(self, rankings: Rankings, floor: float, prior: dict[str, Any] | None) -> dict[str, Any]:
        return {}

    @abstractmethod
    def predict(self, rankings: Rankings, floor: float, learned: dict[str, Any]) -> np.ndarray: ...


def _two_best_shares(rankings: Rankings, floor: float) -> np.ndarray:
    """The paper's s′ for the first two candidates: each one's share of what the list scores above the floor."""
    totals = np.nansum((rankings.scores - floor).clip(0), axis=1, keepdims=True)
    return (rankings.top(2, floor) - floor).clip(0) / np.where(totals > 0, totals, 1)


class Constant(Method):
    def predict(self, rankings: Rankings, floor: float, learned: dict[str, Any]) -> np.ndarray:
        return np.full(len(rankings), 0.5)


class Maximum(Method):
    def predict(self, rankings: Rankings, floor: float, learned: dict[str, Any]) -> np.ndarray:
        return _two_best_shares(rankings, floor)[:, 0]


class Distance(Method):
    def predict(self, rankings: Rankings, floor: float, learned: dict[str, Any]) -> np.ndarray:
        first, second = _two_best_shares(rankings, floor).T
        return first - second
