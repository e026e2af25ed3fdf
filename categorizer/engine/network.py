"""The full ranker's last stage: a small neural network that scores a shortlist, under any ranking objective."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ranking.objectives import Objective

BATCH = 128


class Lists(NamedTuple):
    """Shortlists, as the network reads them."""

    features: np.ndarray  # offers × candidates × features
    context: np.ndarray  # offers × anything about the offer, or about its list as a whole

    def take(self, rows: np.ndarray) -> "Lists":
        return Lists(self.features[rows], self.context[rows])

    @classmethod
    def concatenate(cls, parts: Sequence["Lists"]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Schedule(NamedTuple):
    epochs: int
    step: float
    pull: float  # towards the anchor, against the mean loss of an offer


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectifiers beside a linear term, on standardised lists."""

    from_features: np.ndarray  # features × hidden
    from_context: np.ndarray  # context × hidden
    bias: np.ndarray
    from_hidden: np.ndarray
    direct: np.ndarray  # by feature

    @classmethod
    def random(cls, lists: Lists, hidden: int, seed: int) -> Self:
        features, context = lists.features.shape[2], lists.context.shape[1]
        shapes = [(features, hidden), (context, hidden), (hidden,), (hidden,), (features,)]
        generator = np.random.default_rng(seed)
        return cls(*(generator.normal(0, 0.07, shape).astype(np.float32) for shape in shapes))

    @classmethod
    def average(cls, members: Sequence["Network"]) -> Self:
        """One wider network, whose scores are the mean of its members'."""
        *inner, outer, direct = zip(*(member.parameters for member in members), strict=True)
        from_features, from_context, bias = map(np.hstack, inner)
        return cls(from_features, from_context, bias, np.hstack(outer) / len(members), np.mean(direct, axis=0))

    @property
    def parameters(self) -> list[np.ndarray]:
        return [self.from_features, self.from_context, self.bias, self.from_hidden, self.direct]

    def scores(self, lists: Lists) -> np.ndarray:
        """Offers × candidates, centred on each list's mean."""
        return self._forward(lists)[0]

    def gradients(self, lists: Lists, relevant: np.ndarray, objective: Objective) -> tuple[float, list[np.ndarray]]:
        """The mean loss, and its gradient for each of `parameters`."""
        scores, hidden = self._forward(lists)
        # Only the pointwise loss minds the level of the scores: one candidate in a list is right.
        losses, slopes = objective(scores - np.log(scores.shape[1]), relevant)
        slopes = ((slopes - slopes.mean(axis=1, keepdims=True)) / len(slopes)).astype(hidden.dtype).ravel()
        rows = lists.features.reshape(len(slopes), -1)
        inner = np.outer(slopes, self.from_hidden) * (hidden > 0)
        by_offer = inner.reshape(*scores.shape, -1).sum(axis=1)
        gradients = [rows.T @ inner, lists.context.T @ by_offer, by_offer.sum(axis=0), slopes @ hidden, slopes @ rows]
        return float(losses.mean()), gradients

    def fit(self, lists: Lists, relevant: np.ndarray, objective: Objective, schedule: Schedule, anchor: Self) -> Self:
        """Descend from these weights with Adam, pulled towards the anchor's."""
        answerable = np.flatnonzero(relevant.any(axis=1))
        generator = np.random.default_rng(0)
        orders = (generator.permutation(answerable) for _ in range(schedule.epochs))
        batches = [order[start : start + BATCH] for order in orders for start in range(0, len(order), BATCH)]
        fitted = replace(self, **{name: values.copy() for name, values in vars(self).items()})
        means, squares = fitted.zeroed().parameters, fitted.zeroed().parameters
        for count, rows in enumerate(batches):
            _, gradients = fitted.gradients(lists.take(rows), relevant[rows], objective)
            step = schedule.step * (1 - count / len(batches))
            state = zip(fitted.parameters, anchor.parameters, gradients, means, squares, strict=True)
            for values, home, gradient, mean, square in state:
                gradient += schedule.pull * (values - home)
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                values -= step * mean / (np.sqrt(square / (1 - 0.99 ** (count + 1))) + 1e-6)
        return fitted

    def zeroed(self) -> Self:
        return type(self)(*map(np.zeros_like, self.parameters))

    def _forward(self, lists: Lists) -> tuple[np.ndarray, np.ndarray]:
        offers, candidates, width = lists.features.shape
        rows = lists.features.reshape(-1, width)
        hidden = (rows @ self.from_features).reshape(offers, candidates, len(self.bias))
        hidden += (lists.context @ self.from_context + self.bias)[:, None]
        hidden = np.maximum(hidden, 0, out=hidden).reshape(-1, len(self.bias))
        scores = (hidden @ self.from_hidden + rows @ self.direct).reshape(offers, candidates)
        return scores - scores.mean(axis=1, keepdims=True), hidden
