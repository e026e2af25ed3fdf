"""Learns the text model: first from mock offers, then from labelled offers among more mock ones."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
from scipy.sparse import csr_array, vstack

from categorizer.engine.mock_offers import MockBodies, mock_titles
from categorizer.engine.reading import Readings, digests
from categorizer.engine.records import Example
from categorizer.engine.text_model import Bags, TextModel, body_bags, scaled_body, softmax, title_bags
from ontology.records import EditionRecord
from ranking.terms import term_keys, terms
from ranking.vectors import cell_rows, with_values

DIMENSIONS = 128
MOST_FEATURES = 130_000
MOCK_TITLES = 500_000
MOCK_STEPS, MIXED_STEPS = 1200, 180
BATCH, LABELLED_IN_BATCH = 1024, 512
VECTOR_STEP, DIRECTION_STEP = 0.35, 0.12
# Features are left out at random, so that no single one is relied on.
DROPPED_FEATURES, DROPPED_TITLES, DROPPED_BODIES = 0.45, 0.12, 0.2
# The first of several accepted codes counts this many times as much as another.
FIRST_CODE = 2.0


class Learner:
    """A softmax over the jobs, descended with Adagrad: one step size for each feature and for each job."""

    def __init__(self, features: int, classes: int) -> None:
        self.vectors = np.zeros((features, DIMENSIONS), np.float32)
        self.directions = np.random.default_rng(0).normal(0, 0.1, (classes, DIMENSIONS)).astype(np.float32)
        self.biases = np.zeros(classes, np.float32)
        self._squares = [np.full(len(values), 1e-3, np.float32) for values in (self.vectors, self.directions)]

    def step(self, inputs: csr_array, targets: csr_array, pace: float) -> None:
        used, columns = np.unique(inputs.indices, return_inverse=True)
        inputs = csr_array((inputs.data, columns, inputs.indptr), shape=(inputs.shape[0], len(used)))
        vectors = self.vectors[used]
        hidden = inputs @ vectors
        errors = softmax(hidden @ self.directions.T + self.biases)
        errors[cell_rows(targets), targets.indices] -= targets.data
        vectors -= self._scaled(inputs.T @ (errors @ self.directions), self._squares[0], used, pace * VECTOR_STEP)
        self.vectors[used] = vectors
        self.directions -= self._scaled(errors.T @ hidden, self._squares[1], slice(None), pace * DIRECTION_STEP)
        self.biases -= pace * 0.01 * errors.sum(axis=0)

    @staticmethod
    def _scaled(gradient: np.ndarray, squares: np.ndarray, rows: np.ndarray | slice, step: float) -> np.ndarray:
        squares[rows] += np.einsum("ij,ij->i", gradient, gradient) / DIMENSIONS
        gradient *= (step / np.sqrt(squares[rows]))[:, None]
        return gradient


class TextTrainer:
    """Learns from the mock offers once, so that a model for each fold costs little more."""

    def __init__(self, edition: EditionRecord, examples: Sequence[Example]) -> None:
        """`edition` is at the fine level."""
        self.codes = tuple(category.code for category in edition.categories)
        texts = [example.text for example in examples]
        self.digests, readings = digests(texts), Readings.of(texts)
        real: list[list[str]] = [["offre"], ["job"]]
        for text, language in zip(texts, (readings.englishness > 0.5).tolist(), strict=True):
            real[language] += terms(text.description)[:200]
        self.mocks, self.mock_bodies = mock_titles(edition, MOCK_TITLES), MockBodies(edition, real)
        bags = title_bags(self.mocks.words), title_bags(readings.title_words), body_bags(readings)
        mock_terms = term_keys(self.mock_bodies.vocabulary.terms)
        # A feature met once or twice among the mock titles is an accident of their drawing.
        frequent = bags[0].keys[np.bincount(bags[0].weights.indices) > 2]
        self.keys = np.unique(np.concatenate([frequent, bags[1].keys, bags[2].keys, mock_terms]))
        self.mock_titles, self.titles, self.bodies = map(self._aligned, bags)
        self.mock_columns = np.searchsorted(self.keys, mock_terms)
        self.targets = self._targets(examples)
        self.pretrained = Learner(len(self.keys), len(self.codes) + 1)
        generator = np.random.default_rng(0)
        for step in range(MOCK_STEPS):
            self.pretrained.step(*self._mock_batch(BATCH, generator), pace=1 - step / MOCK_STEPS / 2)

    def train(self, rows: np.ndarray) -> TextModel:
        """Learn from these examples too."""
        learner, generator = deepcopy(self.pretrained), np.random.default_rng(1)
        order = np.concatenate([generator.permutation(rows) for _ in range(MIXED_STEPS)])
        for step in range(MIXED_STEPS):
            batch = order[step * LABELLED_IN_BATCH : (step + 1) * LABELLED_IN_BATCH]
            inputs, targets = self._mock_batch(BATCH - LABELLED_IN_BATCH, generator)
            labelled = _thinned(self.titles[batch], self.bodies[batch], generator)
            learner.step(vstack([inputs, labelled]), vstack([targets, self.targets[batch]]), 1 - step / MIXED_STEPS)
        uses = sum(np.bincount(part.indices, minlength=len(self.keys)) for part in self._counted(rows))
        worth = np.linalg.norm(learner.vectors, axis=1) * np.log(3 + uses)
        kept = np.sort(np.argsort(-worth)[: min(MOST_FEATURES, np.count_nonzero(worth))])
        parts = learner.directions, learner.biases, self.keys[kept], learner.vectors[kept]
        return TextModel.quantised(self.codes, *parts, self.digests[rows])

    def _counted(self, rows: np.ndarray) -> tuple[csr_array, ...]:
        return self.mock_titles, self.titles[rows], self.bodies[rows]

    def _mock_batch(self, size: int, generator: np.random.Generator) -> tuple[csr_array, csr_array]:
        rows = generator.integers(MOCK_TITLES, size=size)
        jobs = self.mocks.jobs[rows]
        bodies = scaled_body(self.mock_bodies.draw(jobs, self.mocks.languages[rows], generator))
        bodies = csr_array((bodies.data, self.mock_columns[bodies.indices], bodies.indptr), (size, len(self.keys)))
        targets = csr_array((np.ones(size, np.float32), jobs, np.arange(size + 1)), (size, len(self.codes) + 1))
        return _thinned(self.mock_titles[rows], bodies, generator), targets

    def _aligned(self, bags: Bags) -> csr_array:
        places = np.searchsorted(self.keys, bags.keys).clip(max=len(self.keys) - 1)
        weights = bags.weights
        known = (self.keys[places] == bags.keys)[weights.indices]
        aligned = csr_array(
            (weights.data * known, places[weights.indices], weights.indptr), (weights.shape[0], len(self.keys))
        )
        aligned.eliminate_zeros()
        return aligned

    def _targets(self, examples: Sequence[Example]) -> csr_array:
        columns = {code: column for column, code in enumerate(self.codes)}
        targets = np.zeros((len(examples), len(self.codes) + 1), np.float32)
        for row, example in enumerate(examples):
            for rank, code in enumerate(example.codes):
                targets[row, columns[code]] = 1 if rank else FIRST_CODE
        return csr_array(targets / targets.sum(axis=1, keepdims=True))


def _thinned(titles: csr_array, bodies: csr_array, generator: np.random.Generator) -> csr_array:
    """An offer that has both fields sometimes loses one, as some sources send them."""
    whole = (np.diff(titles.indptr) > 0) & (np.diff(bodies.indptr) > 20)
    luck = generator.random(len(whole))
    parts = []
    for part, lost in ((titles, luck < DROPPED_TITLES), (bodies, luck > 1 - DROPPED_BODIES)):
        kept = (generator.random(part.nnz) > DROPPED_FEATURES) & ~(whole & lost)[cell_rows(part)]
        parts.append(with_values(part, part.data * kept / (1 - DROPPED_FEATURES)))
    return parts[0] + parts[1]
