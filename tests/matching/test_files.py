import io

import openpyxl
import pytest

from matching.files import taxonomies
from matching.files.items import Item
from matching.files.mappings import read_mapping
from matching.files.taxonomies import read_taxonomy
from romulus.errors import UserError
from tests.matching.samples import SOURCE, TARGET

TREE = [Item("1", "Web", ("Tech",)), Item("2", "Réseaux", ("Tech",)), Item("3", "Paie", ("RH",))]


def file(text, encoding="utf-8"):
    return io.BytesIO(text.replace("/", "\n").encode(encoding))


@pytest.mark.parametrize(
    "text",
    [
        "code,label,parent/T,Tech,/1,Web,T/2,Réseaux,T/R,RH,/3,Paie,R",
        "code,label,parent/1,Web,T/2,Réseaux,T/3,Paie,R/R,RH,/T,Tech,",
        "code,label,parent/T,Tech,/1,Web,Tech/2,Réseaux,Tech/R,RH,/3,Paie,RH",
        "code,label,parent/1,Web,Tech/2,Réseaux,Tech/3,Paie,RH",
        "code,label,parent_code,parent_label/1,Web,T,Tech/2,Réseaux,T,Tech/3,Paie,R,RH",
        "id,name,parentId,parentName/1,Web,2,Tech/2,Réseaux,2,Tech/3,Paie,1,RH",
        "Nos métiers//Libellé;Code;Libellé du parent/ Web ;1;Tech//Réseaux;2;Tech/Paie;3;RH",
        "code,level 1,level 2/1,Tech,Web/2,Tech,Réseaux/3,RH,Paie",
        "Niveau 2,Niveau 1,Code/Web,Tech,1/Réseaux,,2/Paie,RH,3",
        "code,L1,L2/,Tech,/1,,Web/2,,Réseaux/,RH,/3,,Paie",
        "Code famille,Famille,Code métier,Métier/T,Tech,1,Web/T,Tech,2,Réseaux/R,RH,3,Paie",
        "code,libellé,domaine/1,Web,Tech/2,Réseaux,Tech/3,Paie,RH",
    ],
)
def test_every_layout_gives_the_same_leaves(text):
    assert read_taxonomy(file(text)) == read_taxonomy(file(text, "cp1252")) == TREE


def test_a_spreadsheet_is_read_with_its_numbers_as_codes():
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [("code", "label", "parent"), *((int(item.code), item.label, *item.ancestors) for item in TREE)]:
        workbook.active.append(row)
    workbook.save(saved)
    assert read_taxonomy(saved) == TREE


def test_without_codes_the_path_is_the_code():
    assert read_taxonomy(file("label/CDI/CDD")) == [Item("CDI", "CDI"), Item("CDD", "CDD")]
    assert read_taxonomy(file("level 1,level 2/Tech,Web/RH,")) == [
        Item("Tech > Web", "Web", ("Tech",)),
        Item("RH", "RH"),
    ]


def test_a_deep_tree_keeps_its_path_and_the_engine_sees_the_nearest_parent():
    (leaf,) = read_taxonomy(file("code,label,parent/c,Web,b/b,Logiciel,a/a,Tech,"))
    assert (leaf.ancestors, leaf.leaf) == (("Tech", "Logiciel"), ("Web", "Logiciel"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("code,label/A,Un/B,Deux//A,Trois", "Row 5: duplicate code “A”, already used in row 2"),
        ("code,label,parent/A,Un,/A,Deux,", "Row 3: duplicate code “A”"),
        ("code,label,parent/A,Un,/B,Deux,Z", "Row 3: missing parent.*“Z”"),
        ("code,label,parent/B,Deux,Z9", "Row 2: missing parent"),
        ("code,label,parent_code,parent_label/A,Un,P,Père/B,Deux,Z,", "Row 3: missing parent"),
        ("code,label,parent/R,Racine,/A,Un,B/B,Deux,A", "Row 3: .*cycle: A → B → A"),
        ("code,label,parent_code,parent_label/A,Un,B,Deux/B,Deux,A,Un", "Row 2: .*cycle"),
        ("code,label,parent/A,Un,A", "Row 2: .*cycle: A → A"),
        ("level 1,level 2/,Web", "Row 2: missing parent"),
        ("code,label/A,", "Row 2: the label is empty"),
        ("code,label/A,Un/,Deux", "Row 3: the code is empty"),
        ("code,label/A,Un,deux/B,Trois/C,Quatre", "Row 2: .*more cells"),
        (f"code,label/A,{'x' * 1001}", "Row 2: .*longer than 1000"),
        ("foo,bar/A,Un", "No column of labels among: foo, bar"),
        ("code,label", "no item"),
    ],
)
def test_a_faulty_taxonomy_gets_a_message_that_names_the_cause(text, message):
    with pytest.raises(UserError, match=message):
        read_taxonomy(file(text))


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(taxonomies, "MOST_ROWS", 2)
    with pytest.raises(UserError, match="at most 2 rows"):
        read_taxonomy(file("label/a/b/c"))


@pytest.mark.parametrize(
    "text",
    [
        "source_code,target_code/S1,T1/S4,T5/S4,T6/S4,T5/S5,",
        "Libellé cible;Code cible;Code source/x;t1;s1/x;T5;S4/x;T6;S4",
        "source,target/Comptabilité générale,T1/S4,Pose de carrelage/S4,T6",
    ],
)
def test_a_mapping_keeps_every_right_target_and_skips_blanks(text):
    assert read_mapping(file(text), SOURCE, TARGET) == {0: [0], 3: [4, 5]}


def test_of_an_export_only_peoples_decisions_are_taken():
    text = "id,code,decision/S1,T1,auto/S2,T7,validated/S3,T2,review/S6,,no_category"
    assert read_mapping(file(text), SOURCE, TARGET) == {1: [6], 5: []}


def test_leading_zeros_that_a_spreadsheet_dropped_are_forgiven():
    assert read_mapping(file("source,target/110,T1"), [Item("0110", "Armée")], TARGET) == {0: [0]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,target/S1,T1/S9,T1", "Row 3: “S9” is not a leaf of the source"),
        ("source,target/S1,T9", "Row 2: “T9” is not a leaf of the target"),
        ("a,b/S1,T1", "No source_code and target_code"),
        ("source,target/S1,", "no validated match"),
    ],
)
def test_a_faulty_mapping_gets_a_message_that_names_the_cause(text, message):
    with pytest.raises(UserError, match=message):
        read_mapping(file(text), SOURCE, TARGET)
