"""romulus categorize FILE"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from categorizer.router import Router
from categorizer.stateless import categorize
from categorizer.versions import find_active_version
from offers.importing.uploads import read_offers
from offers.options import add_file_arguments
from offers.reading import OfferFile, OfferRecord, Rejection, parse_map_options
from offers.records import OfferText
from romulus.answers import write_answers
from romulus.commands import RomulusCommand
from romulus.tables import open_file

BATCH = 1000
LISTED_ROWS = 20


class Command(RomulusCommand):
    help = "Give each offer of a file its category, without storing anything."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--output", metavar="OUT", help=".jsonl, .csv or .xlsx (default: JSON Lines on stdout)")

    def handle(self, *args: Any, **options: Any) -> None:
        self.counts: Counter[str] = Counter()
        with open_file(options["file"]) as file, self.progress("Categorizing") as show:
            size = file.seek(0, 2)
            offer_file, _ = read_offers(file, parse_map_options(options["map"]))
            offer_file.check_recognised()
            for note in offer_file.table.notes:
                self.say(note)
            write_answers(options["output"], self._rows(offer_file, lambda: show(file.tell() / size)))
        self.say(f"{self.counts['auto']} offers categorized, {self.counts['review']} left for review.")
        if self.counts["unread"]:
            self.say(f"Rows that could not be read, and have no category: {self.counts['unread']}.")

    def _router(self) -> Router:
        if find_active_version():
            return Router.current()
        self.say("No ontology is loaded, so the model-written starter is used. For the official ROME: romulus setup")
        return Router.starter()

    def _rows(self, offer_file: OfferFile, advance: Callable[[], None]) -> Iterator[dict[str, Any]]:
        router = self._router()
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
