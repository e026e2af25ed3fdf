"""romulus import_mapping SOURCE TARGET MAPPING"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction

from matching.calibration import calibrate_if_evidence_changed
from matching.decisions import open_matching
from matching.files.mappings import read_mapping
from matching.files.taxonomies import load_taxonomy
from matching.taxonomies import store_taxonomy
from romulus.commands import RomulusCommand
from romulus.tables import open_file


class Command(RomulusCommand):
    help = "Store two taxonomies, named after their files, and add their validated matches to the case base."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="SOURCE", type=Path, help="a taxonomy, as for `match`")
        parser.add_argument("target", metavar="TARGET", type=Path, help="another")
        parser.add_argument("mapping", metavar="MAPPING", help="source_code and target_code columns, or an export")

    def handle(self, *args: Any, **options: Any) -> None:
        paths = options["source"], options["target"]
        source, target = map(load_taxonomy, paths)
        with open_file(options["mapping"]) as file:
            answers = read_mapping(file, source, target)
        with transaction.atomic():
            stored = store_taxonomy(paths[0].stem, source), store_taxonomy(paths[1].stem, target)
            matching = open_matching(*stored, answers=answers)
        calibrate_if_evidence_changed()
        self.say(f"{matching}: {len(answers)} of {len(source)} leaves imported.")
