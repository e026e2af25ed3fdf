import io
from datetime import date, datetime, time

import openpyxl
import pytest
import xlwt

from offers.models.texts import pack_cells, unpack_cells
from romulus.errors import UserError
from romulus.tables import Expectation, read_table, table_chunks

EXPECTED = Expectation(lambda names: "titre" in names)
CELLS = [
    (42, "00000", "00042"),
    (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
    ("01001", "General", "01001"),
    (0.8, "0%", "80%"),
    (1900.5, '#,##0.00\\ "€"', "1900.5"),
    (datetime(2026, 3, 4), "dd/mm/yyyy", "2026-03-04"),
    (time(8, 30), "hh:mm", "08:30:00"),
    (True, "General", "True"),
]


def saved(workbook):
    workbook.save(file := io.BytesIO())
    return file


def with_cell(value, number_format, link=None):
    workbook = openpyxl.Workbook()
    workbook.active["B2"], workbook.active["B3"] = "titre", value
    workbook.active["B3"].number_format, workbook.active["B3"].hyperlink = number_format, link
    return saved(workbook)


def written(cells, **options):
    return openpyxl.load_workbook(io.BytesIO(b"".join(table_chunks("xlsx", ["titre"], [cells], **options)))).active[
        "A2"
    ]


@pytest.mark.parametrize(("value", "number_format", "text"), CELLS)
def test_a_cell_is_read_as_shown_stored_and_written_back_as_it_was(value, number_format, text):
    [row] = read_table(with_cell(value, number_format), EXPECTED)
    cell = written(unpack_cells(pack_cells(row.cells)))
    assert (row.cells["titre"], cell.value, cell.number_format) == (text, value, number_format)


@pytest.mark.parametrize(("link", "kept"), [("https://example.org/?a=1&b=2", True), ("file:///tool.exe", False)])
def test_a_link_to_the_web_is_kept(link, kept):
    [row] = read_table(with_cell("Voir", "General", link), EXPECTED)
    cell = written(row.cells)
    assert (cell.value, cell.number_format) == ("Voir", "General")
    assert (cell.hyperlink and cell.hyperlink.target) == (link if kept else None)


def test_an_xls_keeps_its_formats_too():
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Offres")
    sheet.write(0, 0, "titre")
    sheet.write(1, 0, 42, xlwt.easyxf(num_format_str="00000"))
    sheet.write(2, 0, date(2026, 3, 4), xlwt.easyxf(num_format_str="dd/mm/yyyy"))
    padded, dated = (row.cells for row in read_table(saved(workbook), EXPECTED))
    assert (padded["titre"], written(dated).value) == ("00042", datetime(2026, 3, 4))


def test_a_cut_cell_is_said_on_the_way_out_and_on_the_way_in():
    warnings = []
    cell = written({"titre": "é" * 40_000}, warn=warnings.append)
    assert len(cell.value) == 32_767 and "cut at" in cell.value and len(warnings) == 1
    assert "cut longer texts" in read_table(with_cell(cell.value, "General"), EXPECTED).notes[0]


def test_the_limit_on_cells_covers_all_the_sheets_together():
    workbook = openpyxl.Workbook()
    for _sheet in range(4):
        sheet = workbook.create_sheet()
        sheet["A1"] = sheet["CV190000"] = "titre"
    with pytest.raises(UserError, match="spans more than"):
        read_table(saved(workbook))


@pytest.mark.parametrize(("value", "number_format"), [(1e12, "[h]:mm"), (-1e20, "dd/mm/yyyy")])
def test_an_overflowing_date_is_refused_with_its_row(value, number_format):
    with pytest.raises(UserError, match="Row 3 holds a date"):
        list(read_table(with_cell(value, number_format), EXPECTED))
