"""romulus train_matching_weights FOLDER"""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from matching.engine.examples import AugmentedExample
from matching.engine.model import DEFAULT_WEIGHTS
from matching.engine.training import fit_model
from matching.files.mappings import read_folder
from romulus.commands import RomulusCommand


class Command(RomulusCommand):
    help = "For developers: learn the default matching weights again from published mappings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        layout = "holds taxonomies/NAME.csv and matches/SOURCE__TARGET.csv"
        parser.add_argument("folder", metavar="FOLDER", type=Path, help=layout)
        parser.add_argument("--output", type=Path, default=Path(str(DEFAULT_WEIGHTS)), help="default: the shipped file")

    def prepare_schema(self) -> None:
        """No database is involved."""

    def handle(self, *args: Any, **options: Any) -> None:
        mappings = read_folder(options["folder"])
        model = fit_model([AugmentedExample.of(mapping) for mapping in mappings])
        options["output"].write_text(json.dumps(model.to_json()) + "\n", encoding="utf-8")
        self.say(f"Learned from {len(mappings)} mappings; written to {options['output']}.")
