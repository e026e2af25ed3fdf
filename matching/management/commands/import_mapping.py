"""romulus import_mapping SOURCE TARGET MAPPING"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction

from matching.calibration import calibrate_if_evidence_changed
from matching.decisions import open_matching
from matching.files.arguments import add_reading_arguments, read_sides
from matching.files.items import Item
from matching.files.mappings import joined
from matching.imports import Effect, LeafChange, apply_import, draft_import, read_file, undo_import
from matching.models import MappingImport, Taxonomy
from matching.results import refresh
from matching.taxonomies import store_rome, store_taxonomy
from romulus.commands import RomulusCommand
from romulus.errors import UserError
from romulus.tables import open_file

LISTED = 20


class Command(RomulusCommand):
    help = "Store two taxonomies, named after their files, and add their validated matches to the case base."

    def add_arguments(self, parser: ArgumentParser) -> None:
        layout = "source_code and target_code columns, or an export"
        parser.add_argument("source", metavar="SOURCE", type=Path, nargs="?", help="a taxonomy, or `rome`")
        parser.add_argument("target", metavar="TARGET", type=Path, nargs="?", help="another")
        parser.add_argument("mapping", metavar="MAPPING", nargs="?", help=layout)
        parser.add_argument("--dry-run", action="store_true", help="list what would change, and store nothing")
        parser.add_argument("--replace", action="store_true", help="also replace what people decided otherwise")
        parser.add_argument("--undo", type=int, metavar="N", help="take that import back, and import nothing")
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["undo"] is None and options["mapping"]:
            self._import(options)
        elif options["undo"] is not None and not (options["source"] or options["dry_run"]):
            self._undo(options["undo"])
        else:
            raise UserError("Give SOURCE, TARGET and MAPPING, or else --undo N alone.")

    def _import(self, options: dict[str, Any]) -> None:
        dry_run, leaves = options["dry_run"], read_sides(options, self.say)
        with open_file(options["mapping"]) as file, transaction.atomic():
            source, target = _store(options["source"], leaves[0]), _store(options["target"], leaves[1])
            mapping = read_file(file, source, target)
            upload = draft_import(open_matching(source, target), mapping, Path(options["mapping"]).name)
            changes = apply_import(upload, replace=options["replace"])
            transaction.set_rollback(dry_run)
        self._report(upload, changes, len(changes) if dry_run else LISTED)
        if dry_run:
            self.say("This was a dry run: nothing was stored.")
        else:
            refresh(upload.matching_id)
            calibrate_if_evidence_changed()
            self.say(f"To take it back: romulus import_mapping --undo {upload.pk}")

    def _report(self, upload: MappingImport, changes: list[LeafChange], limit: int) -> None:
        matching, counts = upload.matching, upload.counts

        def codes(targets: list[int]) -> str:
            return joined(matching.target.items[target].code for target in targets) or "no equivalent"

        differing = [(each, each.before) for each in changes if each.before and each.effect != Effect.UNCHANGED]
        for change, before in differing[:limit]:
            was = codes(before.targets) + (f" by {before.user}" if before.user else "")
            kept = change.effect == Effect.CONFLICT and not upload.replaced
            fate = "stays, although the file says" if kept else "becomes"
            self.say(f"{matching.source.items[change.leaf].code}: {was} {fate} {codes(change.targets)}")
        if len(differing) > limit:
            self.say(f"And {len(differing) - limit} more.")
        kept_count = 0 if upload.replaced else counts["conflicts"]
        self.say(f"{matching}: {len(changes) - kept_count} of {matching.source.size} leaves imported.")
        self.say("{added} new, {changed} changed, {unchanged} unchanged.".format_map(counts))
        if counts["conflicts"]:
            fate = "replaced" if upload.replaced else "kept (--replace replaces them)"
            self.say(f"People's other decisions {fate}: {counts['conflicts']}.")
        if counts["left_out"]:
            self.say(f"Rows left out, with no target or only Romulus's own suggestion: {counts['left_out']}.")

    def _undo(self, number: int) -> None:
        if not (upload := MappingImport.objects.applied().filter(pk=number).first()):
            raise UserError(f"There is no mapping import {number}.")
        undo_import(upload)
        refresh(upload.matching_id)
        calibrate_if_evidence_changed()
        self.say(f"{upload.matching}: import {number} is undone.")


def _store(path: Path, leaves: list[Item] | None) -> Taxonomy:
    return store_taxonomy(path.stem, leaves) if leaves else store_rome()
