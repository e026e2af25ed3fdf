"""What calamine does not tell of a workbook: its size before it is loaded, and each cell's number format and link."""

import io
import re
import zipfile
from collections.abc import Iterator
from html import unescape
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring, iterparse

from romulus.tables import limits

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,10})["'][^<>/]*>""")
_LINK = re.compile(rb"<(?:\w+:)?hyperlink\s[^<>]*>")
_LINK_FORMULA = re.compile(rb'\sr="([A-Z]+\d+)"[^<>]*><f>HYPERLINK\((?:"|&quot;)([^<"]+?)(?:"|&quot;)[,)]')
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d+)")
# Those that `spreadsheets` must read. Other built-in formats go by their number, since they vary with the locale.
_BUILT_IN: dict[int, str | int] = {0: "", 9: "0%", 10: "0.00%", 49: ""}


class Style(NamedTuple):
    row: int  # from 1
    column: int  # from 0
    number_format: str | int = ""
    link: str = ""


class Xlsx:
    """Sheets are searched with regular expressions: parsing their XML in Python would triple the time to read them."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def cells_spanned(self) -> int:
        """Two filled cells far apart make a huge rectangle. Reading each part also proves its declared size."""
        total = 0
        for member in self.archive.namelist():
            height = width = 0
            for block in self._blocks(member):
                if cells := _FILLED_CELL.findall(block):
                    letters, numbers = map(set, zip(*cells, strict=True))
                    height = max(height, *map(int, numbers))
                    width = max(width, *(column_position(column.decode()) + 1 for column in letters))
            total += height * width
        return total

    def styles(self, sheet: str) -> list[Iterator[Style]]:
        """Each stream is in the order of the rows."""
        targets = self._relations("xl/workbook.xml")
        found = [e for e in self._xml("xl/workbook.xml").iterfind(".//{*}sheet") if e.get("name") == sheet]
        part = targets.get(_attribute(found[0], "id"), "") if found else ""
        part = part[1:] if part.startswith("/") else f"xl/{part}"
        return [self._formats(part), self._links(part)] if part in self.archive.namelist() else []

    def _formats(self, part: str) -> Iterator[Style]:
        styles = self._xml("xl/styles.xml")
        own = styles.iterfind("{*}numFmts/{*}numFmt")
        codes = _BUILT_IN | {int(e.get("numFmtId", 0)): e.get("formatCode", "") for e in own}
        numbers = (int(e.get("numFmtId", 0)) for e in styles.iterfind("{*}cellXfs/{*}xf"))
        formats = {b"%d" % index: code for index, number in enumerate(numbers) if (code := codes.get(number, number))}
        styled = re.compile(rb'<(?:\w+:)?c(?=[^<>]*?\ss="(\d+)")[^<>]*?\sr="([A-Z]{1,3})(\d+)"')
        for block in self._blocks(part) if formats else ():
            for style, column, row in styled.findall(block):
                if style in formats:
                    yield Style(int(row), column_position(column.decode()), formats[style])

    def _links(self, part: str) -> Iterator[Style]:
        targets, links = self._relations(part), {}
        for block in self._blocks(part):
            for tag in _LINK.findall(block) if b"hyperlink " in block else ():
                given = dict(re.findall(r'(\w+)="([^"]*)"', tag.decode()))
                if target := targets.get(given.get("id", "")):
                    links[given.get("ref", "")] = "#".join(filter(None, (target, unescape(given.get("location", "")))))
            for cell, target in _LINK_FORMULA.findall(block) if b"HYPERLINK(" in block else ():
                links[cell.decode()] = unescape(target.decode())
        places = ((_REFERENCE.match(reference), link) for reference, link in links.items())
        yield from sorted(Style(int(at[2]), column_position(at[1]), "", link) for at, link in places if at)

    def _blocks(self, part: str) -> Iterator[bytes]:
        """Cut between rows, or failing that between tags."""
        with self.archive.open(part) as content:
            rest = b""
            while more := content.read(limits.MEGABYTE):
                block = rest + more
                end = max(0, block.rfind(b"<row")) or max(0, block.rfind(b"<")) or len(block)
                yield block[:end]
                rest = block[end:]
            yield rest

    def _xml(self, part: str) -> Element:
        return fromstring(self.archive.read(part)) if part in self.archive.namelist() else Element("absent")

    def _relations(self, part: str) -> dict[str, str]:
        folder, _, name = part.rpartition("/")
        return {e.get("Id", ""): e.get("Target", "") for e in self._xml(f"{folder}/_rels/{name}.rels")}


class Ods:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def cells_spanned(self) -> int:
        corners: dict[str, tuple[int, int]] = {}
        for sheet, rows, columns, _cell in self._filled_cells():
            corners[sheet] = rows[-1], max(columns[-1] + 1, corners.get(sheet, (0, 0))[1])
        return sum(height * width for height, width in corners.values())

    def styles(self, sheet: str) -> list[Iterator[Style]]:
        return [self._styles(sheet)]

    def _styles(self, wanted: str) -> Iterator[Style]:
        """A cell holds its text as it is shown, which tells enough of its format."""
        for sheet, rows, columns, cell in self._filled_cells():
            shown, anchor = "".join(cell.itertext()).strip(), cell.find(".//{*}a")
            padded = "0" * len(shown) if shown.isdigit() and shown.startswith("0") else ""
            percent = "0.00%" if re.search(r"[.,]", shown) else "0%"
            code = {"float": padded, "percentage": percent}.get(_attribute(cell, "value-type"), "")
            link = "" if anchor is None else _attribute(anchor, "href")
            if sheet == wanted and (code or link):
                yield from (Style(rows[0], column, code, link) for column in columns)

    def _filled_cells(self) -> Iterator[tuple[str, range, range, Element]]:
        sheet, rows, columns = "", range(1), range(0)
        with self.archive.open("content.xml") as content:
            for event, element in iterparse(content, ("start", "end")):
                match event, element.tag.rpartition("}")[2]:
                    case "start", "table":
                        sheet, rows = _attribute(element, "name"), range(1)
                    case "start", "table-row":
                        rows, columns = _next_span(rows, element, "number-rows-repeated"), range(0)
                    case "end", "table-cell" | "covered-table-cell":
                        columns = _next_span(columns, element, "number-columns-repeated")
                        if len(element) or _attribute(element, "value-type"):
                            yield sheet, rows, columns, element
                    case "end", "table-row":
                        element.clear()


class Xls:
    def __init__(self, file: IO[bytes]) -> None:
        import xlrd

        file.seek(0)
        options = {"formatting_info": True, "on_demand": True, "ragged_rows": True, "logfile": io.StringIO()}
        self.book: Any = xlrd.open_workbook(file_contents=file.read(), ignore_workbook_corruption=True, **options)

    def cells_spanned(self) -> int:
        total = 0
        for index in range(self.book.nsheets):
            sheet = self.book.sheet_by_index(index)
            total += sheet.nrows * sheet.ncols
            self.book.unload_sheet(index)
        return total

    def styles(self, sheet: str) -> list[Iterator[Style]]:
        return [self._styles(self.book.sheet_by_name(sheet))]

    def _styles(self, sheet: Any) -> Iterator[Style]:
        keys = [style.format_key for style in self.book.xf_list]
        codes = [_BUILT_IN.get(key, key) if key < 50 else self.book.format_map[key].format_str for key in keys]
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                link = sheet.hyperlink_map.get((row, column))
                yield Style(
                    row + 1, column, codes[cell.xf_index], link.url_or_path if link and link.type == "url" else ""
                )


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _next_span(previous: range, element: Element, repeated: str) -> range:
    return range(previous.stop, previous.stop + max(1, int(_attribute(element, repeated) or 1)))


def column_position(letters: str) -> int:
    from xlsxwriter.utility import xl_cell_to_rowcol

    return xl_cell_to_rowcol(f"{letters}1")[1]
