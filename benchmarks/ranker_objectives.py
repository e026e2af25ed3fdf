"""Each training objective, for both rankers, by cross-validation on titles that the default weights never saw."""

from benchmarks import ranker_data as data
from categorizer.engine import RANKERS, Trainer
from ranking.objectives import OBJECTIVES


def main() -> None:
    shared = data.parser(__doc__).parse_args().shared
    edition = data.read_edition(shared, "v344")
    examples = list({example.text.title: example for example in data.read_examples(shared, "titles")}.values())
    for ranker in RANKERS:
        trainer = Trainer(edition, examples, ranker=ranker)
        data.print_header(f"Objective ({ranker})", *data.FIGURES)
        for objective in OBJECTIVES:
            data.print_row(objective, data.figures(trainer.train(objective).out_of_fold, examples))


if __name__ == "__main__":
    main()
