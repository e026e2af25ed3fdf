"""The paper's three ways to learn a probability from vectors (section 6.2)."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from scipy.special import expit

NEIGHBOURS = 20
TREES = 300
# A tree draws at most so many examples, which bounds the forest's cost on one example per candidate.
TREE_EXAMPLES = 5000
# Shrinks each standardised coefficient, the intercept too, so that labels that all agree do not give certainty.
RIDGE = 1.0
# As a share of the mean. A nearly constant input, such as the size of Γ, would otherwise be magnified until its first
# real change swamped the rest.
LEAST_SPREAD = 0.05
# A prior weighs as much as this many of the validations it was fitted on.
PRIOR_VALIDATIONS = 100


class Classifier(ABC):
    portable = True

    @abstractmethod
    def learn(self, vectors: np.ndarray, labels: np.ndarray, prior: dict[str, Any] | None) -> dict[str, Any]: ...

    @abstractmethod
    def predict(self, vectors: np.ndarray, learned: dict[str, Any]) -> np.ndarray: ...


class Sigmoid(Classifier):
    """Logistic regression by Newton's method. Unlike scikit-learn's, it can shrink towards an earlier fit."""

    def learn(self, vectors: np.ndarray, labels: np.ndarray, prior: dict[str, Any] | None) -> dict[str, Any]:
        size = vectors.shape[1] + 1
        if prior is None:
            centre = vectors.mean(axis=0)
            spread = np.maximum(vectors.std(axis=0), LEAST_SPREAD * np.abs(centre))
            prior = {
                "centre": centre,
                "spread": np.where(spread > 1e-9, spread, 1),
                "coefficients": np.zeros(size),
                "information": np.zeros((size, size)),
            }
        design = self._design(vectors, prior)
        stiffness = PRIOR_VALIDATIONS * prior["information"] + RIDGE * np.eye(size)
        coefficients = _newton(design, labels, prior["coefficients"], stiffness)
        # What one validation tells of the coefficients: the shape of this fit when it serves as a prior in turn.
        information = _curvature(design, expit(design @ coefficients)) / len(design)
        return prior | {"coefficients": coefficients, "information": information}

    def predict(self, vectors: np.ndarray, learned: dict[str, Any]) -> np.ndarray:
        return expit(self._design(vectors, learned) @ learned["coefficients"])

    @staticmethod
    def _design(vectors: np.ndarray, learned: dict[str, Any]) -> np.ndarray:
        if vectors.shape[1] != len(learned["centre"]):
            raise ValueError("This estimator was fitted on other evidence than these rankings carry.")
        return np.hstack([np.ones((len(vectors), 1)), (vectors - learned["centre"]) / learned["spread"]])


def _curvature(design: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    return (design.T * (probabilities * (1 - probabilities))) @ design


def _newton(design: np.ndarray, labels: np.ndarray, anchor: np.ndarray, stiffness: np.ndarray) -> np.ndarray:
    def cost(coefficients: np.ndarray) -> float:
        logits, moved = design @ coefficients, coefficients - anchor
        return np.logaddexp(0, logits).sum() - logits[labels].sum() + moved @ stiffness @ moved / 2

    coefficients, current = anchor, cost(anchor)
    for _ in range(50):
        probabilities = expit(design @ coefficients)
        gradient = design.T @ (probabilities - labels) + stiffness @ (coefficients - anchor)
        step = np.linalg.solve(_curvature(design, probabilities) + stiffness, gradient)
        if gradient @ step < 1e-8:
            break
        while (reached := cost(coefficients - step)) > current:
            step /= 2
        coefficients, current = coefficients - step, reached
    return coefficients


class Neighbours(Classifier):
    """The nearest examples' labels, averaged with weights inverse to their distance."""

    def learn(self, vectors: np.ndarray, labels: np.ndarray, prior: dict[str, Any] | None) -> dict[str, Any]:
        return {"vectors": vectors, "labels": labels.astype(int)}

    def predict(self, vectors: np.ndarray, learned: dict[str, Any]) -> np.ndarray:
        from scipy.spatial import KDTree  # slow to import, and seldom the estimator in use

        nearest = range(1, min(NEIGHBOURS, len(learned["labels"])) + 1)
        distances, rows = KDTree(learned["vectors"]).query(vectors, k=list(nearest))
        weights = 1 / distances.clip(1e-12)
        return (weights * learned["labels"][rows]).sum(axis=1) / weights.sum(axis=1)


class Forest(Classifier):
    portable = False

    def learn(self, vectors: np.ndarray, labels: np.ndarray, prior: dict[str, Any] | None) -> dict[str, Any]:
        from sklearn.ensemble import RandomForestClassifier  # slow to import, and only evaluation needs it

        draws = TREE_EXAMPLES if len(labels) > TREE_EXAMPLES else None
        # No n_jobs: its threads can wipe the warning filters, after which every tree prints a warning.
        forest = RandomForestClassifier(TREES, max_samples=draws, random_state=0)
        return {"forest": forest.fit(vectors, labels)}

    def predict(self, vectors: np.ndarray, learned: dict[str, Any]) -> np.ndarray:
        forest = learned["forest"]
        return (forest.predict_proba(vectors) @ forest.classes_).clip(0, 1)
