"""The estimators learned on validations: what each one shows its classifier (sections 4.2, 4.3 and 7 of the paper)."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import entr, logsumexp, softmax

from correctness.estimators.base import Method
from correctness.estimators.classifiers import Classifier
from correctness.rankings import Rankings

# The candidates that share the softmax. A fixed number makes Ĉ independent of how many more the ranker lists.
CONTENDERS = 10


@dataclass(frozen=True)
class Supervised(Method):
    classifier: Classifier

    @property
    def portable(self) -> bool:
        return self.classifier.portable

    @abstractmethod
    def vectors(self, rankings: Rankings, floor: float) -> np.ndarray:
        """One vector for each list."""

    def examples(self, rankings: Rankings, floor: float) -> tuple[np.ndarray, np.ndarray]:
        return self.vectors(rankings, floor), rankings.right

    def learn(self, rankings: Rankings, floor: float, prior: dict[str, Any] | None) -> dict[str, Any]:
        if not rankings.answered.any():
            return prior or {}
        return self.classifier.learn(*self.examples(rankings[rankings.answered], floor), prior or None)

    def predict(self, rankings: Rankings, floor: float, learned: dict[str, Any]) -> np.ndarray:
        estimates = self.classifier.predict(self.vectors(rankings, floor), learned) if learned else 0.5
        return np.where(rankings.answered, estimates, 0.0)


class Independent(Supervised):
    """ψ: learned on every candidate's score taken alone, then asked about the first."""

    def vectors(self, rankings: Rankings, floor: float) -> np.ndarray:
        return rankings.top(1, floor)

    def examples(self, rankings: Rankings, floor: float) -> tuple[np.ndarray, np.ndarray]:
        present = ~np.isnan(rankings.scores)
        return rankings.scores[present][:, None], rankings.labels[present]


@dataclass(frozen=True)
class TopK(Supervised):
    """φ: learned on the k best scores together."""

    k: int = 4

    def vectors(self, rankings: Rankings, floor: float) -> np.ndarray:
        return rankings.top(self.k, floor)


class WithDomain(TopK):
    """Also sees which runners-up share the first answer's domain, and how close those come to it."""

    def applies_to(self, rankings: Rankings) -> bool:
        return rankings.same_domain is not None

    def vectors(self, rankings: Rankings, floor: float) -> np.ndarray:
        scores, shared = rankings.top(self.k, floor), rankings.top_in_domain(self.k)[:, 1:]
        return np.hstack([scores, shared, shared * np.exp(scores[:, 1:] - scores[:, :1])])


class WithEvidence(WithDomain):
    """Also sees the ranker's own evidence: how its scores share out as probabilities, and whatever else it gives."""

    def applies_to(self, rankings: Rankings) -> bool:
        return True

    def vectors(self, rankings: Rankings, floor: float) -> np.ndarray:
        scores = rankings.top(CONTENDERS, floor)
        shares = softmax(scores, axis=1)
        lead = scores[:, 0] - logsumexp(scores[:, 1:], axis=1)
        in_domain = (shares * rankings.top_in_domain(CONTENDERS))[:, 1:].sum(axis=1)
        columns = [super().vectors(rankings, floor), lead, shares[:, 0], entr(shares).sum(axis=1), in_domain]
        return np.column_stack(columns if rankings.evidence is None else [*columns, rankings.evidence])
