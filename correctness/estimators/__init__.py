"""Every correctness estimator by name: fitting one, and loading one that was stored."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from correctness.estimators.base import FORMAT, Constant, Distance, Estimator, Maximum, Method
from correctness.estimators.classifiers import Classifier, Forest, Neighbours, Sigmoid
from correctness.estimators.supervised import Independent, TopK, WithDomain, WithEvidence
from correctness.rankings import Rankings

__all__ = ["CLASSIFIERS", "METHODS", "Estimator", "fit_estimator", "load_estimator"]

CLASSIFIERS: dict[str, Classifier] = {"neighbours": Neighbours(), "forest": Forest(), "sigmoid": Sigmoid()}

METHODS: dict[str, Method] = {
    "constant": Constant(),
    "maximum": Maximum(),
    "distance": Distance(),
    **{f"independent-{name}": Independent(classifier) for name, classifier in CLASSIFIERS.items()},
    **{f"top-k-{name}": TopK(classifier) for name, classifier in CLASSIFIERS.items()},
    "domain-sigmoid": WithDomain(Sigmoid()),
    "evidence-sigmoid": WithEvidence(Sigmoid()),
}


def fit_estimator(name: str, rankings: Rankings, prior: Estimator | None = None) -> Estimator:
    """Fit on out-of-fold rankings. A sigmoid shrinks towards a `prior` of the same name; others ignore it."""
    if prior is not None and prior.name == name:
        return Estimator(name, prior.method, prior.floor, prior.method.learn(rankings, prior.floor, prior.learned))
    method, floor = METHODS[name], rankings.lowest
    return Estimator(name, method, floor, method.learn(rankings, floor, None))


def load_estimator(stored: Mapping[str, Any]) -> Estimator:
    """The reverse of `Estimator.to_json`."""
    if stored.get("format") != FORMAT or stored.get("name") not in METHODS:
        raise ValueError("This correctness estimator was stored by another version of Romulus.")
    learned = {key: np.array(values) for key, values in stored["learned"].items()}
    return Estimator(stored["name"], METHODS[stored["name"]], stored["floor"], learned)
