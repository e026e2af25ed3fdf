"""romulus match SOURCE TARGET"""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from matching.engine.model import SCORINGS
from matching.files.arguments import add_reading_arguments, read_sides
from matching.results import match
from matching.taxonomies import rome_items
from romulus.answers import write_answers
from romulus.commands import RomulusCommand
from romulus.tables import format_of


class Command(RomulusCommand):
    help = "Give each leaf of one taxonomy its equivalent in another, without storing them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        layout = "a taxonomy file: CSV, spreadsheet, JSON or XML"
        parser.add_argument("source", metavar="SOURCE", type=Path, help=layout)
        parser.add_argument("target", metavar="TARGET", type=Path, help="the same, or `rome` for the loaded ROME")
        parser.add_argument("--output", metavar="OUT", help=".jsonl, .csv or .xlsx (default: JSON Lines on stdout)")
        parser.add_argument("--scoring", choices=SCORINGS, default="blend", help="paper: by earlier cases only")
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["output"]:
            format_of(options["output"])  # refuse a wrong name before the work, not after
        source, target = (leaves or rome_items() for leaves in read_sides(options, self.say))
        rows = list(match(source, target, options["scoring"]))
        write_answers(options["output"], rows)
        counts = Counter(row["decision"] for row in rows)
        self.say(f"{counts['auto']} auto, {counts['review']} review.")
        if options["scoring"] == "paper" and not any(row["code"] for row in rows):
            self.say("The paper's score needs earlier cases: add some with `romulus import_mapping`.")
