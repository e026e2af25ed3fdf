"""romulus categorize FILE"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from functools import partial
from itertools import islice
from typing import IO, Any

from categorizer.answers import ADDED_COLUMNS, COLUMNS
from categorizer.router import Router
from categorizer.stateless import categorize
from categorizer.versions import find_active_version
from offers.importing.uploads import read_offers
from offers.reading import OfferFile, OfferRecord, Rejection, add_file_arguments, parse_map_options
from offers.records import OfferText
from romulus.answers import Output, add_output_arguments, write_answers
from romulus.commands import RomulusCommand
from romulus.concurrency import map_in_processes, usable_cores
from romulus.errors import UserError
from romulus.tables import Row, open_file
from romulus.tables.columns import describe
from romulus.tables.json_records import as_loaded

BATCH = 500
LISTED_ROWS = 20
ADDED = {f"romulus_{name}": name for name in ADDED_COLUMNS}


class Command(RomulusCommand):
    help = "Give each offer of a file its category, without storing anything."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        add_output_arguments(parser)
        parser.add_argument(
            "--keep-columns", action="store_true", help="write the file's own columns, then the answers as romulus_…"
        )
        parser.add_argument(
            "--processes", type=int, default=usable_cores(), metavar="N", help="default: one a core, %(default)s here"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.counts: Counter[str] = Counter()
        self.processes = options["processes"]
        if self.processes < 1:
            raise UserError("--processes must be 1 or more.")
        output = Output.of(options, self.say)
        with open_file(options["file"]) as file, self.progress("Categorizing") as show:
            size = file.seek(0, 2)
            columns = self._all_columns(file, options) if options["keep_columns"] else []
            offer_file = self._open(file, options)
            self.say(f"Columns: {describe(offer_file.mapping | {'codes': [], 'date': []})}")
            for note in (notes := offer_file.notes):
                self.say(note)
            answered = self._rows(offer_file, lambda: show(file.tell() / size))
            if options["keep_columns"]:
                grid = offer_file.table.grid
                output = output._replace(separator=output.separator or (grid.separator if grid else ""))
                rows = (
                    _own(row, output) | {column: answer[name] for column, name in ADDED.items()}
                    for row, answer in answered
                )
                output.write(list(dict.fromkeys([*columns, *ADDED])), rows)
            else:
                write_answers(output, (answer for _row, answer in answered), COLUMNS)
            for note in offer_file.notes[len(notes) :]:
                self.say(note)
        answered_for = self.counts["auto"] + self.counts["no_category"]
        self.say(f"{answered_for} offers categorized, {self.counts['review']} left for review.")
        if self.counts["unread"]:
            self.say(f"Rows that could not be read, and have no category: {self.counts['unread']}.")

    def _open(self, file: IO[bytes], options: dict[str, Any]) -> OfferFile:
        offer_file, _ = read_offers(file, parse_map_options(options["map"]), header_row=options["header_row"])
        offer_file.check_recognised()
        return offer_file

    def _all_columns(self, file: IO[bytes], options: dict[str, Any]) -> list[str]:
        """The last row may bring a new one."""
        offer_file = self._open(file, options)
        offer_file.scan()
        return offer_file.table.columns

    def _router(self) -> Router:
        if find_active_version():
            return Router.current()
        self.say("No ontology is loaded, so the model-written starter is used. For the official ROME: romulus setup")
        return Router.starter()

    def _rows(self, offer_file: OfferFile, advance: Callable[[], None]) -> Iterator[tuple[Row, dict[str, Any]]]:
        answer = partial(categorize, router=self._router())
        try:
            for rows, answers in map_in_processes(answer, self._batches(offer_file), self.processes):
                self.counts.update(answer["decision"] for answer in answers)
                yield from zip(rows, answers, strict=True)
                advance()
        except BrokenExecutor as error:
            raise UserError("A process was killed, perhaps for lack of memory: try fewer --processes.") from error

    def _batches(self, offer_file: OfferFile) -> Iterator[tuple[list[Row], list[tuple[str, OfferText]]]]:
        records = iter(offer_file)
        while batch := list(islice(records, BATCH)):
            yield [record.row for record in batch], list(map(self._offer, batch))

    def _offer(self, record: OfferRecord | Rejection) -> tuple[str, OfferText]:
        """A row that cannot be read keeps its place in the output, with no category."""
        if isinstance(record, OfferRecord):
            return record.id, record.text
        self.counts["unread"] += 1
        if self.counts["unread"] <= LISTED_ROWS:
            self.say(f"Row {record.row.number}: {record.reason}")
        return record.id, OfferText()


def _own(row: Row, output: Output) -> dict[str, Any]:
    """JSON Lines can give a record back with its nesting and its types."""
    return as_loaded(row.record) if row.record and output.file_format == "jsonl" else row.cells
