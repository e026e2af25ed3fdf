import io
import json

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from romulus.errors import UserError
from romulus.tables import Expectation, limits, read_table
from romulus.tables.text import BLOCK

EXPECTED = Expectation(lambda names: len({"titre", "texte"} & set(names)), json_ld_type="JobPosting")
GRID = [["titre", "texte"], ["Pâtissier", "Crèmes, gâteaux; l’été | à 5 €"], ["Maçon", "Gros œuvre"]]
RECORDS = [dict(zip(GRID[0], row, strict=True)) for row in GRID[1:]]


def read(content):
    return list(read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), EXPECTED))


def cells(content):
    return [row.cells for row in read(content)]


def xlsx(**sheets):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(file)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ";,\t|")
def test_any_usual_separator_and_encoding_reads_the_same(separator, encoding):
    content = "\r\n".join(separator.join(f'"{cell}"' for cell in row) for row in GRID)
    assert cells(content.encode(encoding)) == RECORDS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_far_down_the_file(encoding):
    content = "titre\n" + "Vendeur en boulangerie\n" * (BLOCK // 20) + "Pâtissier à Nîmes\n"
    assert cells(content.encode(encoding))[-1] == {"titre": "Pâtissier à Nîmes"}


def test_a_short_file_with_a_salary_is_still_utf_8():
    assert cells("titre;texte\nPâtissier;1800€\n") == [{"titre": "Pâtissier", "texte": "1800€"}]


def test_a_character_across_two_blocks_does_not_change_the_encoding():
    start = "titre\n" + "Pâtissier en laboratoire\n" * (BLOCK // 27)
    content = start + "\n" * (BLOCK - len(start.encode()) - 1) + "Ébéniste\n"
    assert cells(content)[-1] == {"titre": "Ébéniste"}


def test_a_title_empty_rows_and_a_repeated_header_are_passed_over():
    rows = read("Offres de mars, région Sud\n\ntitre;texte\n;\nMaçon;Murs\ntitre;texte\nBoucher;Viande\n")
    assert [(row.number, row.cells["titre"]) for row in rows] == [(5, "Maçon"), (7, "Boucher")]


def test_facts_about_the_file_are_not_its_header():
    assert cells("titre;texte\n\ntitre;ville;paie\nMaçon;Pau;1\n") == [{"titre": "Maçon", "ville": "Pau", "paie": "1"}]


def test_a_single_column_may_hold_commas():
    assert cells("titre\nVendeur, vendeuse\nServeur, serveuse\n")[0] == {"titre": "Vendeur, vendeuse"}


def test_unnamed_and_repeated_columns_get_names_of_their_own():
    assert cells(",titre,titre\n1,a,b\n") == [{"column 1": "1", "titre": "a", "titre (3)": "b"}]


def test_a_damaged_row_spoils_only_itself():
    rows = read('titre;texte\nA;"ouvert\nB;b\nC;c;de trop\n"Chef" de rang;d\nE;e\n')
    assert [bool(row.problem) for row in rows] == [True, False, True, False, False]
    assert rows[-1].cells == {"titre": "E", "texte": "e"}


def test_xlsx_xls_and_ods_read_the_same():
    old, old_file = xlwt.Workbook(), io.BytesIO()
    old_sheet = old.add_sheet("Offres")
    document, open_file, open_sheet = opendocument.OpenDocumentSpreadsheet(), io.BytesIO(), table.Table(name="Offres")
    for number, row in enumerate(GRID):
        open_sheet.addElement(open_row := table.TableRow())
        for column, value in enumerate(row):
            old_sheet.write(number, column, value)
            open_row.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(text.P(text=value))
    old.save(old_file)
    document.spreadsheet.addElement(open_sheet)
    document.write(open_file)
    assert cells(xlsx(Offres=GRID)) == cells(old_file.getvalue()) == cells(open_file.getvalue()) == RECORDS


def test_the_sheet_with_the_offers_is_found_and_the_others_are_named():
    content = xlsx(Notice=[["Lisez-moi"]] * 9, Offres=[[], ["titre", "n"], ["Maçon", 12]])
    found = read_table(io.BytesIO(content), EXPECTED)
    assert [(row.number, row.cells) for row in found] == [(3, {"titre": "Maçon", "n": "12"})]
    assert "Notice" in found.notes[0]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=1),
        "\n".join(map(json.dumps, RECORDS)),
        "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
        json.dumps({"filtres": [{"nom": "x" * 500}], "data": {"resultats": RECORDS}}),
        "".join(json.dumps({"resultats": [record]}, indent=1) for record in RECORDS),
        json.dumps(dict(enumerate(RECORDS))),
        json.dumps({name: {n: record[name] for n, record in enumerate(RECORDS)} for name in GRID[0]}),
        json.dumps(json.dumps(RECORDS)),
    ],
)
def test_records_are_found_however_json_wraps_them(content):
    assert cells(content) == RECORDS


def test_a_large_json_document_is_streamed(monkeypatch):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 2 * BLOCK)
    assert cells(json.dumps({"pages": [1, 2], "resultats": RECORDS * 8000})) == RECORDS * 8000


def test_nested_values_are_flattened_and_numbers_kept_as_written():
    content = (
        '{"titre": "A", "id": 1.10, "vide": NaN, "lieu": {"ville": "Pau"}, "langues": [{"nom": "x"}, {"nom": "y"}]}'
    )
    assert cells(content) == [{"titre": "A", "id": "1.10", "vide": "", "lieu.ville": "Pau", "langues.nom": "x\ny"}]


def test_a_damaged_json_line_spoils_only_itself():
    rows = read('{"titre": \n{"titre": "A"}\n\n42\n{"titre": "B"}\n')
    assert [(row.number, bool(row.problem)) for row in rows] == [(1, True), (2, False), (4, True), (5, False)]


def test_json_ld_gives_only_the_wanted_type():
    posting = {"@type": "JobPosting", "titre": "A"}
    graph = [{"@type": "WebPage", "titre": "B", "texte": "C"}, posting, {"itemListElement": [{"item": posting}]}]
    assert cells(json.dumps({"@graph": graph})) == [posting, posting]


@pytest.mark.parametrize("count", [1, 3])
def test_the_items_of_a_feed_are_told_from_its_channel(count):
    item = "<item id='07'><j:titre>Maçon</j:titre><texte><![CDATA[<p>Monter des murs</p>]]></texte></item>"
    content = f"\n<?xml version='1.0'?><rss xmlns:j='urn:j'><channel><titre>Flux</titre>{item * count}</channel></rss>"
    assert cells(content) == [{"id": "07", "titre": "Maçon", "texte": "<p>Monter des murs</p>"}] * count


def test_markup_inside_an_xml_field_is_kept_as_html():
    content = "<jobs><job><field name='titre'>A\x0b</field><texte>Un <b>b</b> &lt; c</texte></job></jobs>"
    assert cells(content)[0] == {"titre.name": "titre", "titre": "A", "texte": "Un <b>b</b> &lt; c"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("%PDF-1.7", "PDF"),
        ("titre\nMaçon\n".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("titre\nVendeur\n".encode("utf-16-be"), "UTF-16 with no byte-order mark"),
        ("<!DOCTYPE html><p>", "HTML"),
        ('[{"titre": "A"},', "damaged at line 1"),
        ("<jobs><job><titre>A</job>", "damaged"),
        (b"PK\x03\x04 cut short", "damaged workbook"),
        (
            ("titre\n" + "Pâtissier en laboratoire\n" * (BLOCK // 10)).encode() + b"\xe9t\xe9\n",
            "mixes several encodings",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)
