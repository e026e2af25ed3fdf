"""The checks that every cell of a taxonomy or a mapping goes through."""

import re
from typing import NamedTuple

from django.utils.translation import gettext as _

from matching.files.items import LONGEST_TEXT
from romulus.errors import UserError
from romulus.tables import Row
from romulus.tables.columns import ColumnMap
from romulus.tables.text import mend_accents

CODE_AND_LABEL = re.compile(r"([A-Z]{0,3}\d[\w.-]*?|[A-Z])\.?(?: ?[-–:] |(?<=\w\w\w) |(?<=\.\d) |(?<=\.) )(\w.*)")


class Entry(NamedTuple):
    """A leaf as its row gives it, before its code is settled."""

    number: int
    code: tuple[str, ...]  # one part for each column of codes, down to the last filled one
    label: str
    ancestors: tuple[str, ...] = ()


def row_error(number: int, message: str) -> UserError:
    return UserError(_("Row %(number)d: %(message)s") % {"number": number, "message": message})


def cell(row: Row, column: str) -> str:
    if row.problem:
        raise row_error(row.number, row.problem)
    text = " ".join(mend_accents(row.cells.get(column, "")).replace("\0", "").split())
    if len(text) > LONGEST_TEXT:
        raise row_error(row.number, _("a cell is longer than %(limit)d characters.") % {"limit": LONGEST_TEXT})
    return text


def check_codes(numbered: list[tuple[int, str]]) -> None:
    first_rows: dict[str, int] = {}
    for number, code in numbered:
        if not code:
            raise row_error(number, _("the code is empty."))
        if code in first_rows:
            message = _("duplicate code “%(code)s”, already used in row %(first)d.")
            raise row_error(number, message % {"code": code, "first": first_rows[code]})
        first_rows[code] = number


def label_in(row: Row, column: str) -> str:
    if label := cell(row, column):
        return label
    raise row_error(row.number, _("the label is empty."))


def code_parts(row: Row, columns: list[str]) -> tuple[str, ...]:
    parts = [cell(row, column) for column in columns]
    while parts and not parts[-1]:
        parts.pop()
    return tuple(parts)


def is_heading(code: str, label: str) -> bool:
    """A group's name, written across the table from its first column."""
    return not label and len(code) > 3 and (" " in code or not any(map(str.isdigit, code)))


def entry_of(row: Row, mapping: ColumnMap) -> Entry:
    code = code_parts(row, mapping["code"])
    if code and mapping["depth"] == mapping["code"] and is_heading(code[0], cell(row, mapping["label"][0])):
        return Entry(row.number, (), code[0])
    label = label_in(row, next((column for column in mapping["label"] if cell(row, column)), ""))
    if mapping["code"] == mapping["label"] and (both := CODE_AND_LABEL.fullmatch(label)):
        return Entry(row.number, (both[1],), both[2])
    return Entry(row.number, code, label)
