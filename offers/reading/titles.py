"""Tell a column of job titles by its values, where its name does not."""

from collections.abc import Sequence
from itertools import zip_longest

from offers.reading.names import meaning, speaks_of_offers
from ontology.titles import CONVINCING, is_title, title_share

_CIVILITIES = {"m", "mr", "mme", "mlle", "monsieur", "madame", "mrs", "ms", "miss", "dr"}


def are_no_titles(values: Sequence[str]) -> bool:
    """A column named "Title" may hold Mr and Mrs, and one named "Position" a rank."""
    return bool(values) and all(value.isdigit() or value.lower().rstrip(".") in _CIVILITIES for value in values)


def starts_the_titles(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a line has a job title in the column of titles. "Responsable" may well head another one."""
    columns = [[value for value in column if value.strip()] for column in zip_longest(*below, fillvalue="")]
    shares = [title_share(column) for column in columns[: len(cells)]]
    convinced = max(shares, default=0) >= CONVINCING
    cell = cells[shares.index(max(shares)) if convinced else 0]
    if len(cell.split()) == 1 and (meaning(cell) or speaks_of_offers(cell)):  # "Job" also opens "Job coach"
        return False
    if not convinced:
        return len(cells) == 1 and is_title(cell)
    # Above a plain list, a few words that do not speak of offers are an unusual title rather than a heading.
    return is_title(cell) or (len(cells) == 1 and len(cell.split()) > 1 and not speaks_of_offers(cell))
