"""Tell a column of job titles by its values, where its name does not."""

from collections.abc import Sequence
from itertools import zip_longest

from offers.reading.names import speaks_of_offers
from ontology.titles import CONVINCING, is_title, title_share

_CIVILITIES = {"m", "mr", "mme", "mlle", "monsieur", "madame", "mrs", "ms", "miss", "dr"}


def are_no_titles(values: Sequence[str]) -> bool:
    """A column named "Title" may hold Mr and Mrs, and one named "Position" a rank."""
    return bool(values) and all(value.isdigit() or value.lower().rstrip(".") in _CIVILITIES for value in values)


def starts_the_titles(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a line has a job title in the column of titles. "Responsable" may well head another one."""
    columns = [[value for value in column if value.strip()] for column in zip_longest(*below, fillvalue="")]
    shares = [title_share(column) for column in columns[: len(cells)]]
    if max(shares, default=0) < CONVINCING:
        return len(cells) == 1 and is_title(cells[0])
    cell = cells[shares.index(max(shares))]
    # Above a plain list, a few words that do not speak of offers are an unusual title rather than a heading.
    return is_title(cell) or (len(cells) == 1 and len(cell.split()) > 1 and not speaks_of_offers(cell))
