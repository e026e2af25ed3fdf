"""All that is learned: the blend's weights, and Ĉ for each way of scoring."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args

import numpy as np

from correctness.estimators import Estimator, load_estimator
from matching.engine.blend import Blend

Scoring = Literal["blend", "paper"]
SCORINGS: tuple[Scoring, ...] = get_args(Scoring)

FORMAT = 1
DEFAULT_WEIGHTS = files("fixtures").joinpath("matching/weights.json")
_BINS = 100


@dataclass(frozen=True)
class Reference:
    """How many first answers were right and wrong on held-out mappings, for each hundredth of Ĉ."""

    right: list[int]
    wrong: list[int]

    @classmethod
    def of(cls, correctness: np.ndarray, right: np.ndarray) -> "Reference":
        return cls(*(np.histogram(correctness[kept], _BINS, (0, 1))[0].tolist() for kept in (right, ~right)))

    def outcomes(self) -> tuple[np.ndarray, np.ndarray]:
        """Each answer's Ĉ, to the nearest bin, and whether it was right."""
        counts, middles = self.right + self.wrong, (np.arange(_BINS) + 0.5) / _BINS
        return np.repeat(np.tile(middles, 2), counts), np.repeat(np.arange(2 * _BINS) < _BINS, counts)


@dataclass(frozen=True)
class MatcherModel:
    blend: Blend
    estimators: dict[Scoring, Estimator]
    references: dict[Scoring, Reference]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "blend": asdict(self.blend),
            "estimators": {scoring: estimator.to_json() for scoring, estimator in self.estimators.items()},
            "references": {scoring: asdict(reference) for scoring, reference in self.references.items()},
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "MatcherModel":
        if stored.get("format") != FORMAT:
            raise ValueError("These matching weights were stored by another version of Romulus.")
        return cls(
            Blend(**stored["blend"]),
            {scoring: load_estimator(stored["estimators"][scoring]) for scoring in SCORINGS},
            {scoring: Reference(**stored["references"][scoring]) for scoring in SCORINGS},
        )


@cache
def default_model() -> MatcherModel:
    return MatcherModel.from_json(json.loads(DEFAULT_WEIGHTS.read_text(encoding="utf-8")))
