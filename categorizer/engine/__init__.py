"""Ranks the ROME's categories for an offer, and estimates whether the first is right. No Django."""

from categorizer.engine.model import Model
from categorizer.engine.records import RANKERS, Example, Explanation, Prediction, Suggestion
from categorizer.engine.storage import UnreadableModel
from categorizer.engine.training import DEFAULT_OBJECTIVE, Trainer, Training, train

__all__ = [
    "DEFAULT_OBJECTIVE",
    "RANKERS",
    "Example",
    "Explanation",
    "Model",
    "Prediction",
    "Suggestion",
    "Trainer",
    "Training",
    "UnreadableModel",
    "train",
]
