"""Learns the default weights from labelled offers, under every size of Γ that an installation goes through."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from categorizer.engine import weights
from categorizer.engine.corpus import FOLDS, Corpus, folds_of
from categorizer.engine.features import FEATURES
from categorizer.engine.fields import WEIGHTS_SHAPE
from categorizer.engine.glossary import Entries
from categorizer.engine.index import CategoryIndex
from categorizer.engine.network import Network, Schedule
from categorizer.engine.rankers import PaperRanker, examine, relevance
from categorizer.engine.reading import batches
from categorizer.engine.records import Example
from categorizer.engine.shortlist import Shortlister
from categorizer.engine.storage import pack
from categorizer.engine.text_model import TextModel, TextScorer
from categorizer.engine.text_training import TextTrainer
from categorizer.engine.training import rank_out_of_fold
from categorizer.engine.training_data import Cosines, Examined, Shortlists
from categorizer.engine.weights import Confidence, Weights, forecast_threshold
from correctness.estimators import fit_estimator
from correctness.rankings import Rankings
from ontology.records import EditionRecord
from ranking.job_titles import verbatim
from ranking.objectives import OBJECTIVES

LISTWISE = OBJECTIVES["listwise"]
HIDDEN = 24
SCHEDULE = Schedule(epochs=6, step=0.008, pull=0.004)
SCALED_ON = 300  # offers of each stage
# France Travail files some job titles under another parent than their job's, and follows a quoted title. On day one,
# at the parent level, the networks learn from its code this often, which costs job-board offers nothing.
PUBLISHED_SHARE = 0.5
CONTRADICTED_ONE_IN = 8
FORECAST_POINTS = 200

Labelled = tuple[EditionRecord, Sequence[Example]]


class Stage(NamedTuple):
    """A moment in an installation's life: what it has validated, and the offers that it then ranks."""

    base: PaperRanker
    corpus: Corpus
    known: np.ndarray
    rows: np.ndarray
    # Whether each offer's Γ comes from its own fold, which its text model has not seen, rather than from the others.
    own_fold: bool = False

    def examine(self, limit: int | None = None) -> Iterator[Examined]:
        corpus, rows = self.corpus, self.rows[:limit]
        for fold in np.unique(corpus.folds[rows]):
            base = replace(self.base, catalogue=corpus.by_fold[fold])
            precedents = corpus.precedents(self.known[(corpus.folds[self.known] == fold) == self.own_fold])
            for batch in batches(rows[corpus.folds[rows] == fold].tolist()):
                yield Examined(np.array(batch), *examine(corpus.readings.take(batch), base, precedents))


def regenerate(labelled: Sequence[Labelled], path: Path = weights.PATH, conventions: Sequence[Labelled] = ()) -> None:
    """Write the default weights. Give each kind of edition (v3, 4.0, fine, starter) with offers coded in it.

    `labelled` has codes that follow the text. `conventions` has an organisation's own, which teach when Γ should win.
    """
    path.write_bytes(pack(learn(labelled, conventions)))
    weights.default_weights.cache_clear()


def learn(labelled: Sequence[Labelled], conventions: Sequence[Labelled] = ()) -> Weights:
    *by_fold, text_model = learn_text_models(labelled)
    corpora, others = ([corpus_of(*each, by_fold) for each in part] for part in (labelled, conventions))
    field_weights = learn_field_weights(corpora)
    bases = [PaperRanker(corpus.catalogue, field_weights) for corpus in corpora]
    stages = [stage for base, corpus in zip(bases, corpora, strict=True) for stage in life_stages(base, corpus)]
    stages += [stage for corpus in others for stage in convention_stages(corpus, field_weights)]
    stages += [contradiction_stage(base, corpus) for base, corpus in zip(bases, corpora, strict=True)]
    shortlister = learn_shortlister(stages)
    shortlists = [Shortlists.of(stage.corpus, stage.examine(), shortlister) for stage in stages]
    published = {(edition.version, edition.level): examples for edition, examples in conventions}

    def networks_that_lean(share: float) -> tuple[Network, ...]:
        taught = list(shortlists)
        for (edition, _), corpus in zip(labelled, corpora, strict=True):
            first = next(at for at, stage in enumerate(stages) if stage.corpus is corpus)
            codes = published.get((edition.version, edition.level), ())
            taught[first] = lean_to(codes, share * corpus.catalogue.is_folded, shortlists[first], corpus)
        return fit_networks(Shortlists.concatenate(taught))

    folded, fine = networks_that_lean(PUBLISHED_SHARE), networks_that_lean(0)
    full = [
        lists.rank(folded if corpus.catalogue.is_folded else fine).observations(
            corpus.catalogue, corpus.answers[lists.rows]
        )
        for (_, corpus, *_), lists in zip(stages, shortlists, strict=True)
    ]
    paper = [
        rank_out_of_fold(corpus, [base] * FOLDS).observations(corpus.catalogue, corpus.answers)
        for base, corpus in zip(bases, corpora, strict=True)
    ]
    day_one = [
        rankings[_in_own_words(stage.corpus)[lists.rows]]
        for stage, lists, rankings in zip(stages, shortlists, full, strict=True)
        if not len(stage.known) and stage.corpus in corpora
    ]
    paper_day_one = [rankings[_in_own_words(corpus)] for corpus, rankings in zip(corpora, paper, strict=True)]
    confidences = _confidence(paper, paper_day_one), _confidence(full, day_one)
    return Weights(field_weights, shortlister, folded, *confidences, text_model, fine)


def learn_text_models(labelled: Sequence[Labelled]) -> list[TextModel]:
    """One without each fold, then one from every offer. With no fine edition to learn from, the shipped one serves."""
    for edition, examples in labelled:
        if edition.level == "fine":
            trainer, folds = TextTrainer(edition, examples), folds_of(examples)
            return [trainer.train(np.flatnonzero(folds != fold)) for fold in range(FOLDS + 1)]
    shipped = weights.default_weights().text_model
    assert shipped, "the shipped weights have a text model"
    return [shipped] * (FOLDS + 1)


def corpus_of(edition: EditionRecord, examples: Sequence[Example], text_models: Sequence[TextModel]) -> Corpus:
    catalogue, entries = CategoryIndex.of(edition, text_models[0]), Entries(edition)
    by_fold = [replace(catalogue, text=TextScorer.of(each, entries.jobs, entries.homes)) for each in text_models]
    return Corpus(catalogue, examples, by_fold)


def life_stages(base: PaperRanker, corpus: Corpus) -> Iterator[Stage]:
    """Day one, then a Γ of a few offers, of many, and of doubtful ones, which are what people mostly validate."""
    generator = np.random.default_rng(len(corpus.catalogue.title_labels))
    shuffled = generator.permutation(corpus.counted)
    yield Stage(base, corpus, shuffled[:0], generator.permutation(corpus.training_rows))
    known, ranked = np.split(shuffled, [len(shuffled) * 2 // 3])
    doubtful = known[corpus.guesses.max(axis=1).toarray().ravel()[known] < generator.random(len(known))]
    rows = generator.permutation(corpus.training_rows[np.isin(corpus.origins[corpus.training_rows], ranked)])
    for base_rows, share in ((known[: 30 * FOLDS], 3), (known, 1), (doubtful, 2)):
        yield Stage(base, corpus, base_rows, rows[::share], own_fold=True)


def convention_stages(corpus: Corpus, field_weights: np.ndarray) -> Iterator[Stage]:
    generator, base = np.random.default_rng(0), PaperRanker(corpus.catalogue, field_weights)
    shuffled = generator.permutation(corpus.counted)
    for known, share in ((shuffled[:800], 4), (shuffled, 2)):
        yield Stage(base, corpus, known, generator.permutation(corpus.training_rows)[::share])


def contradiction_stage(base: PaperRanker, corpus: Corpus) -> Stage:
    """Offers under the title of another, from the same fold. Either is the answer, so Ĉ learns to doubt."""
    generator, folds = np.random.default_rng(0), []
    mixed: list[Example] = []
    for fold in range(FOLDS):
        rows = generator.permutation(corpus.counted[corpus.folds[corpus.counted] == fold])
        described = [each for each in (corpus.examples[row] for row in rows) if each.text.description]
        for body, titled in list(pairwise(described))[: len(described) // CONTRADICTED_ONE_IN + 1]:
            codes = titled.codes if len(mixed) % 2 else body.codes
            mixed.append(body._replace(text=body.text._replace(title=titled.text.title), codes=codes))
            folds.append(fold)
    contradicted = Corpus(corpus.catalogue, mixed, corpus.by_fold)
    contradicted.folds = np.array(folds, int)[contradicted.origins]
    return Stage(base, contradicted, contradicted.counted[:0], contradicted.counted)


def lean_to(published: Sequence[Example], share: float, shortlists: Shortlists, corpus: Corpus) -> Shortlists:
    """Make the publisher's code the only right one where the labels accept it, and for a share of the other offers."""
    codes = {example.key: example.codes for example in published}
    answers = corpus.catalogue.answers([codes.get(example.key, ()) for example in corpus.examples])
    theirs = relevance(shortlists.candidates, answers[corpus.origins[shortlists.rows]])
    drawn = np.random.default_rng(0).random(len(theirs)) < share
    followed = (theirs & (shortlists.relevant | drawn[:, None])).any(axis=1, keepdims=True)
    return shortlists._replace(relevant=np.where(followed, theirs, shortlists.relevant))


def learn_field_weights(corpora: Sequence[Corpus]) -> np.ndarray:
    field_weights = np.ones(WEIGHTS_SHAPE) * [[1.0], [1.0], [0.0], [0.0]]
    # The candidates depend on λ, so a first fit chooses those of the second.
    for stride in (8, 1):
        parts = [Cosines.of(corpus, corpus.training_rows[::stride], field_weights) for corpus in corpora]
        cosines = Cosines(*map(np.concatenate, zip(*parts, strict=True)))
        field_weights = cosines.fit(np.ones(len(cosines.values), bool), LISTWISE, np.zeros(WEIGHTS_SHAPE))
    return field_weights


def learn_shortlister(stages: Sequence[Stage]) -> Shortlister:
    raw = Shortlister(tuple(FEATURES), np.empty(0), *np.array([[0], [1]], np.float32))
    examined = (each for stage in stages for each in stage.examine(SCALED_ON))
    listed = np.concatenate([raw.shortlist(each.described).lists.features for each in examined])
    return replace(raw, centre=listed.mean(axis=(0, 1)), spread=np.maximum(listed.std(axis=(0, 1)), 0.05))


def fit_networks(shortlists: Shortlists) -> tuple[Network, ...]:
    networks = []
    for fold in range(FOLDS):
        start, relevant = Network.random(shortlists.lists, HIDDEN, seed=fold), shortlists.relevant
        others = relevant & (shortlists.folds != fold)[:, None]
        networks.append(start.fit(shortlists.lists, others, LISTWISE, SCHEDULE, anchor=start.zeroed()))
    return tuple(networks)


def _in_own_words(corpus: Corpus) -> np.ndarray:
    """The whole offers whose title is not an official one, as on job boards."""
    official = set(map(verbatim, corpus.catalogue.title_labels))
    quoting = [verbatim(title) in official for title in corpus.readings.titles]
    return ~np.array(quoting) & (np.arange(len(quoting)) < len(corpus.examples))


def _confidence(observations: Sequence[Rankings], day_one: Sequence[Rankings]) -> Confidence:
    """The forecast is that of the edition in which Ĉ is lowest."""
    estimator = fit_estimator("evidence-sigmoid", Rankings.concatenate(observations))
    estimates = min((estimator.predict(rankings) for rankings in day_one if len(rankings)), key=np.mean, default=[0])
    forecast = np.quantile(estimates, (np.arange(FORECAST_POINTS) + 0.5) / FORECAST_POINTS)
    return Confidence(estimator, forecast_threshold(forecast, 0.9), forecast)
