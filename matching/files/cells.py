"""The checks that every cell of a taxonomy or a mapping goes through."""

from django.utils.translation import gettext as _

from matching.files.items import LONGEST_TEXT
from romulus.errors import UserError
from romulus.tables import Row


def row_error(number: int, message: str) -> UserError:
    return UserError(_("Row %(number)d: %(message)s") % {"number": number, "message": message})


def cell(row: Row, column: str) -> str:
    if row.problem:
        raise row_error(row.number, row.problem)
    text = " ".join(row.cells.get(column, "").replace("\0", "").split())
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
