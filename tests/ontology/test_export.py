import zipfile

import pytest

from ontology import export_files
from ontology.export import read_export
from ontology.lexicon import known_parents
from ontology.records import CATEGORY_FIELDS
from ontology.starter import read_starter
from romulus.errors import UserError
from tests.ontology.exports import V3, V4, write_export


@pytest.fixture
def v3(tmp_path):
    return write_export(tmp_path / "v3.zip", V3, "v344")


@pytest.fixture
def v4(tmp_path):
    return write_export(tmp_path / "v4.zip", V4, "v461")


def test_a_v3_export_fills_the_fourteen_fields(v3):
    bakery = read_export(v3).categories[0]
    assert tuple(bakery.texts) == CATEGORY_FIELDS
    assert {field: texts for field, texts in bakery.texts.items() if texts} == {
        "title": ("Boulangerie",),
        "job_titles": ("Boulanger / Boulangère",),
        "definition": ("Fait le pain à l'aube.",),
        "basic_activities": ("Pétrir la pâte",),
        "specific_activities": ("Tenir la caisse",),
        "basic_knowledge": ("Levains",),
        "structures": ("Fournil",),
        "professional_domain": ("Alimentation",),
        "grand_domain": ("Commerce",),
    }


def test_a_folder_reads_like_its_zip(v3, tmp_path):
    zipfile.ZipFile(v3).extractall(tmp_path / "unpacked" / "inner")
    assert read_export(tmp_path / "unpacked") == read_export(v3)


def test_rome_4_folds_each_job_title_by_its_own_parent(v4):
    bakery, masonry = read_export(v4).categories
    assert [title.code for title in bakery.job_titles] == ["1", "3"]
    assert [title.code for title in masonry.job_titles] == ["2", "4"]
    assert bakery.texts["definition"] == ("Fait le pain.", "Fait les croissants.")
    assert bakery.label == "Boulangerie - viennoiserie"


def test_the_fine_level_keeps_every_category(v4):
    assert [category.code for category in read_export(v4, "fine").categories] == ["D1102", "D1190", "F1703"]


def test_v3_has_no_fine_level(v3):
    with pytest.raises(UserError, match="no fine level"):
        read_export(v3, "fine")


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({}, "not a ROME CSV export"),
        ({name: lines for name, lines in V3.items() if name != "texte"}, "lacks unix_texte_v344"),
        (V3 | {"texte": ["code|text"]}, "has no column code_rome"),
        (V3 | {"cr_gd_dp": V3["cr_gd_dp"][:1]}, "lists no category"),
    ],
)
def test_a_broken_export_is_refused_with_the_cause(tmp_path, tables, message):
    with pytest.raises(UserError, match=message):
        read_export(write_export(tmp_path / "broken.zip", tables, "v344"))


def test_an_oversized_table_is_refused(v3, monkeypatch):
    monkeypatch.setattr(export_files, "MAX_TABLE_BYTES", 50)
    with pytest.raises(UserError, match="over the limit"):
        read_export(v3)


def test_every_starter_category_is_complete():
    for category in read_starter().categories:
        assert len(set(category.job_titles)) >= 3, category.code
        assert all(category.texts[field] for field in ("definition", "basic_activities", "basic_knowledge"))


def test_the_starter_has_the_codes_and_names_of_v344(shared):
    official = read_export(shared / "rome/rome-v344-csv.zip")
    assert [(c.code, c.label) for c in read_starter().categories] == [(c.code, c.label) for c in official.categories]
    assert all(any(category.texts[field] for category in official.categories) for field in CATEGORY_FIELDS)


def test_v461_folds_onto_the_starters_codes(shared):
    official = read_export(shared / "rome/rome-v461-csv.zip")
    assert [c.code for c in official.categories] == [c.code for c in read_starter().categories]
    assert len(official.parents) == 1911
    assert known_parents() == {code: parent for code, parent in official.parents.items() if code != parent}
