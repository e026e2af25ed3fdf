"""romulus learn_defaults: regenerate the default weights that ship with the product."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from categorizer.engine import Example, weights
from categorizer.engine.defaults import regenerate
from offers.records import OFFER_FIELDS, OfferText
from offers.reposts import group_reposts
from ontology.export import read_export
from ontology.starter import read_starter
from romulus.commands import RomulusCommand
from romulus.errors import UserError


class Command(RomulusCommand):
    help = "For maintainers: learn the default ranker weights and Ĉ coefficients from labelled offers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("offers", type=Path, help="JSON Lines with the four text fields, rome_code and rome4_code")
        parser.add_argument("--v3", type=Path, required=True, help="a ROME v3 export")
        parser.add_argument("--v4", type=Path, required=True, help="a ROME 4.0 export")
        parser.add_argument("--output", type=Path, default=weights.PATH, help="default: the file in fixtures/")

    def prepare_schema(self) -> None:
        """It reads and writes files only."""

    def handle(self, *, offers: Path, v3: Path, v4: Path, output: Path, **options: Any) -> None:
        try:
            rows = [json.loads(line) for line in offers.read_bytes().splitlines() if line.strip()]
            texts = [OfferText(*(row[field] or "" for field in OFFER_FIELDS)) for row in rows]
            codes = {column: [row[column] for row in rows] for column in ("rome_code", "rome4_code")}
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"{offers} is not JSON Lines with text fields, rome_code and rome4_code: {error}"
            ) from error
        groups = group_reposts(texts)
        parent, fine = (
            [Example(key, texts[key], (code,), groups[key]) for key, code in enumerate(column) if code]
            for column in codes.values()
        )
        self.say("Learning; this takes a few minutes…")
        editions = [read_export(v3), read_export(v4), read_starter()]
        regenerate([*((edition, parent) for edition in editions), (read_export(v4, "fine"), fine)], output)
        self.stdout.write(str(output))
