"""Read any usual file as numbered rows of named text cells, and write such rows back, both as streams."""

from romulus.tables.reading import open_file, read_table
from romulus.tables.rows import Expectation, Row, Table
from romulus.tables.writing import CONTENT_TYPES, format_of, save_table, table_chunks

__all__ = [
    "CONTENT_TYPES",
    "Expectation",
    "Row",
    "Table",
    "format_of",
    "open_file",
    "read_table",
    "save_table",
    "table_chunks",
]
