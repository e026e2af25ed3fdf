"""What each family of features brings, by cross-validation on train.jsonl, with and without validations.

The networks are learned afresh for each row. A row that removes features keeps the shortlist that all of them chose.
"""

from collections.abc import Sequence
from unittest.mock import patch

import numpy as np
from scipy.special import softmax

from benchmarks import ranker_data as data
from categorizer.engine import Example, titles
from categorizer.engine.catalogue import Catalogue
from categorizer.engine.corpus import Corpus
from categorizer.engine.defaults import Stage, learn_networks, learn_shortlister
from categorizer.engine.lessons import Shortlists
from categorizer.engine.rankers import PaperRanker, relevance
from categorizer.engine.weights import default_weights
from correctness.coverage import CoverageCurve
from correctness.selection import out_of_fold
from ontology.records import EditionRecord
from ranking import job_titles
from ranking.stop_words import STOP_WORDS
from ranking.vectors import tf_idf

FAMILIES = {
    "field cosines": ("cosines_",),
    "job titles, one by one": ("job_title",),
    "quoted job titles": ("job_title_quoted", "job_title_pair_quoted"),
    "BM25": ("bm25_",),
    "the glossary": ("glossary_",),
    "validated titles": ("validated_title",),
    "nearest validated offers": ("neighbour",),
    "corrections": ("correction",),
    "prior and confusions": ("prior", "underrated", "confusion"),
}
READINGS = {
    "typos and derived forms": patch.object(titles, "LEAST_LIKENESS", 0.99),
    "acronyms": patch.object(job_titles, "_ACRONYMS", {}),
    "dropping places and contracts": patch.object(job_titles, "_IGNORED", STOP_WORDS["french"]),
}
LSA_DIMENSIONS = 128


class Study:
    def __init__(self, edition: EditionRecord, examples: Sequence[Example]) -> None:
        job_titles._meaning.cache_clear()
        self.corpus = corpus = Corpus(Catalogue.of(edition), examples)
        base = PaperRanker(corpus.catalogue, default_weights().field_weights)
        stages = [Stage(base, corpus, known, corpus.lessons) for known in (corpus.counted[:0], corpus.counted)]
        self.shortlister = learn_shortlister(stages)
        self.stages = [Shortlists.of(corpus, stage.examine(), self.shortlister) for stage in stages]

    def without(self, prefixes: tuple[str, ...]) -> list[Shortlists]:
        kept = np.array([not name.startswith(prefixes) for name in self.shortlister.names])
        # The context ends with each feature's best value in the list.
        context = np.concatenate([np.ones(self.stages[0].context.shape[1] - len(kept), bool), kept])
        return [each._replace(features=each.features * kept, context=each.context * context) for each in self.stages]

    def with_lsa(self) -> list[Shortlists]:
        """Adds the cosines of title and description with each category, projected onto the ontology's main topics."""
        fields = self.corpus.catalogue.fields
        documents = tf_idf(fields.documents, fields.idf)
        topics = np.linalg.eigh((documents @ documents.T).toarray())[1][:, -LSA_DIMENSIONS:]
        vectors = fields.offer_vectors(self.corpus.readings)[:2]
        cosines = np.dstack([field @ (documents.T @ topics) @ topics.T for field in vectors]).astype(np.float32)
        added = [cosines[each.rows[:, None], each.candidates] for each in self.stages]
        return [
            each._replace(features=np.dstack([each.features, (lsa - lsa.mean(axis=(0, 1))) / lsa.std(axis=(0, 1))]))
            for each, lsa in zip(self.stages, added, strict=True)
        ]

    def report(self, name: str, stages: Sequence[Shortlists]) -> None:
        networks, values = learn_networks(Shortlists.concatenate(stages)), []
        for stage in stages:
            whole = stage.take(stage.rows < len(self.corpus.examples))
            ranked, answers = whole.rank(networks), self.corpus.answers[whole.rows]
            observed, relevant = ranked.observations(self.corpus.catalogue, answers), relevance(ranked.columns, answers)
            shares = (softmax(np.nan_to_num(ranked.scores), axis=1) * relevant).sum(axis=1)
            curve = CoverageCurve.of(out_of_fold("evidence-sigmoid", observed, whole.folds), observed.right)
            values += [observed.right.mean(), -np.log(shares + 1e-4).mean(), curve.coverage_at(0.9)]
        data.print_row(name, values)


def main() -> None:
    shared = data.parser(__doc__).parse_args().shared
    edition, examples = data.read_edition(shared, "v344"), data.read_examples(shared, "train")
    data.print_header("Features", "No Γ: accuracy", "loss", "coverage", "With Γ: accuracy", "loss", "coverage")
    study = Study(edition, examples)
    study.report("All", study.stages)
    for name, prefixes in FAMILIES.items():
        study.report(f"Without {name}", study.without(prefixes))
    study.report("With LSA added", study.with_lsa())
    for name, change in READINGS.items():
        with change:
            study = Study(edition, examples)
            study.report(f"Without {name}", study.stages)


if __name__ == "__main__":
    main()
