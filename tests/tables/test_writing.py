import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from romulus.errors import UserError
from romulus.tables import Expectation, read_table, save_table, table_chunks

FORMULAS = ["=1+1", "+33 1", "-2+3", "@SUM(A1)", "\t=1", " =1", "{=1}", "<r><t>x</t></r>"]


def written(file_format, rows):
    return b"".join(table_chunks(file_format, list(rows[0]), rows))


def test_csv_is_as_french_excel_expects():
    content = written("csv", [{"métier": "Maçon; chef", "Ĉ": 0.97, "codes": ["A", "B"], "vide": None, "x": "-1.5"}])
    assert content.decode() == '\ufeff"métier";"Ĉ";"codes";"vide";"x"\r\n"Maçon; chef";"0,97";"A, B";"";"-1.5"\r\n'


def test_no_csv_cell_starts_a_formula():
    content = written("csv", [{"=header": formula} for formula in FORMULAS]).decode("utf-8-sig")
    assert not any(row[0].lstrip().startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(content)))


def test_xlsx_cells_are_text_or_numbers_and_never_formulas():
    content = written("xlsx", [{"=header": value} for value in [*FORMULAS, "007", 0.5]])
    found = [row[0] for row in openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows()]
    assert [cell.data_type for cell in found] == ["s"] * (len(FORMULAS) + 2) + ["n"]
    assert [cell.value.strip() for cell in found[1:-1]] == [*map(str.strip, FORMULAS), "007"]


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "jsonl"])
@given(st.lists(st.text("aé€0'\"=+-@;,|\n \t<&", max_size=12), min_size=1, max_size=4))
def test_what_is_written_reads_back_the_same(file_format, values):
    rows = [
        {"id": f"00{number}", "métier": "Pâtissière à Nîmes, dès cet été", "note": value}
        for number, value in enumerate(values)
    ]
    table = read_table(io.BytesIO(written(file_format, rows)), Expectation(lambda names: "id" in names))
    assert [row.cells for row in table] == rows


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    def rows():
        yield {"a": "new"}
        raise UserError("damaged")

    path = tmp_path / "out.jsonl"
    assert save_table(path, ["a"], [{"a": "old"}]) == 1
    with pytest.raises(UserError):
        save_table(path, ["a"], rows())
    assert [file.read_text() for file in tmp_path.iterdir()] == ['{"a": "old"}\n']
