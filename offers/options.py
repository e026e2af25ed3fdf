"""The command-line arguments of every command that reads a file of offers."""

from argparse import ArgumentParser

from offers.reading import FIELDS
from romulus.tables.columns import add_column_arguments
from romulus.tables.reading import FORMATS


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=f"{FORMATS}; - for standard input")
    add_column_arguments(parser, FIELDS)
