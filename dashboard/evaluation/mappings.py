"""Evaluate taxonomy matching on validated mappings, holding whole mappings out."""

from pathlib import Path

from correctness.evaluation import FOLDS, two_level_folds
from correctness.models import System
from dashboard.evaluation.results import Evaluation, TooFewValidations, Tracker, require_validations
from matching.engine.evaluation import system
from matching.engine.model import Scoring, default_model
from matching.files.mappings import read_folder
from matching.first_pass import case_base

# One for each level of the cross-validation to hold out, and two to learn from, each as the other's cases.
FEWEST_MAPPINGS = 4
_REMEDY = "validate or import some under Matching, or give --taxonomies DIR"


def evaluate_matching(folder: Path | None, scoring: Scoring, *, vary_k: bool, track: Tracker) -> Evaluation:
    mappings = [mapping for mapping in (read_folder(folder) if folder else case_base()) if len(mapping.pairs)]
    if len(mappings) < FEWEST_MAPPINGS:
        raise TooFewValidations(
            f"Evaluation needs at least {FEWEST_MAPPINGS} validated mappings, and found {len(mappings)}: {_REMEDY}."
        )
    groups, rank = system(mappings, scoring)
    require_validations(len(groups), "validated matches", _REMEDY)
    folds = list(track("Matching each fold's taxonomies", two_level_folds(rank, groups), min(FOLDS, len(mappings))))
    setup = {"scoring": scoring, "mappings": str(len(mappings))}
    return Evaluation.of(System.MATCHING, setup, folds, default_model().estimators[scoring], vary_k=vary_k, track=track)
