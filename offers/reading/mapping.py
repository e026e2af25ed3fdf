"""Which columns feed which field: chosen by the user, or recognised from their names and then their values."""

import re
from collections.abc import Iterable, Mapping, Sequence

from offers.reading.names import Strength, is_about_something_else, meaning, name_words, reveals_answer
from offers.reading.titles import are_no_titles
from offers.records import OFFER_FIELDS
from ontology.titles import CONVINCING, could_be_titles, title_share
from ranking.words import words
from romulus.errors import UserError
from romulus.errors import gettext as _
from romulus.tables import Row
from romulus.tables.columns import ColumnMap, filled_values, find_chosen, parse_map

FIELDS = (*OFFER_FIELDS, "id", "codes", "date")
SHORTEST_DESCRIPTION = 7  # words, on average
ROME_CODE = re.compile(r"\b[A-N] ?\d{4}\b", re.IGNORECASE)
_IN_ENGLISH = re.compile(r"(?:[\W_]en|[\W_a-z]E[Nn])\W*$")


def parse_map_options(options: Iterable[str]) -> ColumnMap:
    """A field may go by any name that a column could have for it: `--map titre=Besoin`."""
    return parse_map(options, FIELDS, lambda name: known.field if (known := meaning(name)) else None)


def resolve(chosen: Mapping[str, Sequence[str]], columns: Sequence[str], sample: Sequence[Row]) -> ColumnMap:
    """The user's choices, and for the other fields the likeliest of the columns left."""
    if unknown := set(chosen) - set(FIELDS):
        message = _("Unknown field “%(field)s”. The fields are: %(fields)s.")
        raise UserError(message % {"field": min(unknown), "fields": ", ".join(FIELDS)})
    mapping = find_chosen(chosen, columns)
    for column in (column for field in OFFER_FIELDS for column in mapping.get(field, ())):
        if reveals_answer(column, columns):
            message = _("The column “%(column)s” gives the ROME code away, so it cannot be read as the offer's text.")
            raise UserError(message % {"column": column})
    free = [column for column in columns if not any(column in used for used in mapping.values())]
    # Beside a ROME code, "métier" and "skills" are likely to be the category's own name and skills.
    if any(reveals_answer(column, columns) for column in columns):
        doubtful = (("title", Strength.VAGUE), ("profile", Strength.VAGUE))
        free = [name for name in free if meaning(name) not in doubtful and not _is_official_title(name, columns)]
    guessed = {field: _recognise(field, free, sample) for field in FIELDS} | mapping
    # An empty title column may have a stand-in, but not beside codes, where that would be the category's own label.
    filled = [name for name in guessed["title"] if guessed["codes"] or filled_values(sample, name)]
    if "title" not in mapping and max(map(_strength, filled), default=0) < Strength.LIKELY:
        free = [name for name in free if not reveals_answer(name, columns)]
        guessed["title"] = _title_by_values(guessed, free, sample)
        guessed["description"] = [name for name in guessed["description"] if name not in guessed["title"]]
        if "description" not in mapping and not guessed["description"] and not any(map(meaning, guessed["title"])):
            guessed["description"] = _description_by_values(guessed, free, sample)
    return guessed


def _is_official_title(name: str, columns: Sequence[str]) -> bool:
    return meaning(name) == ("title", Strength.SURE) and reveals_answer(name, columns)


def _recognise(field: str, columns: Sequence[str], sample: Sequence[Row]) -> list[str]:
    strengths = {name: known.strength for name in columns if (known := meaning(name)) and known.field == field}
    values = {name: filled_values(sample, name) for name in strengths}
    strengths = {name: strength for name, strength in strengths.items() if _fits(field, name, values[name], columns)}
    if not strengths:
        return []

    def merit(name: str) -> tuple[int, ...]:
        strength, french, length = strengths[name], not _IN_ENGLISH.search(name), len(name_words(name))
        return strength >= Strength.PART, bool(values[name]), strength, french, -length, -_number(name)

    best = max(strengths, key=merit)
    if field in ("id", "date"):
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


def _fits(field: str, name: str, values: list[str], columns: Sequence[str]) -> bool:
    """Whether a column's values and neighbours bear out its name."""
    strength = _strength(name)
    if field == "id":
        # "site_id" may be an id, but not the offer's if it keeps repeating.
        return strength >= Strength.LIKELY or len(set(values)) >= 0.8 * len(values)
    if field == "codes":
        # schema.org's occupationalCategory holds a code of any classification, or a label.
        return strength >= Strength.SURE or words(name) == ["code"] or any(map(ROME_CODE.search, values))
    if field == "title" and are_no_titles(values):
        return False
    if field == "title" and strength == Strength.PARTIAL:
        # "qualifications.title" beside "qualifications.text" is the heading of a section.
        section = name.rpartition(".")[0]
        return not (meaning(section) and any(f"{section}.{text}" in columns for text in ("text", "content")))
    return True


def _strength(name: str) -> int:
    return known.strength if (known := meaning(name)) else 0


def _title_by_values(guessed: ColumnMap, free: Sequence[str], sample: Sequence[Row]) -> list[str]:
    """Where no name says "title" for sure, the column that reads most like job titles."""
    named = guessed["title"]
    taken = {name for field, names in guessed.items() for name in names if field != "title"}
    taken -= {name for name in guessed["description"] if words(name) in (["text"], ["texte"])}
    unclaimed = (name for name in free if name not in taken and not is_about_something_else(name))
    values = {name: found for name in unclaimed if could_be_titles(found := filled_values(sample, name))}
    # A list of people or products has a "name" too.
    unproven = not guessed["description"] and any(words(name) in (["name"], ["nom"]) for name in named)
    if named and set(values) <= set(named) and not unproven:
        return named
    # Mostly empty columns and a few repeated words, such as departments, count for less.
    shares = {name: title_share(found) * min(1, 2 * len(found) / len(sample)) for name, found in values.items()}
    best = max(shares, key=lambda name: shares[name] + 0.2 * len(set(values[name])) / len(sample), default="")
    named_share = max((shares.get(name, 0) for name in named), default=0)
    if named_share >= CONVINCING / 2:
        return named
    if best and shares[best] >= CONVINCING:
        return [best]
    # Lever's title is a short "text" beside the description.
    return [] if unproven else named or [name for name in values if name == "text" not in guessed["description"]]


def _description_by_values(guessed: ColumnMap, free: Sequence[str], sample: Sequence[Row]) -> list[str]:
    """Where only its values told the title, the names are no help: the column with the most prose."""
    taken = {name for names in guessed.values() for name in names}
    unclaimed = (name for name in free if guessed["title"] and name not in taken and not is_about_something_else(name))
    lengths = {name: sum(len(value.split()) for value in filled_values(sample, name)) for name in unclaimed}
    best = max(lengths, key=lengths.__getitem__, default="")
    return [best] if best and lengths[best] >= SHORTEST_DESCRIPTION * len(sample) else []
