"""Claim + decide on a long queue, in every order and filter, beside the same work without the queue's indexes."""

import argparse
import os
import tempfile
from pathlib import Path

import django

from benchmarks.rig.installation import Installation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--queued", type=int, default=100_000)
    parser.add_argument("--stored", type=int, default=100_000, help="queued and assigned offers together")
    parser.add_argument("--rounds", type=int, default=100, help="for each order and filter")
    parser.add_argument("--database", default="", metavar="URL", help="an empty PostgreSQL database; default: SQLite")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder), DATABASE_URL=options.database, REDIS_URL="", LOG_LEVEL="WARNING")
        installation.romulus("setup", "--rome", next(options.data.resolve().glob("rome/*v344*")))
        installation.romulus("import_offers", options.data.resolve() / "offers/test.jsonl")
        os.environ |= installation.environment | {"DJANGO_SETTINGS_MODULE": "romulus.settings"}
        django.setup()
        from benchmarks.rig import long_queue  # its models need Django set up

        long_queue.multiply(options.queued, options.stored)
        long_queue.report(options.rounds)


if __name__ == "__main__":
    main()
