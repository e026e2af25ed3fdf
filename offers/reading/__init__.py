"""From a file's rows to offers: which column is which, and what its cells mean."""

from offers.reading.mapping import FIELDS, parse_map_options
from offers.reading.offer_file import OfferFile, OfferRecord, Rejection, add_file_arguments, clean_text
from romulus.tables.columns import ColumnMap

__all__ = [
    "FIELDS",
    "ColumnMap",
    "OfferFile",
    "OfferRecord",
    "Rejection",
    "add_file_arguments",
    "clean_text",
    "parse_map_options",
]
