"""The full ranker on test.jsonl as Γ grows from nothing to all of train.jsonl, and when Γ is no fair sample."""

import random
from collections import Counter

from benchmarks import ranker_data as data
from categorizer.engine import train

SIZES = (0, 10, 100, 300, 1000, 2500, 5285)
AUDIT_SHARE = 0.02


def main() -> None:
    shared = data.parser(__doc__).parse_args().shared
    edition = data.read_edition(shared, "v344")
    known, test = data.read_examples(shared, "train"), data.read_examples(shared, "test")
    draw = random.Random(0)
    draw.shuffle(known)
    default = train(edition, []).model
    reviewed = [
        example
        for example, prediction in zip(known, default.predict([example.text for example in known]), strict=True)
        if prediction.correctness <= default.cautious_threshold or draw.random() < AUDIT_SHARE
    ]
    commonest = Counter(example.codes for example in known).most_common(1)[0][0]
    bases = [("at random", known[:size]) for size in SIZES]
    bases += [("from the review queue", reviewed[:size]) for size in (100, len(reviewed))]
    bases += [("of one category", [example for example in known if example.codes == commonest])]
    data.print_header("Validations", *data.CAUTIOUS_FIGURES)
    for name, examples in bases:
        data.print_row(f"{len(examples):,} {name}", data.cautious_figures(train(edition, examples).model, test))


if __name__ == "__main__":
    main()
