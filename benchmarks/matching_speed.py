"""Time and memory to match 1,000 × 1,000 leaves against 200,000 cases, beside the paper's formula taken literally."""

import argparse
import os
import resource
import time
from pathlib import Path

import django
import numpy as np

from matching.engine.cases import CaseBase
from matching.engine.leaves import Leaf, Mapping
from matching.engine.matcher import Matcher, rankings
from matching.engine.model import default_model
from matching.engine.wording import language_of
from matching.files.taxonomies import load_taxonomy

LEAVES = 1000
BASELINE_CASES = 500


def invent(real: list[Leaf], random: np.random.Generator) -> list[Leaf]:
    """Real leaves, each with a word of another added: words are as frequent as in life, and hardly a leaf repeats."""
    drawn = random.integers(len(real), size=(LEAVES, 2))
    return [Leaf(f"{real[own].label} {real[other].label.split()[-1]}", real[own].parent) for own, other in drawn]


def literal_seconds_per_case(random: np.random.Generator) -> float:
    """One sources × targets product per case, with f and g given for free."""
    asked, answered = random.random((2, BASELINE_CASES, LEAVES), dtype=np.float32)
    best, started = np.zeros((LEAVES, LEAVES), dtype=np.float32), time.process_time()
    for left, right in zip(asked, answered, strict=True):
        np.maximum(best, np.outer(left, right), out=best)
    return (time.process_time() - started) / BASELINE_CASES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--cases", type=int, default=200_000)
    arguments = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "romulus.settings")
    django.setup()
    taxonomies = [
        [item.leaf for item in load_taxonomy(path)] for path in sorted(arguments.shared.glob("taxonomies/taxonomies/*"))
    ]
    # One language is the hard case: more leaves share words.
    real = [leaf for leaves in taxonomies if language_of(leaves) == "french" for leaf in leaves]
    random = np.random.default_rng(0)
    source, target = invent(real, random), invent(real, random)
    pairs = np.column_stack([np.arange(LEAVES), random.permutation(LEAVES)])
    mappings = [
        Mapping.of(str(at), invent(real, random), invent(real, random), pairs)
        for at in range(arguments.cases // LEAVES)
    ]
    model = default_model()

    started = time.process_time()
    matcher = Matcher(source, target, model.blend, "blend")
    first = matcher.first_pass(mappings, explain=True)
    model.estimators["blend"].predict(rankings("blend", matcher.second_pass(first, {})))
    print(f"Blend, from labels to Ĉ and precedents: {time.process_time() - started:.1f} s of CPU")
    print(f"Peak memory of the process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")

    started = time.process_time()
    model.estimators["blend"].predict(
        rankings("blend", matcher.second_pass(first, dict(pairs[: LEAVES // 2].tolist())))
    )
    print(f"Ranking again after a decision: {1000 * (time.process_time() - started):.0f} ms")

    started = time.process_time()
    CaseBase(source, target, mappings).paper_scores()
    print(f"The paper's score alone: {time.process_time() - started:.1f} s")
    literal = literal_seconds_per_case(random) * arguments.cases
    print(f"Baseline, its formula case by case: {literal:.0f} s, extrapolated from {BASELINE_CASES} cases")


if __name__ == "__main__":
    main()
