"""Which columns feed which field: recognised from their names, or chosen by the user."""

import re
from collections.abc import Iterable, Mapping, Sequence

from django.utils.translation import gettext as _

from offers.reading.names import Strength, meaning, name_words, reveals_answer
from offers.records import OFFER_FIELDS
from ranking.words import words
from romulus.errors import UserError
from romulus.tables import Row

FIELDS = (*OFFER_FIELDS, "id", "codes")
ColumnMap = dict[str, list[str]]
LISTED_COLUMNS = 60


def parse_map_options(options: Iterable[str]) -> ColumnMap:
    """Read `--map FIELD=COLUMN` options. Naming a field again adds a column, and `FIELD=` leaves it empty."""
    chosen: ColumnMap = {}
    for option in options:
        name, equals, column = option.partition("=")
        known = meaning(name)
        if not equals or known is None:
            message = _("“%(option)s” should be FIELD=COLUMN, where FIELD is one of: %(fields)s.")
            raise UserError(message % {"option": option, "fields": ", ".join(FIELDS)})
        chosen.setdefault(known.field, []).extend([column.strip()] if column.strip() else [])
    return chosen


def resolve(chosen: Mapping[str, Sequence[str]], columns: Sequence[str], sample: Sequence[Row]) -> ColumnMap:
    """The user's choices, and for the other fields the likeliest of the columns left."""
    if unknown := set(chosen) - set(FIELDS):
        message = _("Unknown field “%(field)s”. The fields are: %(fields)s.")
        raise UserError(message % {"field": min(unknown), "fields": ", ".join(FIELDS)})
    mapping = {field: [found for name in names for found in _find(name, columns)] for field, names in chosen.items()}
    for column in (column for field in OFFER_FIELDS for column in mapping.get(field, ())):
        if reveals_answer(column, columns):
            message = _("The column “%(column)s” gives the ROME code away, so it cannot be read as the offer's text.")
            raise UserError(message % {"column": column})
    free = [column for column in columns if not any(column in used for used in mapping.values())]
    guessed = {field: _recognise(field, free, sample) for field in FIELDS}
    _drop_doubtful(guessed, columns)
    return guessed | mapping


def column_list(columns: Sequence[str]) -> str:
    return ", ".join(column[:60] for column in columns[:LISTED_COLUMNS]) + (", …" if columns[LISTED_COLUMNS:] else "")


def _find(name: str, columns: Sequence[str]) -> list[str]:
    """The column that a user means: exactly, or but for case and accents, or without its parents; or "A+B"."""
    if name in columns:
        return [name]
    for candidates in (columns, [column.rpartition(".")[2] for column in columns]):
        for column, candidate in zip(columns, candidates, strict=True):
            if words(candidate) == words(name) != []:
                return [column]
    if len(parts := re.split(r"\s*[+,]\s*", name)) > 1:
        return [found for part in parts for found in _find(part, columns)]
    message = _("The file has no column “%(column)s”. Its columns are: %(columns)s.")
    raise UserError(message % {"column": name, "columns": column_list(columns)})


def _recognise(field: str, columns: Sequence[str], sample: Sequence[Row]) -> list[str]:
    strengths = {name: known.strength for name in columns if (known := meaning(name)) and known.field == field}
    values = {name: [cell for row in sample if (cell := row.cells.get(name, "").strip())] for name in strengths}
    if field == "id":
        # "site_id" may be an id, but not the offer's if it keeps repeating.
        strengths = {
            name: strength
            for name, strength in strengths.items()
            if strength >= Strength.LIKELY or len(set(values[name])) >= 0.8 * len(values[name])
        }
    if not strengths:
        return []

    def merit(name: str) -> tuple[int, ...]:
        strength = strengths[name]
        return strength >= Strength.PART, bool(values[name]), strength, -len(name_words(name)), -_number(name)

    best = max(strengths, key=merit)
    if field == "id":
        return [best]
    series = _series(best, strengths)
    parts = (Strength.PART, Strength.VAGUE) if strengths[best] == Strength.PART else (Strength.PART,)
    return [name for name, strength in strengths.items() if name in series or strength in parts]


def _number(name: str) -> int:
    return int(digits[0]) if (digits := re.search(r"\d{1,4}", name)) else 1


def _series(first: str, columns: Iterable[str]) -> list[str]:
    """Columns such as "Texte 1", "Texte 2"… The numbers must follow on: "rome4_code" is no sequel to "rome_code"."""
    numbered = {_number(name): name for name in columns if name_words(name) == name_words(first)}
    series = [first]
    while sequel := numbered.get(_number(first) + len(series)):
        series.append(sequel)
    return series


def _drop_doubtful(guessed: ColumnMap, columns: Sequence[str]) -> None:
    # Beside a ROME code, "métier" and "skills" are likely to be the category's own name and skills.
    if any(reveals_answer(column, columns) for column in columns):
        for field in ("title", "profile"):
            guessed[field] = [name for name in guessed[field] if meaning(name) != (field, Strength.VAGUE)]
    # A list of people or products has a "name" too.
    if not guessed["description"] and any(words(name) in (["name"], ["nom"]) for name in guessed["title"]):
        guessed["title"] = []
