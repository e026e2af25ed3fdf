"""What each family of features brings, by cross-validation on the training files, at the fine level.

The text model is learned without each fold, and the networks afresh for each row. Every row has the same candidates.
"""

from pathlib import Path

import numpy as np

from benchmarks import ranker_data as data
from categorizer.engine.defaults import Stage, corpus_of, fit_networks, learn_shortlister, learn_text_models
from categorizer.engine.rankers import PaperRanker
from categorizer.engine.training_data import Shortlists
from categorizer.engine.weights import default_weights
from correctness.coverage import CoverageCurve
from correctness.selection import out_of_fold

FAMILIES = {
    "nothing": (),
    "the text model": ("text",),
    "the lexicon's titles": ("market_title",),
    "the lexicon's duties": ("market_duties",),
    "official titles": ("official_",),
    "all but the text model": ("market_", "official_", "english_", "validated_"),
    "validations": ("validated_",),
}


class Study:
    """Day one, by the labels that follow the text; then a Γ of France Travail's codes, by those codes."""

    def __init__(self, shared: Path) -> None:
        edition = data.read_edition(shared, "v461", "fine")
        french, english = (data.read_boards(shared, "train", edition, language) for language in data.LANGUAGES)
        judged = data.numbered([*french, *english, *data.read_judged(shared, "train", edition)])
        *text_models, _ = learn_text_models([(edition, judged)])
        followed = corpus_of(edition, judged, text_models)
        published = corpus_of(edition, data.read_examples(shared, "train", "rome4_code"), text_models)
        base = PaperRanker(followed.catalogue, default_weights().field_weights)
        self.stages = [
            Stage(base, followed, followed.counted[:0], followed.training_rows),
            Stage(base, published, published.counted, published.training_rows),
        ]
        self.shortlister = learn_shortlister(self.stages)
        self.shortlists = [Shortlists.of(stage.corpus, stage.examine(), self.shortlister) for stage in self.stages]
        boards = len(french) + len(english)
        self.parts = [(0, 0, len(french)), (0, len(french), boards), (1, 0, len(published.examples))]

    def figures_without(self, prefixes: tuple[str, ...]) -> list[float]:
        kept = np.array([not name.startswith(prefixes) for name in self.shortlister.names])
        # The context ends with each feature's best value in the list.
        context = np.concatenate([np.ones(self.shortlists[0].context.shape[1] - len(kept), bool), kept])
        ablated = [
            each._replace(features=each.features * kept, context=each.context * context) for each in self.shortlists
        ]
        networks, values = fit_networks(Shortlists.concatenate(ablated)), []
        for stage, start, end in self.parts:
            lists, corpus = ablated[stage], self.stages[stage].corpus
            lists = lists.take((start <= lists.rows) & (lists.rows < end))
            observed = lists.rank(networks).observations(corpus.catalogue, corpus.answers[lists.rows])
            curve = CoverageCurve.of(out_of_fold("evidence-sigmoid", observed, lists.folds), observed.right)
            values += [observed.right.mean(), curve.coverage_at(0.9)]
        return values


def main() -> None:
    study = Study(data.parser(__doc__).parse_args().shared)
    data.print_header("Without", "French boards", "coverage", "English", "coverage", "With Γ", "coverage")
    for name, prefixes in FAMILIES.items():
        data.print_row(name, study.figures_without(prefixes))


if __name__ == "__main__":
    main()
