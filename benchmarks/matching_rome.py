"""Job titles matched onto the ROME, beside `romulus categorize` and beside matching by labels alone."""

import argparse
import csv
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.console import Console
from rich.table import Table

from benchmarks.rig.installation import Installation

Titles = list[tuple[str, set[str]]]  # each with its right codes


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write(path: Path, header: list[str], rows: Iterable[Iterable[object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def lists_of(shared: Path) -> Iterator[tuple[str, Titles]]:
    for name, field in (("cases/titles", "accepted"), ("judged/boards_test", "accepted_parents")):
        rows = map(json.loads, (shared / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
        yield name, [(row["title"], set(row[field])) for row in rows if row["title"].strip()]
    for name in ("fap2021", "isco08_fr"):  # published mappings from the ROME, read backwards
        right = defaultdict(set)
        for row in read(shared / f"taxonomies/matches/rome_v3__{name}.csv"):
            right[row["target_code"]].add(row["source_code"])
        leaves = read(shared / f"taxonomies/taxonomies/{name}.csv")
        yield name, [(leaf["label"], right[leaf["code"]]) for leaf in leaves if leaf["code"] in right]


def figures(titles: Titles, output: Path) -> list[str]:
    rows = list(map(json.loads, output.read_text(encoding="utf-8").splitlines()))
    # The baseline's codes start with an X.
    right = [(row["code"] or "").removeprefix("X") in codes for row, (_, codes) in zip(rows, titles, strict=True)]
    assigned = [each for each, row in zip(right, rows, strict=True) if row["decision"] == "auto"]
    answerable = sum(bool(codes) for _, codes in titles)
    shares = sum(right) / answerable, len(assigned) / len(rows), sum(assigned) / max(len(assigned), 1)
    return [f"{share:.3f}" for share in shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    shared = parser.parse_args().shared.resolve()
    table = Table("List", "Titles", "Way", "Accuracy", "Automatic", "of which right")
    with tempfile.TemporaryDirectory() as name, Installation(folder := Path(name)) as site:
        site.romulus("setup", "--rome", shared / "rome/rome-v461-csv.zip")
        rome = read(shared / "taxonomies/taxonomies/rome_v3.csv")
        hidden = ((f"X{leaf['code']}", leaf["label"], leaf["parent_label"]) for leaf in rome)
        unrecognisable = write(folder / "hidden.csv", ["code", "label", "parent_label"], hidden)
        for listed, titles in lists_of(shared):
            source = write(folder / "list.csv", ["id", "title"], enumerate(title for title, _ in titles))
            for way, command in {
                "categorize": ("categorize", source),
                "match": ("match", source, "rome"),
                "Baseline: labels alone": ("match", source, unrecognisable),
            }.items():
                site.romulus(*command, "--output", folder / "out.jsonl")
                table.add_row(listed, str(len(titles)), way, *figures(titles, folder / "out.jsonl"))
    Console(width=120).print(table)


if __name__ == "__main__":
    main()
