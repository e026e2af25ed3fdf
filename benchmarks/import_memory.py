"""Peak memory and CPU time of importing 20,000 and 200,000 rows, beside holding the rows in a list.

    python -m benchmarks.import_memory [../shared] [--rows 20000 200000] [--formats csv jsonl xml]

Each measure is a process of its own, on a new SQLite database. Scoring is left out: workers do it, a batch at a time.
"""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.rig.installation import Installation
from benchmarks.rig.offers import invent_offers
from offers.records import OFFER_FIELDS
from romulus.tables import save_table

# Not getrusage, whose peak starts from the parent process's, nor `peak_megabytes`, whose imports would count.
MEASURE = """
import re, time
from django.conf import settings
from offers.importing.uploads import import_file
from offers.reading import OfferFile
from offers.signals import offers_need_scoring

settings.RUN_TASKS_INLINE = True
offers_need_scoring.receivers.clear()
file, start = open({path!r}, "rb"), time.process_time()
rows, seconds = {work}, time.process_time() - start
print(rows, seconds, int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]) // 1024)
"""
IMPORT = "import_file(file, 'offers').created"
BASELINE = "len(list(OfferFile(file)))"


def write_file(path: Path, offers: Iterator[dict[str, str]]) -> None:
    if path.suffix != ".xml":
        save_table(path, ["id", *OFFER_FIELDS], offers)
        return
    with path.open("w", encoding="utf-8") as file:
        file.write("<jobs>\n")
        for offer in offers:
            file.write(f"<job>{''.join(f'<{name}>{escape(text)}</{name}>' for name, text in offer.items())}</job>\n")
        file.write("</jobs>\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--rows", nargs="+", type=int, default=[20_000, 200_000])
    parser.add_argument("--formats", nargs="+", default=["csv", "jsonl", "xml"])
    options = parser.parse_args()
    print(
        "| Format | Rows | File, MB | Import, CPU s | Import, peak MB | Rows in a list, peak MB |\n" + "|---" * 6 + "|"
    )
    for file_format in options.formats:
        for rows in options.rows:
            with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
                path = Path(folder, f"offers.{file_format}")
                write_file(path, islice(invent_offers([options.data / "offers/train.jsonl"]), rows))
                installation.romulus("setup", "--starter")
                (created, seconds, peak), (_, _, baseline) = (
                    installation.shell(MEASURE.format(path=str(path), work=work)).split() for work in (IMPORT, BASELINE)
                )
                figures = [file_format, created, path.stat().st_size >> 20, f"{float(seconds):.0f}", peak, baseline]
                print("|", " | ".join(map(str, figures)), "|", flush=True)


if __name__ == "__main__":
    main()
