"""What importing an unchanged file again adds to a SQLite database, beside keeping a compressed copy of it each time.

python -m benchmarks.reimports [../shared] [--rows 1000] [--times 120]
"""

import argparse
import tempfile
import zlib
from pathlib import Path

from benchmarks.rig.installation import Installation
from benchmarks.rig.offers import invent_offers, write_offers

AGAIN = """
from django.core.management import call_command
for _ in range({times}):
    call_command("import_offers", "offers.jsonl")
"""
SIZE = """SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--times", type=int, default=120)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as site:
        offers = invent_offers([options.data / "offers/train.jsonl"])
        copy = zlib.compress(write_offers(Path(folder, "offers.jsonl"), offers, options.rows).read_bytes())
        site.romulus("setup", "--starter")
        sizes = [site.sql(SIZE)[0][0]]
        for times in (1, options.times):
            site.shell(AGAIN.format(times=times))
            sizes.append(site.sql(SIZE)[0][0])
    print(f"First import of {options.rows:,} rows: {(sizes[1] - sizes[0]) / 1e6:.1f} MB")
    print(f"{options.times} more: {(sizes[2] - sizes[1]) / 1e6:.1f} MB")
    print(f"{options.times} compressed copies of the file: {options.times * len(copy) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
