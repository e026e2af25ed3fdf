"""Learn the blend's weights and Ĉ from validated mappings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from correctness.estimators import fit_estimator
from correctness.folds import grouped_folds
from correctness.rankings import Rankings
from correctness.selection import out_of_fold
from matching.engine.blend import NONE, Blend, context
from matching.engine.examples import AugmentedExample, Example, variants
from matching.engine.matcher import rankings
from matching.engine.model import MatcherModel, Reference, Scoring
from matching.engine.pair import Features
from ranking.objectives import Objective, fit_linear
from ranking.objectives.base import Judgements, Loss

_CANDIDATES = 40
_L2 = 10.0
_DECIDED_SHARE = 0.4
_FOLDS = 3
_ESTIMATOR = "top-k-sigmoid"


def fit_model(augmented: Sequence[AugmentedExample]) -> MatcherModel:
    posed = variants(augmented)
    unseen: list[list[Rankings]] = [[] for _ in augmented]
    for training, held_out in grouped_folds(range(len(augmented)), _FOLDS):
        blend = fit_blend([example for at in training for example in posed[at]])
        for at in held_out:
            unseen[at] = [rank_example(example, blend) for example in posed[at]]
    paper = [[rank_example(each[0], None)] for each in posed]
    scorings: dict[Scoring, list[list[Rankings]]] = {"blend": unseen, "paper": paper}
    estimators, references = {}, {}
    for scoring, by_mapping in scorings.items():
        batches = [Rankings.concatenate(each) for each in by_mapping]
        together, groups = Rankings.concatenate(batches), np.repeat(range(len(batches)), list(map(len, batches)))
        estimators[scoring] = fit_estimator(_ESTIMATOR, together)
        # The reference counts each leaf once: in its whole mapping, with the others as cases.
        once = np.concatenate(
            [np.arange(len(batch)) < len(each[0]) for batch, each in zip(batches, by_mapping, strict=True)]
        )
        references[scoring] = Reference.of(out_of_fold(_ESTIMATOR, together, groups)[once], together.right[once])
    return MatcherModel(fit_blend([example for each in posed for example in each]), estimators, references)


def rank_example(example: Example, blend: Blend | None) -> Rankings:
    """Rank with no decision made, by a blend or else by the paper's score."""
    asked, relevant = example.asked, example.relevant[example.asked]
    if blend is None:
        return rankings("paper", example.features["paper"][asked], relevant)
    return rankings("blend", blend.second_pass(example.pair, example.first_pass(blend), {})[asked], relevant)


class AnyRight(Objective):
    """Softmax likelihood of picking any right target. Sharing it evenly, as the listwise loss does, would spend the
    weights on a split category's far-fetched targets."""

    def around(self, current: np.ndarray, judged: Judgements) -> Loss:
        def loss(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            shares = softmax(np.where(judged.mask, scores, -np.inf), axis=1)
            right = (shares * judged.relevant).sum(axis=1).clip(1e-300)
            return -np.log(right), shares - shares * judged.relevant / right[:, None]

        return loss


def fit_blend(posed: Sequence[Example]) -> Blend:
    first = _fit([_lists(each, iter(each.features.items()), _rough_scores(each)) for each in posed])
    return Blend(first, _fit(list(_second_lists(posed, Blend(first, {})))))


@dataclass(frozen=True)
class _Lists:
    """Each asked leaf's candidates, then "no equivalent": leaves × candidates arrays."""

    features: dict[str, np.ndarray]
    relevant: np.ndarray
    mask: np.ndarray


def _rough_scores(example: Example) -> np.ndarray:
    names = example.features.keys() & {"letters_with_parent", "source_in_leaf", "families", "notions", "analogy"}
    return np.sum([example.features[name] for name in sorted(names)], axis=0)


def _second_lists(posed: Sequence[Example], blend: Blend) -> Iterator[_Lists]:
    random = np.random.default_rng(0)
    for example in posed:
        first = example.first_pass(blend)
        for decisions in ({}, example.some_decisions(_DECIDED_SHARE, random)):
            yield _lists(example, context(example.pair, first, decisions), first)


def _lists(example: Example, features: Features, rough: np.ndarray) -> _Lists:
    asked, shape = example.asked, example.pair.shape
    candidates = np.argsort(-rough[asked], axis=1)[:, :_CANDIDATES]

    def gather(values: np.ndarray) -> np.ndarray:
        picked = np.broadcast_to(values, shape)[asked[:, None], candidates]
        return np.pad(picked, ((0, 0), (0, _CANDIDATES + 1 - picked.shape[1])))

    relevant, mask = gather(example.relevant), gather(np.array(True))
    none = np.zeros(mask.shape, dtype=bool)
    none[:, -1] = True
    # An answer beyond the candidates counts as none of them, so that their probabilities are not inflated.
    relevant[:, -1] = ~relevant.any(axis=1)
    return _Lists({name: gather(values) for name, values in features} | {NONE: none}, relevant, mask | none)


def _fit(lists: Sequence[_Lists]) -> dict[str, float]:
    names = list(dict.fromkeys(name for each in lists for name in each.features))
    features = [
        np.stack([each.features.get(name, np.zeros(each.mask.shape)) for name in names], axis=-1, dtype=np.float32)
        for each in lists
    ]
    # A large mapping counts for more than a small one, but not in proportion.
    importance = np.concatenate([np.full(len(each.mask), len(each.mask) ** -0.5) for each in lists])
    weights = fit_linear(
        np.concatenate(features),
        np.concatenate([each.relevant for each in lists]),
        np.concatenate([each.mask for each in lists]),
        objective=AnyRight(),
        l2=_L2,
        query_weights=importance / importance.mean(),
    )
    return {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}
