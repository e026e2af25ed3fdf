"""The rankers beside the SVM: on job-board offers, then on France Travail's, by the labels and by its own codes."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks import ranker_data as data
from benchmarks.ranker_baseline import Baseline
from categorizer.engine import Example, train
from offers.records import OfferText


def print_baseline(name: str, baseline: Baseline, examples: Sequence[Example]) -> None:
    accuracy, top, auc, _, _, *coverages = data.figures(baseline.predict([each.text for each in examples]), examples)
    print(f"| {name} | {accuracy:.3f} | {top:.3f} | {auc:.3f} | | | {coverages[0]:.3f} | {coverages[1]:.3f} | | |")


def day_one(shared: Path) -> None:
    """By the labels that follow the text. The SVM learns from the same offers as the default weights."""
    data.print_header("Offers", *data.CAUTIOUS_FIGURES)
    for version, level in (("v461", "fine"), ("v461", "parent"), ("starter", "parent")):
        edition = data.read_edition(shared, version, level)
        parts = {f"boards, {each}": data.read_boards(shared, "test", edition, each) for each in data.LANGUAGES}
        if level == "fine":
            described = [each for each in data.read_boards(shared, "test", edition) if each.text.description]
            parts["boards with a description"] = described
            parts["the same, title alone"] = [each._replace(text=OfferText(each.text.title)) for each in described]
            parts["the same, no title"] = [each._replace(text=each.text._replace(title="")) for each in described]
        parts["France Travail"] = data.read_judged(shared, "test", edition)
        model = train(edition, []).model
        for name, examples in parts.items():
            data.print_row(f"{version} {level}, {name} ({len(examples):,})", data.cautious_figures(model, examples))
        if version == "v461":
            baseline = Baseline(
                edition, data.read_boards(shared, "train", edition) + data.read_judged(shared, "train", edition)
            )
            for name, examples in parts.items():
                print_baseline(f"SVM, {name}", baseline, examples)


def conventions(shared: Path) -> None:
    """By France Travail's codes, which stand for an organisation's own."""
    data.print_header("Set-up", *data.CAUTIOUS_FIGURES)
    for version, level, label in (
        ("v344", "parent", "rome_code"),
        ("v461", "parent", "rome_code"),
        ("v461", "fine", "rome4_code"),
    ):
        edition, name = data.read_edition(shared, version, level), f"{version} {level}"
        known, test = (data.read_examples(shared, part, label) for part in ("train", "test"))
        models = {"no validation": train(edition, []).model, "trained": train(edition, known).model}
        for state, model in models.items():
            data.print_row(f"{name}, {state}", data.cautious_figures(model, test))
        if version == "v344":
            data.print_row(f"{name}, paper", data.cautious_figures(train(edition, known, ranker="paper").model, test))
            print_baseline(f"{name}, SVM", Baseline(edition, known), test)
            elsewhere = list({each.text.title: each for each in data.read_examples(shared, "titles")}.values())
            for state, model in models.items():
                data.print_row(f"La Réunion ({len(elsewhere):,}), {state}", data.cautious_figures(model, elsewhere))


if __name__ == "__main__":
    folder = data.parser(__doc__).parse_args().shared
    day_one(folder)
    conventions(folder)
