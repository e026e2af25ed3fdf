"""The default weights, which rank before anyone has validated anything and which training starts from."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

import fixtures
from categorizer.engine.network import Network
from categorizer.engine.shortlist import Shortlister
from categorizer.engine.storage import unpack
from correctness.estimators import Estimator

PATH = Path(fixtures.__file__).parent / "weights" / "default.zip"


@dataclass(frozen=True)
class Confidence:
    estimator: Estimator
    cautious_threshold: float


@dataclass(frozen=True)
class Weights:
    field_weights: np.ndarray
    shortlister: Shortlister
    networks: tuple[Network, ...]  # one for each fold, which it has never seen
    paper: Confidence
    full: Confidence


def read_weights(path: Path) -> Weights:
    return unpack(path.read_bytes(), (Weights, Confidence, Shortlister, Network))


@cache
def default_weights() -> Weights:
    return read_weights(PATH)
