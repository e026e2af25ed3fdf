"""Evaluate the categorizer on Γ, and taxonomy matching on validated mappings that are held out whole."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from categorizer.engine import Example, Model, Trainer
from categorizer.engine.weights import count_recalled
from categorizer.versions import active_version
from correctness.estimators import Estimator
from correctness.evaluation import FOLDS, Fold, Spread, two_level_folds
from correctness.folds import grouped_folds
from correctness.models import System
from dashboard.evaluation.results import Evaluation, TooFewValidations, Tracker, require_validations
from matching.engine.evaluation import system
from matching.engine.model import Scoring, default_model
from matching.files.mappings import read_folder
from matching.first_pass import case_base
from offers.validations import judged_texts, validations
from ontology.catalogue import catalogue_of
from ontology.editions import edition_record, find_active_edition
from ontology.records import EditionRecord
from ranking.metrics import METRICS
from ranking.objectives import OBJECTIVES

# One for each level of the cross-validation to hold out, and two to learn from, each as the other's cases.
FEWEST_MAPPINGS = 4
_REMEDY = "validate or import some under Matching, or give --taxonomies DIR"


class _Trial(NamedTuple):
    fold: Fold
    prior: Estimator
    metrics: dict[str, dict[str, float]]  # by objective, then metric


def evaluate_offers(
    ranker: str | None, objective: str | None, *, compare_objectives: bool, vary_k: bool, track: Tracker
) -> Evaluation:
    """Unless they are named, the ranker and the objective are those of the active version."""
    if not (edition := find_active_edition()):
        raise TooFewValidations("No ontology is loaded yet: run `romulus setup`, then validate some offers.")
    version = active_version()
    ranker, objective = ranker or version.ranker, objective or version.objective
    judged = list(judged_texts(validations(catalogue_of(edition.pk))))
    require_validations(len(judged), "validated offers", "review some, or use `romulus import_offers FILE --validated`")
    examples = [Example(v.offer_id, text, v.codes, v.group) for v, text in judged]
    compared = list(OBJECTIVES) if compare_objectives else []
    steps = _trials(edition_record(edition), examples, ranker, objective, compared)
    trials = list(track(f"Training the {ranker} ranker on each fold", steps, FOLDS))
    setup = {"ranker": ranker, "objective": objective, "edition": str(edition)}
    folds = [trial.fold for trial in trials]
    evaluation = Evaluation.of(System.OFFERS, setup, folds, trials[0].prior, vary_k=vary_k, track=track)
    for name in compared:
        evaluation.objectives[name] = {m: Spread.of([trial.metrics[name][m] for trial in trials]) for m in METRICS}
    if doubtful := sum(not validation.fair for validation, _ in judged):
        evaluation.caveat = (
            f"{doubtful:,} of these validations come from the review queue or an unrepresentative import, not from a "
            "fair sample. Such offers are harder than most: the dashboard gives the figures for incoming offers."
        )
    if ranker == "full" and (recalled := count_recalled([text for _, text in judged])):
        evaluation.caveat = (
            f"{evaluation.caveat} The default weights were learned on {recalled:,} of these offers, which flatters the "
            "figures: evaluate on your own."
        ).strip()
    return evaluation


def _trials(
    edition: EditionRecord, examples: Sequence[Example], ranker: str, objective: str, compared: Sequence[str]
) -> Iterator[_Trial]:
    for training_rows, held_out_rows in grouped_folds([example.group for example in examples], FOLDS):
        held_out = [examples[row] for row in held_out_rows]
        trainer = Trainer(edition, [examples[row] for row in training_rows], ranker=ranker)
        # Training ranks its own examples out of fold, which is the inner level.
        training = trainer.train(objective)
        observed = training.model.observe([each.text for each in held_out], [each.codes for each in held_out])
        metrics = {name: _retrieval_metrics(trainer.train(name).model, held_out) for name in compared}
        yield _Trial(Fold(training.observations, observed), getattr(trainer.weights, ranker).estimator, metrics)


def _retrieval_metrics(model: Model, examples: Sequence[Example]) -> dict[str, float]:
    scores = model.scores([example.text for example in examples])
    relevant = np.array([np.isin(model.codes, example.codes) for example in examples])
    return {name: float(metric(scores, relevant, None).mean()) for name, metric in METRICS.items()}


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
