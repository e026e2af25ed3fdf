"""romulus export OUT"""

from argparse import ArgumentParser
from typing import Any

from offers.exports import Export, export_offers, export_own_file, export_problems, export_validations, is_complete
from offers.filters import OfferFilter
from offers.models import Import, Offer
from romulus.answers import Output, add_output_arguments
from romulus.commands import RomulusCommand
from romulus.errors import UserError


class Command(RomulusCommand):
    help = "Write the stored offers and their categories to a .jsonl, .csv, .xlsx or .parquet file."
    finishes_abandoned_work = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_output_arguments(parser, positional=True)
        what = parser.add_mutually_exclusive_group()
        what.add_argument(
            "--filter",
            metavar="NAME=VALUE",
            nargs="+",
            action="extend",
            default=[],
            help=f"keep the offers that match, as in the offer list: {', '.join(OfferFilter.base_filters)}",
        )
        what.add_argument("--validations", action="store_true", help="write Γ, for `import_offers --validated`")
        what.add_argument("--import", type=int, metavar="N", help="write that import's own file, with the categories")
        parser.add_argument("--rejected", action="store_true", help="with --import: its rejected rows, and why")
        parser.add_argument(
            "--taxonomy",
            metavar="NAME",
            action="append",
            default=[],
            help="add the codes of this taxonomy, from its matching with the ROME; may be repeated",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        output = Output.of(options, self.say)
        count = output.write(*self._choose(options, output.file_format))
        if output.path:
            self.say(f"Wrote {count} rows to {output.path}.")

    def _choose(self, options: dict[str, Any], file_format: str) -> Export:
        taxonomies = options["taxonomy"]
        if taxonomies and (options["rejected"] or options["validations"]):
            raise UserError("--taxonomy goes with neither --validations nor --rejected.")
        if options["import"] is not None:
            if not (upload := Import.objects.filter(pk=options["import"]).first()):
                raise UserError(f"There is no import {options['import']}.")
            export = export_problems(upload) if options["rejected"] else export_own_file(upload, taxonomies)
            if not is_complete(upload):
                self.say(f"Import {upload.pk} is incomplete: some of its rows are missing or still pending.")
            return export
        if options["rejected"]:
            raise UserError("--rejected needs --import N.")
        if options["validations"]:
            return export_validations()
        wanted = dict(option.partition("=")[::2] for option in options["filter"])
        if unknown := set(wanted) - set(OfferFilter.base_filters):
            raise UserError(f"Unknown filter “{min(unknown)}”. The filters are: {', '.join(OfferFilter.base_filters)}.")
        return export_offers(OfferFilter(wanted, Offer.objects.all()).checked(), file_format, taxonomies)
