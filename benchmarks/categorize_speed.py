"""How fast offers are categorized without being stored: from a cold start, on every core, and by fifty clients.

python -m benchmarks.categorize_speed [../shared] [--parts cold cores route] [--offers 100000] [--postgres]
"""

import argparse
import filecmp
import resource
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.rig.client import enrol
from benchmarks.rig.installation import Installation
from benchmarks.rig.offers import invent_offers, write_offers
from benchmarks.rig.services import Postgres
from benchmarks.scale.latency import measure_categorize
from benchmarks.scale.timing import report, seconds_taken
from romulus.concurrency import usable_cores

PARTS = ("cold", "cores", "route")
STARTS = 7


def measure_cold_start(site: Installation) -> None:
    (site.folder / "one.csv").write_text("title\nBoulanger H/F\n")
    libraries = "import django.db.models, django.http, scipy.sparse, scipy.special"
    for name, command, target in (
        ("Python importing Django and SciPy", [sys.executable, "-c", libraries], "baseline"),
        ("`romulus categorize`, one title", ["romulus", "categorize", "one.csv"], "1.5 s"),
    ):
        before = _processor_seconds()
        seconds = statistics.median(seconds_taken(site.run, *command) for _ in range(STARTS))
        processor = (_processor_seconds() - before) / STARTS
        report(name, f"{seconds:.2f} s (median of {STARTS}; {processor:.2f} s of processor)", target)


def measure_cores(site: Installation, file: Path, offers: int) -> None:
    outputs, seconds = [], []
    for processes in sorted({1, usable_cores()}):
        outputs.append(site.folder / f"answers-{processes}.jsonl")
        before, started, peak = _processor_seconds(), time.perf_counter(), 0.0
        command = site.start("romulus", "categorize", file, "--output", outputs[-1], "--processes", processes)
        while command.poll() is None:
            peak = max(peak, _megabytes(command.pid))
            time.sleep(0.25)
        seconds.append(time.perf_counter() - started)
        if command.returncode or not filecmp.cmp(outputs[0], outputs[-1], shallow=False):
            raise RuntimeError(f"The command failed, or its answers differ:\n{site.log(command)}")
        result = f"{seconds[-1]:.1f} s, {seconds[0] / seconds[-1]:.2f}×"
        cost = f"{_processor_seconds() - before:.1f} s of processor, {peak:.0f} MB in all"
        name = f"`romulus categorize --processes {processes}`, {offers:,} offers"
        report(name, f"{result} ({cost})", "1.7× on two" if processes > 1 else "baseline")


def _processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _megabytes(pid: int) -> float:
    """Of a process and its children, with shared pages counted once."""
    try:
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[0]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (OSError, IndexError):
        return 0
    return int(own) / 1024 + sum(_megabytes(int(child)) for child in children)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--offers", type=int, default=100_000)
    parser.add_argument("--postgres", action="store_true", help="instead of SQLite")
    parser.add_argument("--untrained", action="store_true", help="with the default weights alone")
    options = parser.parse_args()
    shared = options.shared.resolve()
    offers = partial(invent_offers, [shared / "offers/train.jsonl"])
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="romulus-speed-")))
        database = stack.enter_context(Postgres()).create_database() if options.postgres else ""
        site = stack.enter_context(Installation(folder, DATABASE_URL=database, RETRAIN_AFTER="0", LOG_LEVEL="WARNING"))
        site.romulus("setup", "--rome", shared / "rome/rome-v461-csv.zip")
        if not options.untrained:
            site.romulus("import_offers", shared / "offers/train.jsonl", "--validated")
            site.romulus("train", "--ranker", "full")
        print(f"{usable_cores()} cores, shared by Romulus, its database and the clients.\n")
        print("| Measure | Result | Target |\n|---|---|---|")
        if "cold" in options.parts:
            measure_cold_start(site)
        if "cores" in options.parts:
            measure_cores(site, write_offers(folder / "offers.jsonl", offers(), options.offers), options.offers)
        if "route" in options.parts:
            credentials, port = enrol(site, "recruiter", "recruiter"), site.port_of(site.serve())
            site.wait_for_workers(4)
            site.wait_until_idle(900)
            measure_categorize(port, credentials, offers(seed=1))


if __name__ == "__main__":
    main()
