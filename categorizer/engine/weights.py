"""The default weights, which rank before anyone has validated anything and which training starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np

import fixtures
from categorizer.engine.network import Network
from categorizer.engine.shortlist import Shortlister
from categorizer.engine.storage import unpack
from categorizer.engine.text_model import TextModel
from correctness.estimators import Estimator
from offers.records import OfferText

PATH = Path(fixtures.__file__).parent / "weights" / "default.zip"
# A day-one threshold spends this share of the errors that the target allows. The rest is for offers unlike those that
# the forecast was made on.
FORESEEN_ERRORS = 0.8
# However low the target, an answer that is more likely wrong than right waits for a person.
LEAST_THRESHOLD = 0.5


@dataclass(frozen=True)
class Confidence:
    estimator: Estimator
    cautious_threshold: float
    forecast: np.ndarray = field(default_factory=lambda: np.empty(0))  # quantiles of Ĉ among job-board offers, rising


def forecast_threshold(forecast: np.ndarray, target: float) -> float:
    """The lowest threshold above which Ĉ itself foresees the target, with a margin."""
    errors_above = np.cumsum(1 - forecast[::-1])[::-1] / np.arange(len(forecast), 0, -1)
    passing = forecast[errors_above <= FORESEEN_ERRORS * (1 - target)]
    return round(max(float(passing.min(initial=1)), LEAST_THRESHOLD), 3)


@dataclass(frozen=True)
class Weights:
    field_weights: np.ndarray
    shortlister: Shortlister
    networks: tuple[Network, ...]  # one for each fold, which it has never seen
    paper: Confidence
    full: Confidence
    text_model: TextModel | None = None
    fine_networks: tuple[Network, ...] = ()

    def networks_for(self, folded: bool) -> tuple[Network, ...]:
        return self.networks if folded else self.fine_networks or self.networks


def read_weights(path: Path) -> Weights:
    return unpack(path.read_bytes(), (Weights, Confidence, Shortlister, Network, TextModel))


@cache
def weights_digest() -> str:
    return sha256(PATH.read_bytes()).hexdigest()[:16]


@cache
def default_weights() -> Weights:
    return read_weights(PATH)


def count_recalled(texts: Sequence[OfferText]) -> int:
    """How many of these offers the default weights were learned on."""
    text_model = default_weights().text_model
    return int(text_model.recalls(texts).sum()) if text_model else 0
