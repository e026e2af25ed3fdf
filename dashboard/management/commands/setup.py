"""romulus setup: schema, secret, roles and ontology. Safe to run again."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import Group
from django.core.management import call_command
from django.db import transaction

from categorizer.training import has_older_weights
from categorizer.versions import active_version
from offers.validations import stranded_decisions, validations
from ontology.catalogue import Catalogue, catalogue_of
from ontology.changes import ContentChanges, EditionChanges
from ontology.download import download_export
from ontology.editions import activate_edition, active_edition, find_active_edition, store_edition
from ontology.export import read_export
from ontology.models import Edition
from ontology.records import EditionRecord
from ontology.starter import read_starter
from romulus.accounts.people import invitation
from romulus.commands import RomulusCommand
from romulus.errors import UserError
from romulus.roles import Role

LISTED = 10


class Command(RomulusCommand):
    help = "Prepare the database and load the ROME. Safe to run again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        source = parser.add_mutually_exclusive_group()
        source.add_argument("--rome", metavar="ZIP|DIR|URL", help="France Travail's CSV export, v3 or 4.0")
        source.add_argument("--starter", action="store_true", help="use the model-written starter ontology")
        parser.add_argument(
            "--level", choices=Edition.Level.values, help="fold ROME 4.0 onto its parents (default) or not"
        )
        parser.add_argument("--dry-run", action="store_true", help="show what would change, and change nothing")

    def prepare_schema(self) -> None:
        call_command("migrate", verbosity=0)

    def handle(self, *, rome: str | None, starter: bool, level: str | None, dry_run: bool, **options: Any) -> None:
        for role in Role.values:
            Group.objects.get_or_create(name=role)
        previous = find_active_edition()
        if record := self.read(rome, starter, level, previous):
            with transaction.atomic():
                edition = store_edition(record)
                if previous and previous != edition:
                    self.show_changes(catalogue_of(previous.pk), catalogue_of(edition.pk), every_line=dry_run)
                if dry_run:
                    self.stdout.write(f"{edition} would be loaded, with {len(record.categories)} categories.")
                    transaction.set_rollback(True)
                    return
                activate_edition(edition)
        edition = active_edition()
        name = edition if edition.is_starter else edition.credit
        self.stdout.write(f"In use: {name}; {edition.categories.count()} categories; {active_version()}.")
        if edition.is_starter:
            self.say(f"To load the official ROME: romulus setup --rome {settings.ROME_URL} (or a zip or folder)")
        if has_older_weights(active_version()):
            self.say("This release has newer default weights than that model: run `romulus train` to use them.")
        if link := invitation():
            self.say(link)

    def read(
        self, rome: str | None, starter: bool, level: str | None, previous: Edition | None
    ) -> EditionRecord | None:
        """The edition to load, or None to keep the one in use."""
        if starter:
            if level == Edition.Level.FINE:
                raise UserError("The starter ontology has no fine level: use --rome with a ROME 4.0 export.")
            return read_starter()
        if rome and not rome.lower().startswith(("http://", "https://")):
            return read_export(Path(rome), level or Edition.Level.PARENT)
        same_level = previous is not None and level in (None, previous.level)
        if not rome and previous and same_level and not previous.is_starter:
            return None
        url = rome or settings.ROME_URL
        self.say(f"Downloading {url}" + ("" if rome else " (with no network, use --starter)"))
        try:
            return download_export(url, level or Edition.Level.PARENT, self.say)
        except UserError as error:
            if rome or (previous and not same_level):
                raise
            self.say(f"{error} Using the starter ontology instead; the next `romulus setup` will try again.")
            return None if previous else read_starter()

    def show_changes(self, old: Catalogue, new: Catalogue, *, every_line: bool) -> None:
        changes, stranded = EditionChanges.between(old, new), stranded_decisions(new)
        limit = None if every_line else LISTED
        self.show("Categories added", [f"{code} {new.labels[code]}" for code in changes.added], limit)
        self.show("Categories removed", [f"{code} {old.labels[code]}" for code in changes.removed], limit)
        self.show("Categories renamed", [f"{c} {old.labels[c]} → {new.labels[c]}" for c in changes.renamed], limit)
        content = ContentChanges.between(old, new)
        self.stdout.write(f"Definitions rewritten: {len(content.redefined)}")
        self.stdout.write(f"Job titles added: {len(content.titles_added)}; removed: {len(content.titles_removed)}")
        self.stdout.write(f"Validations carried over: {len(validations(new))}")
        self.show(
            "Validations that cannot be carried over (kept, but left out of training)",
            [f"{d.offer.external_id} {' '.join(d.codes)} {d.offer.title}" for d in stranded],
            None,
        )

    def show(self, heading: str, lines: Sequence[str], limit: int | None) -> None:
        self.stdout.write(f"{heading}: {len(lines)}")
        for line in lines[:limit]:
            self.stdout.write(f"  {line}")
        if limit and len(lines) > limit:
            self.stdout.write(f"  … and {len(lines) - limit} more")
