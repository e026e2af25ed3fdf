"""The default score: a first pass over labels and cases, then a second that weighs each leaf against the others."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from matching.engine.leaves import NO_EQUIVALENT
from matching.engine.pair import Features, Pair, Side
from matching.engine.products import indicator, raise_to_max_product

# The name under which each pass keeps the score of answering "no equivalent".
NONE = "no_equivalent"

# A source leaf's position to its target's position, or to NO_EQUIVALENT.
Decisions = dict[int, int]


@dataclass(frozen=True)
class Blend:
    """Each pass's weights, by feature name."""

    first: dict[str, float]
    second: dict[str, float]

    def first_pass(self, features: Features, shape: tuple[int, int]) -> np.ndarray:
        """Each match's log-odds against "no equivalent". This is the slow half, and no decision changes it."""
        return _weigh(features, self.first, shape)

    def second_pass(self, pair: Pair, first: np.ndarray, decisions: Decisions) -> np.ndarray:
        """Each match's probability."""
        return probabilities(_weigh(context(pair, first, decisions), self.second, pair.shape), 0)


def _weigh(features: Features, weights: dict[str, float], shape: tuple[int, int]) -> np.ndarray:
    total = np.full(shape, -weights[NONE], dtype=np.float32)
    for name, values in features:
        total += np.float32(weights[name]) * values
    return total


def probabilities(scores: np.ndarray, no_equivalent: float) -> np.ndarray:
    """Softmax over the targets and one more outcome, "no equivalent", which is then left out."""
    top = np.maximum(scores.max(axis=1, keepdims=True), no_equivalent)
    # Odds too small for float32 would be denormal numbers, which are very slow to multiply.
    odds = np.exp(np.maximum(scores - top, -30))
    return odds / (odds.sum(axis=1, keepdims=True) + np.exp(no_equivalent - top))


def decided_matches(decisions: Decisions, shape: tuple[int, int]) -> csr_array:
    pairs = np.array([pair for pair in decisions.items() if pair[1] != NO_EQUIVALENT], dtype=int).reshape(-1, 2)
    return indicator(pairs[:, 0], pairs[:, 1], shape)


def context(pair: Pair, first: np.ndarray, decisions: Decisions) -> Features:
    """`first` holds the first pass's log-odds against "no equivalent". No feature of a leaf reads its own decision."""
    source, target = pair.source, pair.target
    yield "first_pass", first
    decided = decided_matches(decisions, pair.shape)
    chosen = decided.toarray()
    beliefs = probabilities(first, 0)
    # The less a leaf's own label says, the more the leaves around it must count.
    doubt = 1 - beliefs.max(axis=1, keepdims=True)
    yield "own_neighbours", _log(beliefs @ target.neighbours.T)
    beliefs[list(decisions)] = chosen[list(decisions)]

    siblings = _among_siblings(beliefs, np.ones(len(beliefs), dtype=np.float32), source)
    yield "siblings", np.sqrt(siblings)
    in_family = _by_family(siblings, target)
    yield "siblings_family", in_family
    yield "siblings_family_log", _log(in_family)
    yield "siblings_family_in_doubt", _log(in_family) * doubt
    others = source.neighbours - diags_array(source.neighbours.diagonal())
    neighbours = others @ beliefs / (others.sum(axis=1)[:, None] + 0.1)
    yield "neighbours", np.sqrt(neighbours)
    yield "neighbours_in_doubt", np.sqrt(neighbours) * doubt
    yield "neighbours_nearby", _log(neighbours @ target.neighbours.T)

    # Between taxonomies of like size, a target that another leaf has taken is seldom the answer.
    taken = (beliefs.sum(axis=0) - beliefs).clip(0)
    yield "taken", _log(taken, 0.2)
    yield "taken_when_plenty", taken.clip(max=1) * min(pair.shape[1] / pair.shape[0], 1.5)
    yield "family_size", np.log(np.bincount(target.family_of))[target.family_of]

    if decided.nnz:
        counted = chosen.sum(axis=1)
        siblings = _among_siblings(chosen, counted, source)
        yield "decided_siblings", siblings
        yield "decided_siblings_family", _by_family(siblings, target)
        analogy = np.zeros(pair.shape, dtype=np.float32)
        raise_to_max_product(analogy, others.sqrt(), decided)
        yield "decided_analogy_in_doubt", analogy**2 * doubt
        yield "decided_analogy_nearby", np.sqrt(analogy @ target.neighbours.T)


def _among_siblings(values: np.ndarray, counted: np.ndarray, source: Side) -> np.ndarray:
    """Average over each leaf's counted siblings, with one more that says nothing, so that a lone one is not trusted."""
    totals = (source.families.T @ values)[source.family_of] - values
    counts = (source.families.T @ counted)[source.family_of] - counted
    return totals.clip(0) / (counts[:, None] + 1)


def _by_family(values: np.ndarray, target: Side) -> np.ndarray:
    return (values @ target.families)[:, target.family_of]


def _log(values: np.ndarray, floor: float = 0.02) -> np.ndarray:
    return np.log1p(values / floor)
