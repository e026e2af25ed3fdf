"""romulus count: offers by occupation or domain, corrected by the fair sample."""

from argparse import ArgumentParser
from datetime import date
from typing import Any

from dashboard.counts import Level, Row, count_offers
from romulus.answers import Output, add_output_arguments
from romulus.commands import RomulusCommand
from romulus.errors import UserError


class Command(RomulusCommand):
    help = "Count the stored offers by occupation or domain, with intervals. Audits correct the model's errors."
    finishes_abandoned_work = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--by", choices=Level.values, default=Level.GRAND_DOMAIN.value, help="default: %(default)s")
        parser.add_argument("--source", help="default: every source")
        parser.add_argument("--since", metavar="YYYY-MM-DD", help="first day of posting or, if unknown, of arrival")
        parser.add_argument("--until", metavar="YYYY-MM-DD", help="last day, included")
        add_output_arguments(parser)

    def handle(self, *, by: str, source: str | None, **options: Any) -> None:
        output = Output.of(options, self.say)
        counts = count_offers(by, source, _day(options["since"]), _day(options["until"]))
        self.say(f"{counts.offers} offers: {counts.decided} decided, of which {counts.audits} audits.")
        if not counts.audits and counts.decided < counts.offers:
            self.say("With no audit among them, the model's errors cannot be corrected.")
        if counts.unanswered:
            self.say(f"Drawn offers that were skipped or flagged: {counts.unanswered}. Decide them before you publish.")
        if options["output"] or options["format"] or options["separator"]:
            output.write(Row._fields, (row._asdict() for row in counts.rows))
            return
        self.stdout.write(f"{'Code':<6}{'Estimate':>9}{f'{counts.confidence:.0%} interval':>20}{'Share':>8}  Name")
        for row in counts.rows:
            self.stdout.write(
                f"{row.code:<6}{row.estimate:>9}{f'{row.low} to {row.high}':>20}{row.share:>8.1%}  {row.label}"
            )


def _day(written: str | None) -> date | None:
    try:
        return date.fromisoformat(written) if written else None
    except ValueError:
        raise UserError(f"“{written}” is not a date such as 2026-01-31.") from None
