"""Both rankers on test.jsonl in every set-up, then on unseen titles and partial offers, beside the SVM."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks import ranker_data as data
from benchmarks.ranker_baseline import Baseline
from categorizer.engine import Example, train
from offers.records import OfferText
from ranking.job_titles import title_words

EDITIONS = (("v344", "parent"), ("v461", "parent"), ("starter", "parent"), ("v461", "fine"))


def print_baseline(name: str, baseline: Baseline, examples: Sequence[Example]) -> None:
    accuracy, top, auc, _, _, *coverages = data.figures(baseline.predict([each.text for each in examples]), examples)
    print(f"| {name} | {accuracy:.3f} | {top:.3f} | {auc:.3f} | | | {coverages[0]:.3f} | {coverages[1]:.3f} | | |")


def set_ups(shared: Path) -> None:
    data.print_header("Set-up", *data.CAUTIOUS_FIGURES)
    for version, level in EDITIONS:
        edition, name = data.read_edition(shared, version, level), version + " fine" * (level == "fine")
        label = "rome4_code" if level == "fine" else "rome_code"
        known, test = (data.read_examples(shared, part, label) for part in ("train", "test"))
        for ranker, examples in (("full", known), ("full", []), ("paper", known)):
            model = train(edition, examples, ranker=ranker).model
            data.print_row(
                f"{name}, {ranker}{'' if examples else ', no validations'}", data.cautious_figures(model, test)
            )
        if version == "v344" or level == "fine":
            print_baseline(f"{name}, SVM", Baseline(edition, known), test)


def harder_offers(shared: Path) -> None:
    edition = data.read_edition(shared, "v344")
    known, test, titles = (data.read_examples(shared, part) for part in ("train", "test", "titles"))
    seen = {frozenset(title_words(example.text.title)) for example in known}
    elsewhere = list({example.text.title: example for example in titles}.values())
    parts = {
        "Title never seen": [example for example in test if frozenset(title_words(example.text.title)) not in seen],
        "Title alone": [example._replace(text=OfferText(example.text.title)) for example in test],
        "No title": [example._replace(text=example.text._replace(title="")) for example in test],
        "La Réunion": elsewhere,
        "La Réunion, no # reference": [example for example in elsewhere if "#" not in example.text.title],
    }
    models = {"full": train(edition, known).model, "no validations": train(edition, []).model}
    baseline = Baseline(edition, known)
    data.print_header("Offers", *data.CAUTIOUS_FIGURES)
    for name, examples in parts.items():
        for label, model in models.items():
            data.print_row(f"{name} ({len(examples):,}), {label}", data.cautious_figures(model, examples))
        print_baseline(f"{name}, SVM", baseline, examples)


if __name__ == "__main__":
    folder = data.parser(__doc__).parse_args().shared
    set_ups(folder)
    harder_offers(folder)
