"""The two taxonomies of a command, and the options that say how to read them."""

from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from matching.files.items import Item
from matching.files.recognition import FIELDS
from matching.files.taxonomies import parse_columns, read_named, taxonomy_table
from romulus.errors import UserError
from romulus.tables import open_file
from romulus.tables.columns import add_column_arguments, find_chosen, row_number

SIDES = ("source", "target")


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--map",
        metavar="FIELD=COLUMN",
        nargs="+",
        action="extend",
        default=[],
        help=f"read a field ({', '.join(FIELDS)}) from this column, in each taxonomy that has it",
    )
    parser.add_argument("--header-row", type=row_number, metavar="N", help="short for --source-header-row")
    for side in SIDES:
        add_column_arguments(parser, FIELDS, prefix=f"{side}-", of=f" of the {side}")


def names_rome(path: Path) -> bool:
    """On the command line, the word `rome` stands for the loaded edition."""
    return str(path).lower() == "rome" and not path.is_file()


def read_sides(options: dict[str, Any], say: Callable[[str], None]) -> list[list[Item] | None]:
    """The leaves of the source and of the target, or None for the ROME."""
    parse_columns(options["map"])
    header_rows = {side: options[f"{side}_header_row"] for side in SIDES}
    if options["header_row"] is not None:
        header_rows["source"] = options["header_row"]
    with ExitStack() as stack:
        files = {side: stack.enter_context(open_file(options[side])) for side in SIDES if not names_rome(options[side])}
        shared = {side: _applicable(options["map"], file, header_rows[side]) for side, file in files.items()}
        # An option that fits neither file goes to the first, whose message lists its columns.
        unused = [option for option in options["map"] if not any(option in fitting for fitting in shared.values())]
        leaves = {
            side: read_named(
                file, str(options[side]), [*shared[side], *unused, *options[f"{side}_map"]], header_rows[side], say
            )
            for side, file in files.items()
        }
    return [leaves.get(side) for side in SIDES]


def _applicable(options: Sequence[str], file: IO[bytes], header_row: int | None) -> list[str]:
    fitting = []
    for option in options:
        with suppress(UserError):  # a faulty file is reported when it is read
            find_chosen(parse_columns([option]), taxonomy_table(file, parse_columns(options), header_row).columns)
            fitting.append(option)
    return fitting
