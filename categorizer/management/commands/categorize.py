"""romulus categorize FILE"""

import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from categorizer.router import Router
from categorizer.stateless import categorize
from offers.exports import ANSWER_COLUMNS, for_format
from offers.importing.uploads import read_offers
from offers.options import add_file_arguments
from offers.reading import OfferFile, OfferRecord, Rejection, parse_map_options
from offers.records import OfferText
from romulus.commands import RomulusCommand
from romulus.tables import format_of, open_file, save_table, table_chunks

BATCH = 1000
LISTED_ROWS = 20


class Command(RomulusCommand):
    help = "Give each offer of a file its category, without storing anything."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--output", metavar="OUT", help=".jsonl, .csv or .xlsx (default: JSON Lines on stdout)")

    def handle(self, *args: Any, **options: Any) -> None:
        output = options["output"]
        file_format = format_of(output) if output else "jsonl"
        self.counts: Counter[str] = Counter()
        with open_file(options["file"]) as file, self.progress("Categorizing") as show:
            size = file.seek(0, 2)
            offer_file, _ = read_offers(file, parse_map_options(options["map"]))
            offer_file.check_recognised()
            for note in offer_file.table.notes:
                self.say(note)
            rows = for_format(self._rows(offer_file, Router.current(), lambda: show(file.tell() / size)), file_format)
            if output:
                save_table(output, ANSWER_COLUMNS, rows)
            else:
                # As bytes, so that the output is UTF-8 whatever the locale.
                sys.stdout.buffer.writelines(table_chunks(file_format, ANSWER_COLUMNS, rows))
                sys.stdout.flush()
        counts = self.counts
        self.say(f"{counts['auto']} auto, {counts['review']} review, of which {counts['unread']} unreadable.")

    def _rows(self, offer_file: OfferFile, router: Router, advance: Callable[[], None]) -> Iterator[dict[str, Any]]:
        offers = map(self._offer, offer_file)
        while batch := list(islice(offers, BATCH)):
            rows = categorize(batch, router)
            self.counts.update(row["decision"] for row in rows)
            yield from rows
            advance()

    def _offer(self, record: OfferRecord | Rejection) -> tuple[str, OfferText]:
        """A row that cannot be read keeps its place in the output, with no category."""
        if isinstance(record, OfferRecord):
            return record.id, record.text
        self.counts["unread"] += 1
        if self.counts["unread"] <= LISTED_ROWS:
            self.say(f"Row {record.row.number}: {record.reason}")
        return record.id, OfferText()
