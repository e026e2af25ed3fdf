import io
import zipfile

import openpyxl
import pytest
from odf import opendocument, table, text

from romulus.errors import UserError
from romulus.tables import limits, read_table


def refusal(content):
    with pytest.raises(UserError) as caught:
        list(read_table(io.BytesIO(content.encode() if isinstance(content, str) else content)))
    return str(caught.value)


@pytest.mark.parametrize("entity", ['"ha ha"', 'SYSTEM "neighbour.txt"'])
def test_xml_entities_are_refused(entity):
    assert "entities" in refusal(f"<!DOCTYPE r [<!ENTITY e {entity}>]><r><job><title>&e;</title></job></r>")


def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2 * limits.MEGABYTE)
    assert "unpacks to more than" in refusal(file.getvalue())


def test_a_tiny_xlsx_that_spans_the_whole_grid_is_refused():
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "x"
    workbook.save(file)
    assert "spans more than" in refusal(file.getvalue())


def test_a_tiny_ods_that_repeats_a_cell_without_end_is_refused():
    document, file, sheet = opendocument.OpenDocumentSpreadsheet(), io.BytesIO(), table.Table(name="x")
    sheet.addElement(row := table.TableRow(numberrowsrepeated=100_000))
    row.addElement(cell := table.TableCell(valuetype="string", numbercolumnsrepeated=300))
    cell.addElement(text.P(text="x"))
    document.spreadsheet.addElement(sheet)
    document.write(file)
    assert "spans more than" in refusal(file.getvalue())


@pytest.mark.parametrize("depth", [50, 100_000])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}"), ("<a>", "</a>")])
def test_deep_nesting_is_refused(opening, closing, depth):
    assert "nested more than" in refusal(opening * depth + "1" + closing * depth)


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("FILE_BYTES", "title\n" + "a\n" * 100, "larger than"),
        ("ROWS", "title\n" + "a\n" * 101, "more than 100 rows"),
        ("COLUMNS", ("a;" * 101 + "\n") * 2, "more than 100 columns"),
        ("ROW_CHARACTERS", "title\n" + "a" * 101, "longer than"),
        ("ROW_CHARACTERS", "<r><title>" + "a" * 101, "longer than"),
    ],
    ids=lambda value: value[:14],
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 100)
    assert cause in refusal(content)
