"""Read the day on which an offer was posted, however it is spelt."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from offers.reading.cells import plain_id
from ranking.words import words
from romulus.errors import gettext as _

DATE_ORDERS = ("dmy", "mdy")
YEARS = range(1990, 2100)  # outside them, a number or a placeholder such as 1900-01-01
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?:T|$)")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([-/. ])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
_MONTHS = (
    "jan",
    "fe[bv]",
    "mar(?!di)",
    "a[vp]r",
    "ma[iy]",
    "juin|jun",
    "juil|jul",
    "aou|aug",
    "sep",
    "oct",
    "nov",
    "dec",
)
_MONTH = re.compile("|".join(f"({month})" for month in _MONTHS))


class Dates:
    """Reads one column. Whether 03/04 is day first is the user's word, or else what its other dates show."""

    def __init__(self, order: str = "") -> None:
        self.given = order
        self.shown: dict[str, str] = {}  # by order, a date that only fits that one
        self.ambiguous = ""
        self.unread, self.first_unread = 0, ""

    @property
    def order(self) -> str:
        """Empty if unknown. The first date that shows one decides."""
        return self.given or next(iter(self.shown), "")

    def study(self, cells: Iterable[str]) -> None:
        for cell in cells:
            if not _YEAR_FIRST.match(cell) and (found := _YEAR_LAST.search(cell)):
                first, second = int(found[1]), int(found[3])
                if (first > 12) != (second > 12):
                    self.shown.setdefault("dmy" if first > 12 else "mdy", cell)
                elif first != second and first <= 12:
                    self.ambiguous = self.ambiguous or cell

    def read(self, cell: str) -> date | None:
        if not (text := plain_id(cell)):
            return None
        with suppress(ValueError, OverflowError, OSError):
            if (day := self._parse(text)).year in YEARS:
                return day
        self.unread, self.first_unread = self.unread + 1, self.first_unread or text
        return None

    def notes(self) -> list[str]:
        notes = []
        if self.ambiguous and not self.order:
            message = _("Dates such as “%(date)s” are read day first. If the month comes first, set the date order.")
            notes.append(message % {"date": self.ambiguous[:40]})
        elif len(self.shown) > 1 and not self.given:
            message = _("The dates mix two orders, as in “%(first)s” and “%(second)s”. The first is followed.")
            first, second = self.shown.values()
            notes.append(message % {"first": first[:40], "second": second[:40]})
        if self.unread:
            message = _("Some dates cannot be read, such as “%(date)s”: those offers have none.")
            notes.append(message % {"date": self.first_unread[:40]})
        return notes

    def _parse(self, text: str) -> date:
        """The day is the one written, whatever the time zone."""
        if found := _YEAR_FIRST.match(text):
            return date(*(int(part) for part in found.groups() if part))
        if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):  # a spreadsheet's count of days
            return date(1899, 12, 30) + timedelta(int(text[:5]))
        if re.fullmatch(r"\d{10}(?:\d{3}|\.\d+)?", text):  # Unix time, in seconds or milliseconds
            return datetime.fromtimestamp(int(text[:10]), UTC).date()
        if found := _YEAR_LAST.search(text):
            day, month = (found[3], found[1]) if self.order == "mdy" else (found[1], found[3])
            return date(_year(found[4]), int(month), int(day))
        spelt = words(re.sub(r"T?\d\d?[:h]\d\d\S*", " ", text))
        months = [known.lastindex for word in spelt if (known := _MONTH.match(word))]
        day, year = re.findall(r"\d+", " ".join(spelt))[:2]
        day, year = (year, day) if len(day) == 4 else (day, year)
        return date(_year(year), (months[-1] if months else None) or 0, int(day))


def _year(digits: str) -> int:
    return int(digits) + 2000 * (len(digits) == 2)
