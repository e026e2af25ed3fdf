"""romulus learn_defaults: regenerate the default weights that ship with the product."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from categorizer.engine import Example, weights
from categorizer.engine.defaults import Labelled, regenerate
from offers.records import OFFER_FIELDS, OfferText
from offers.reposts import group_reposts
from ontology.export import read_export
from ontology.records import EditionRecord
from ontology.starter import read_starter
from romulus.commands import RomulusCommand
from romulus.errors import UserError


class Command(RomulusCommand):
    help = "For maintainers: learn the text model, the default ranker weights and Ĉ from labelled offers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "offers",
            type=Path,
            nargs="+",
            help="JSON Lines with the text fields, and `accepted` (ROME 4.0 codes) or rome_code and rome4_code",
        )
        parser.add_argument("--labels", type=Path, help="JSON Lines that give `accepted` to offers, by id")
        parser.add_argument("--v3", type=Path, required=True, help="a ROME v3 export")
        parser.add_argument("--v4", type=Path, required=True, help="a ROME 4.0 export")
        parser.add_argument("--output", type=Path, default=weights.PATH, help="default: the file in fixtures/")

    def prepare_schema(self) -> None:
        """It reads and writes files only."""

    def handle(
        self, *, offers: list[Path], labels: Path | None, v3: Path, v4: Path, output: Path, **options: Any
    ) -> None:
        fine = read_export(v4, "fine")
        try:
            judged = {row["id"]: row for row in _rows(labels)} if labels else {}
            rows = [row | judged.get(row.get("id"), {}) for path in offers for row in _rows(path)]
            labelled, conventions = training_sets(rows, [read_export(v3), read_export(v4), read_starter(), fine])
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"These are not JSON Lines with text fields and ROME codes: {error!r}") from error
        self.say("Learning; this takes some minutes…")
        regenerate(labelled, output, conventions)
        self.stdout.write(str(output))


def _rows(path: Path) -> list[dict[str, Any]]:
    return [dict(json.loads(line)) for line in path.read_bytes().splitlines() if line.strip()]


def training_sets(rows: list[dict[str, Any]], editions: list[EditionRecord]) -> tuple[list[Labelled], list[Labelled]]:
    """Codes that follow the text, then the publisher's where there are both. The fine edition comes last."""
    texts = [OfferText(*(row.get(field) or "" for field in OFFER_FIELDS)) for row in rows]
    groups, parents = group_reposts(texts), editions[-1].parents
    labelled: list[Labelled] = []
    conventions: list[Labelled] = []
    for edition in editions:
        is_fine, followed, own = edition.level == "fine", [], []
        for key, row in enumerate(rows):
            accepted = tuple(dict.fromkeys(code if is_fine else parents[code] for code in row.get("accepted", ())))
            published = row.get("rome4_code" if is_fine else "rome_code") or ""
            if accepted or published in parents:
                followed.append(Example(key, texts[key], accepted or (published,), groups[key]))
            if accepted and published:
                own.append(Example(key, texts[key], (published,), groups[key]))
        if not followed:
            raise ValueError("no offer has a code")
        labelled.append((edition, followed))
        conventions += [(edition, own)] if own else []
    return labelled, conventions
