"""Scoring speed from raw text beside TF-IDF + LinearSVC, then training time and memory at one and ten times Γ."""

import random
import resource
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from threadpoolctl import threadpool_limits

from benchmarks import ranker_data as data
from categorizer.engine import RANKERS, Example, Model, train
from offers.records import OfferText
from romulus.background.processes import collect_garbage_less_often

ROUNDS = 7
SINGLE_OFFERS = 200


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def milliseconds_each(work: Callable[[OfferText], object], texts: Sequence[OfferText]) -> float:
    return 1000 * median(seconds(partial(work, text)) for text in texts[:SINGLE_OFFERS])


def print_model(name: str, model: Model, rate: float, baseline_rate: float, texts: Sequence[OfferText]) -> None:
    raw, codes = model.to_bytes(), model.codes[:5]
    single = milliseconds_each(lambda text: model.predict([text]), texts)
    explained = milliseconds_each(lambda text: model.explain(text, codes), texts)
    loading = seconds(lambda: Model.from_bytes(raw).predict(texts[:1]))
    print(
        f"| {name} | {rate:,.0f} | {rate / baseline_rate:.2f} | {single:.1f} ms | {explained:.1f} ms "
        f"| {loading:.2f} s | {len(raw) / 1e6:.1f} MB |"
    )


def scoring(shared: Path, level: str) -> None:
    from benchmarks.ranker_baseline import Baseline  # would count in the training processes' memory

    edition = data.read_edition(shared, "v461", level)
    examples = data.read_examples(shared, "train", "rome4_code" if level == "fine" else "rome_code")
    texts = [example.text for example in data.read_examples(shared, "test")]
    baseline, models = Baseline(edition, examples), {"full, no validation": train(edition, []).model}
    models |= {each: train(edition, examples, ranker=each).model for each in RANKERS}
    contestants = [
        lambda: baseline.scores(texts).argmax(axis=1),
        *(partial(each.predict, texts) for each in models.values()),
    ]
    # They take turns, so that a busy machine slows them alike. The first round fills the stem caches.
    rounds = [list(map(seconds, contestants)) for _ in range(ROUNDS + 1)][1:]
    baseline_rate, *rates = (len(texts) / median(times) for times in zip(*rounds, strict=True))
    data.print_header(
        f"Ranker, {level} level",
        "Offers a second",
        "× the SVM",
        "One offer",
        "Explaining",
        "Load and first offer",
        "Size",
    )
    print(f"| SVM | {baseline_rate:,.0f} | 1 | | | | |")
    for (name, model), rate in zip(models.items(), rates, strict=True):
        print_model(name, model, rate, baseline_rate, texts)


def multiplied(examples: Sequence[Example], times: int) -> list[Example]:
    """Copies that are no reposts: each loses a third of its words, and gains some from another offer."""
    draw, copies = random.Random(0), list(examples)
    for example in list(examples) * (times - 1):
        other = draw.choice(examples).text
        words = [word for word in example.text.description.split() if draw.random() < 2 / 3]
        words += [word for word in other.description.split() if draw.random() < 1 / 3]
        title = f"{example.text.title} {draw.choice(other.title.split())}"
        text = example.text._replace(title=title, description=" ".join(words))
        copies.append(Example(len(copies), text, example.codes, len(copies)))
    return copies


def training(shared: Path, times: int) -> str:
    edition, examples = data.read_edition(shared, "v344"), multiplied(data.read_examples(shared, "train"), times)
    with threadpool_limits(1):
        spent = seconds(lambda: train(edition, examples))
    return (
        f"| {len(examples):,} | {spent:.0f} s | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB |"
    )


def main() -> None:
    shared = data.parser(__doc__).parse_args().shared
    collect_garbage_less_often()  # as commands and workers do
    data.print_header("Validations", "Training, folds included", "Peak memory")
    for times in (1, 10):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            print(fresh.submit(training, shared, times).result(), flush=True)
    with threadpool_limits(1):
        for level in ("parent", "fine"):
            scoring(shared, level)


if __name__ == "__main__":
    main()
