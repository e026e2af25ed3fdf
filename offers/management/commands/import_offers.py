"""romulus import_offers FILE"""

from argparse import ArgumentParser
from typing import Any

from django.db.models import Count, Q

from offers.importing.pipeline import batch_stored
from offers.importing.sources import same_file
from offers.importing.uploads import import_file
from offers.models import Import, Offer, held_by
from offers.reading import add_file_arguments, parse_map_options
from offers.reading.dates import DATE_ORDERS
from romulus.commands import RomulusCommand
from romulus.errors import UserError
from romulus.tables import open_file
from romulus.tables.columns import describe
from romulus.tables.reading import name_of

LISTED_ROWS = 10


class Command(RomulusCommand):
    help = "Import a file of offers, assign the confident ones and queue the rest."
    finishes_abandoned_work = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--date-order", choices=DATE_ORDERS, default="", help="whether 03/04/2026 is day first")
        parser.add_argument("--validated", action="store_true", help="the file's ROME codes are right: learn from them")
        parser.add_argument(
            "--unrepresentative",
            action="store_true",
            help="with --validated: the offers are no fair sample, so keep them out of the threshold's evidence",
        )
        parser.add_argument("--source", default="", help="where the ids come from (default: inferred from the file)")
        parser.add_argument("--urgent", action="store_true", help="put its offers first in the review queue")
        parser.add_argument("--replace", type=int, metavar="N", help="delete import N once this one is in")

    def handle(self, *args: Any, **options: Any) -> None:
        with open_file(options["file"]) as file, self.progress("Importing") as show:

            def follow(upload: Import, **kwargs: Any) -> None:
                show(upload.rows_done / (upload.total or 1))

            batch_stored.connect(follow)
            upload = import_file(
                file,
                name_of(options["file"]),
                chosen=parse_map_options(options["map"]),
                source=options["source"],
                validated=options["validated"],
                representative=not options["unrepresentative"],
                urgent=options["urgent"],
                replaces=options["replace"],
                header_row=options["header_row"],
                date_order=options["date_order"],
            )
        if upload.status == Import.Status.FAILED:
            raise UserError(upload.error)
        if upload.status == Import.Status.RUNNING:
            self.stdout.write(f"Import {upload.pk} is with the workers: follow it at /imports/{upload.pk}/.")
        else:
            self._report(upload)

    def _report(self, upload: Import) -> None:
        self.say(f"Source “{upload.source}”, columns {describe(upload.mapping)}")
        for note in upload.notes:
            self.say(note)
        for row in upload.rows.filter(~Q(reason="")).order_by("number")[:LISTED_ROWS]:
            self.say(f"Row {row.number}{'' if row.offer_id else ' rejected'}: {row.reason}")
        if upload.rejected + upload.warnings > LISTED_ROWS:
            self.say(f"For all of them: romulus export rejected.csv --import {upload.pk} --rejected")
        if upload.unknown_codes:
            self.say(f"Unknown codes: {', '.join(upload.unknown_codes)}")
        self.stdout.write(
            f"Import {upload.pk}: {upload.total} rows, {upload.created} created, {upload.updated} updated, "
            f"{upload.unchanged} unchanged, {upload.rejected} rejected"
            + (f"; {upload.validations} validations added." if upload.validated else ".")
        )
        if upload.created and (earlier := same_file(upload)):
            self.say(f"Import {earlier.pk} holds this same file. If it was a mistake: /imports/{earlier.pk}/delete/")
        offers = Offer.objects.filter(held_by(upload.pk))
        if statuses := offers.values_list("status").annotate(count=Count("pk")).order_by("status"):
            self.say("Its offers: " + ", ".join(f"{count} {status}" for status, count in statuses))
        if upload.rejected == upload.total:
            raise UserError("Every row was rejected.")
