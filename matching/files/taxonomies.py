"""Read a taxonomy file into its leaves, and say how it was read."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import IO

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from matching.files.cells import Entry, check_codes
from matching.files.columns import SURE_SCORE, looks_like_a_code, name_words, score_names
from matching.files.items import MOST_ROWS, Item
from matching.files.levels import entries_by_levels
from matching.files.nesting import unfolded
from matching.files.outlines import entries_by_depth
from matching.files.parents import entries_by_parents
from matching.files.recognition import FIELDS, recognise
from ontology.titles import is_title
from romulus.errors import UserError
from romulus.tables import Expectation, Row, Table, open_file, read_table
from romulus.tables.columns import ColumnMap, column_list, describe, find_chosen, parse_map, score_chosen

_OTHER_NAMES = {"parent_code": "parent", "levels": "level", "niveau": "level", "libelle": "label", "title": "label"}


def parse_columns(options: Iterable[str]) -> ColumnMap:
    """Read `--map FIELD=COLUMN` options."""

    def field_of(name: str) -> str:
        field = "_".join(name_words(name)).rstrip("_0123456789")
        return _OTHER_NAMES.get(field, field)

    return parse_map(filter(None, options), FIELDS, field_of)


def taxonomy_table(file: IO[bytes], chosen: ColumnMap, header_row: int | None) -> Table:
    expected = Expectation(
        lambda names: score_names(names) + score_chosen(chosen, names),
        sure_score=SURE_SCORE,
        is_data=_is_data,
        header_row=header_row,
        nested=True,
    )
    return unfolded(read_table(file, expected))


class TaxonomyFile:
    """A file's rows, and the columns that feed each field. `read` gives the leaves, and adds to the notes."""

    def __init__(self, file: IO[bytes], chosen: ColumnMap | None = None, header_row: int | None = None) -> None:
        self.table = taxonomy_table(file, chosen or {}, header_row)
        self.rows = list(islice(self.table, MOST_ROWS + 1))
        if len(self.rows) > MOST_ROWS:
            raise UserError(_("A taxonomy can have at most %(limit)d rows.") % {"limit": MOST_ROWS})
        self.choose(chosen or {})

    def choose(self, chosen: ColumnMap) -> None:
        self.notes = list(self.table.notes)
        columns, rows = self.table.columns, _without_footnotes(self.rows)
        self.mapping = recognise(columns, rows, find_chosen(chosen, columns), self.notes)

    def read(self) -> list[Item]:
        """In the file's order."""
        mapping = self.mapping
        if not (mapping["label"] or mapping["level"]):
            message = _("No column of labels among: %(columns)s. Choose one, or give label=COLUMN with --map.")
            raise UserError(message % {"columns": column_list(self.table.columns)})
        rows = self._telling_rows()
        try:
            entries = read_entries(rows, mapping) if rows else []
            leaves = settle_codes(entries, coded=bool(mapping["code"]))
        except UserError as error:
            raise UserError(f"{error} {self.columns_line}") from None
        if not leaves:
            raise UserError(_("The file has a header but no item."))
        kept = {entry.number for entry in entries}
        self._note(_("Rows read as groups, not as leaves: %(count)d"), [row for row in rows if row.number not in kept])
        repeats = kept - leaves.keys()
        self._note(_("Rows that repeat an earlier leaf: %(count)d"), [row for row in rows if row.number in repeats])
        if not mapping["code"]:
            self.notes.append(_("No column of codes was read, so the labels serve as codes."))
        self.size = len(leaves)
        return list(leaves.values())

    @property
    def columns_line(self) -> str:
        return _("Columns: %(columns)s.") % {"columns": describe(self.mapping)}

    def report(self) -> list[str]:
        """What to tell the user, once the file is read."""
        size = ngettext("%(size)d leaf.", "%(size)d leaves.", self.size) % {"size": self.size}
        return [f"{size} {self.columns_line}", *self.notes]

    def _telling_rows(self) -> list[Row]:
        used = [column for columns in self.mapping.values() for column in columns]
        body = _without_footnotes(self.rows) if len(set(used)) > 1 and self.mapping["code"] else self.rows
        rows = [row for row in body if row.problem or any(row.cells.get(column, "").strip() for column in used)]
        kept = {row.number for row in rows}
        self._note(_("Rows with no item, left out: %(count)d"), [row for row in self.rows if row.number not in kept])
        return rows

    def _note(self, counted: str, rows: list[Row]) -> None:
        if rows:
            text = Truncator(" | ".join(filter(str.strip, rows[0].cells.values())).replace("\n", " ")).chars(60)
            message = _("%(counted)s, starting with row %(number)d (“%(text)s”).")
            self.notes.append(
                message % {"counted": counted % {"count": len(rows)}, "number": rows[0].number, "text": text}
            )


def _is_data(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    coded = any(looks_like_a_code(cell) and any(map(str.isdigit, cell)) for cell in cells)
    return not score_names(cells) and (coded or is_title(max(cells, key=len)))


def _without_footnotes(rows: list[Row]) -> list[Row]:
    """Under a table of several columns, a lone phrase in the first one is its source or its date."""

    def is_footnote(row: Row) -> bool:
        first, *others = [*row.cells.values(), ""]
        return not row.problem and not any(map(str.strip, others)) and (":" in first or len(first.split()) > 2)

    end = len(rows)
    while end and is_footnote(rows[end - 1]):
        end -= 1
    is_usual = any(not any(map(str.strip, list(row.cells.values())[1:])) for row in rows[:end])
    return rows if is_usual or not end else rows[:end]


def read_entries(rows: list[Row], mapping: ColumnMap) -> list[Entry]:
    if mapping["parent"] or mapping["parent_label"]:
        return entries_by_parents(rows, mapping)
    return entries_by_depth(rows, mapping) if mapping["depth"] else entries_by_levels(rows, mapping)


def settle_codes(entries: list[Entry], coded: bool) -> dict[int, Item]:
    """By row number. A leaf that is listed again, under another group or not, counts once."""
    # Where each group numbers its items anew, a code takes all its parts: A, 11 and 01 make A1101.
    restarts = len({entry.code[-1:] for entry in entries}) < len({(e.code[-1:], e.label) for e in entries})
    items: dict[tuple[str, str], tuple[int, Item]] = {}
    for number, parts, label, ancestors in entries:
        code = "".join(parts if restarts else parts[-1:]) if parts or coded else " > ".join((*ancestors, label))
        items.setdefault((code, label), (number, Item(code, label, ancestors)))
    check_codes([(number, item.code) for number, item in items.values()])
    return dict(items.values())


def read_taxonomy(file: IO[bytes]) -> list[Item]:
    return TaxonomyFile(file).read()


def read_named(
    file: IO[bytes],
    name: str,
    columns: Iterable[str] = (),
    header_row: int | None = None,
    say: Callable[[str], object] = lambda line: None,
) -> list[Item]:
    """Where two files are read together, a message says which one it is about."""
    try:
        taxonomy = TaxonomyFile(file, parse_columns(columns), header_row)
        leaves = taxonomy.read()
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    for line in taxonomy.report():
        say(f"{name}: {line}")
    return leaves


def load_taxonomy(path: Path) -> list[Item]:
    with open_file(path) as file:
        return read_named(file, str(path))
