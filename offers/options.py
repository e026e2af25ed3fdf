"""The command-line arguments of every command that reads a file of offers."""

from argparse import ArgumentParser

from offers.reading import FIELDS


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, xlsx, xls, ods, JSON, JSON Lines, JSON-LD or XML")
    parser.add_argument(
        "--map",
        metavar="FIELD=COLUMN",
        nargs="+",
        action="extend",
        default=[],
        help=f"read a field ({', '.join(FIELDS)}) from this column; name a field again to join several columns",
    )
