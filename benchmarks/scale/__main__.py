"""Runs every measure of scale, unattended, on servers of its own, and prints a Markdown table."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.rig.client import Client, Credentials, enrol
from benchmarks.rig.installation import Installation
from benchmarks.rig.offers import invent_offers, write_offers
from benchmarks.rig.services import Postgres, Redis
from benchmarks.scale.fairness import measure_fairness
from benchmarks.scale.latency import measure_categorize, measure_pages
from benchmarks.scale.throughput import measure_import, measure_ranker, peak_megabytes
from benchmarks.scale.timing import report

PARTS = ("one-worker", "two-workers", "fairness")
REFERENCE = 100_000  # offers: the most for one worker, and what a larger run is compared with
MOST_FOR_FAIRNESS = 30_000
# The reviews that the benchmark makes are arbitrary, so they must not set off a training.
SETTINGS = {"SECRET_KEY": "one-key-so-that-sessions-hold-in-every-copy", "RETRAIN_AFTER": "0"}


class Bench:
    """Each part starts from a copy of one database, whose model was trained on the real training offers."""

    def __init__(self, shared: Path, folder: Path, postgres: Postgres) -> None:
        self.folder, self.postgres = folder, postgres
        self.models = [shared / "offers/train.jsonl", shared / "offers/test.jsonl"]
        self.fresh_offers = invent_offers(self.models, seed=1)
        self.original = postgres.create_database()
        site = Installation(folder / "original", DATABASE_URL=self.original, **SETTINGS)
        site.romulus("setup", "--rome", shared / "rome/rome-v344-csv.zip")
        site.romulus("import_offers", self.models[0], "--validated")
        site.romulus("train", "--ranker", "full")
        site.romulus("import_offers", self.models[1])  # so that there is something to review
        self.admin: Credentials = enrol(site, "admin", "admin")
        site.romulus("backup", folder / "original.zip")

    def file(self, offers: int) -> Path:
        path = self.folder / f"{offers}.jsonl"
        return path if path.exists() else write_offers(path, invent_offers(self.models), offers)

    @contextmanager
    def cluster(self, name: str) -> Iterator[Installation]:
        database = self.postgres.create_database(self.original)
        with (
            Redis() as redis,
            Installation(self.folder / name, DATABASE_URL=database, REDIS_URL=redis.url, **SETTINGS) as site,
        ):
            yield site
        self.postgres.drop_database(database)  # or its vacuuming would slow the next part

    def one_worker(self, offers: int) -> None:
        offers = min(offers, REFERENCE)
        with self.cluster("one-worker") as site:
            measure_import(site, self.postgres, self.file(offers), offers, workers=1)

    def two_workers(self, offers: int) -> None:
        reference = None
        if offers > REFERENCE:
            with self.cluster("reference") as site:
                reference = measure_import(site, self.postgres, self.file(REFERENCE), REFERENCE, workers=2)
        with self.cluster("two-workers") as site:
            rate = measure_import(site, self.postgres, self.file(offers), offers, workers=2)
            if reference:
                report(f"Rate at {offers:,} against the rate at {REFERENCE:,}", f"{rate / reference:.2f}", "0.85")
            measure_ranker(site)
            port = site.port_of(server := site.serve())
            measure_pages(site, Client(port, self.admin), self.fresh_offers)
            site.wait_until_idle(900)
            measure_categorize(port, self.admin, self.fresh_offers)
            report("Web process: peak memory", f"{peak_megabytes(server.pid):.0f} MB", "1 GB each")

    def fairness(self, offers: int) -> None:
        file = self.file(min(offers, MOST_FOR_FAIRNESS))
        with self.cluster("fairness") as site:
            site.beat()
            for queue in ("quick", "bulk", "bulk", "training"):
                site.worker(queue)
            self._fairness("PostgreSQL", site, file)
        with Installation(self.folder / "embedded", **SETTINGS) as site:
            site.romulus("restore", self.folder / "original.zip")
            self._fairness("SQLite", site, file)

    def _fairness(self, name: str, site: Installation, file: Path) -> None:
        client = Client(site.port_of(site.serve()), self.admin)
        site.wait_for_workers(4)
        measure_fairness(name, site, client, file, self.fresh_offers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--offers", type=int, default=100_000, help="a million needs about 15 GB in TMPDIR")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="two-workers includes the pages")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="romulus-scale-") as folder, Postgres(durable=True) as postgres:
        print("Training the model…", file=sys.stderr)
        bench = Bench(options.shared.resolve(), Path(folder), postgres)
        print(f"{os.cpu_count()} cores, shared by PostgreSQL, Redis, Romulus and the clients.\n")
        print("| Measure | Result | Target |\n|---|---|---|")
        for part in options.parts:
            getattr(bench, part.replace("-", "_"))(options.offers)


if __name__ == "__main__":
    main()
