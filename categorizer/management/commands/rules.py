"""romulus rules list | import | export | withdraw"""

from argparse import ArgumentParser
from typing import Any

from django.core.paginator import Paginator

from categorizer import rules
from categorizer.rule_files import COLUMNS, FIELDS, export_rules, import_rules, in_background
from categorizer.rule_lists import listed_rules, show_rules
from romulus.answers import Output, add_output_arguments
from romulus.commands import RomulusCommand
from romulus.errors import UserError
from romulus.tables import open_file
from romulus.tables.columns import add_column_arguments, parse_map


class Command(RomulusCommand):
    help = "List, import, export and withdraw the rules that file offers by their title."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.set_defaults(query="")
        actions = parser.add_subparsers(dest="action", metavar="ACTION")
        listing = actions.add_parser("list", help="show the rules in force (the default)")
        listing.add_argument("query", nargs="?", default="", help="a part of a title, a source or a code")
        reading = actions.add_parser("import", help="add a file's rules, and file the waiting offers under them")
        reading.add_argument("file", help="a table with the columns title, code and, optionally, source")
        add_column_arguments(reading, FIELDS)
        add_output_arguments(actions.add_parser("export", help="write the kept rules to a file"), positional=True)
        withdrawing = actions.add_parser("withdraw", help="withdraw rules: their offers return to the queue")
        withdrawing.add_argument("numbers", metavar="N", type=int, nargs="*", help="as `list` shows them")
        withdrawing.add_argument("--all", action="store_true", help="every rule in force")

    def handle(self, *args: Any, **options: Any) -> None:
        getattr(self, f"_{options['action'] or 'list'}")(options)

    def _list(self, options: dict[str, Any]) -> None:
        pages = Paginator(listed_rules(options["query"]), rules.BATCH)
        for row in (row for page in pages for row in show_rules(list(page))):
            remarks = [
                f"offers: {row['offers']}",
                row["audited"] and f"audits: {row['confirmed']} right of {row['audited']}",
                row["corrected"] and f"corrected: {row['corrected']}",
                row["source"] and f"source: {row['source']}",
                "" if row["kept"] else "applied once",
                row["dormant"] and "its category is not in this edition",
            ]
            said = f"{row['id']:>5}  {row['title']} → {row['code'] or 'no category'} {row['label'] or ''}"
            self.stdout.write(f"{said.rstrip()}  ({'; '.join(filter(None, remarks))})")
        if not pages.count:
            self.say("No rule matches." if options["query"] else "There is no rule yet.")

    def _import(self, options: dict[str, Any]) -> None:
        with open_file(options["file"]) as file:
            done = import_rules(file, None, parse_map(options["map"], FIELDS, str.lower), options["header_row"])
        for note in done.notes:
            self.say(note)
        self.stdout.write(str(done))

    def _export(self, options: dict[str, Any]) -> None:
        output = Output.of(options, self.say)
        if (count := output.write(COLUMNS, export_rules())) is not None:
            self.say(f"Rules written to {output.path}: {count}.")

    def _withdraw(self, options: dict[str, Any]) -> None:
        if options["all"] == bool(options["numbers"]):
            raise UserError("Give the rules' numbers, or --all.")
        in_force = set(listed_rules().values_list("pk", flat=True))
        numbers = set(options["numbers"]) or in_force
        if unknown := numbers - in_force:
            raise UserError(f"No rule in force has the number {min(unknown)}: `romulus rules list` shows them.")
        done = rules.withdraw(numbers)
        said = f"Rules withdrawn: {len(numbers)}. Offers back in the queue: {done.queued}."
        self.stdout.write(f"{said} {in_background(done.pending)}".strip())
