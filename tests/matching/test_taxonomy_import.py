"""Choosing a taxonomy's columns: on the command line, in the API and in the browser."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from playwright.sync_api import expect
from rest_framework.test import APIClient

from matching.files.items import Item
from matching.models import Taxonomy
from matching.taxonomies import store_taxonomy
from tests.accessibility import serious_findings

HOUSE = (
    "Nos métiers\n\nCode famille;Famille;Code;Intitulé\nK;Cuisine;J1;Chef\nK;Cuisine;J2;Commis\nS;Salle;J3;Serveur\n"
)
BOARD = "x,y,z\nB1,Cooking,Cuisine\nB2,Dining room,Salle\n"


@pytest.fixture
def paths(db, tmp_path):
    for name, text in (("house", HOUSE), ("board", BOARD)):
        (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
    return tmp_path / "house.csv", tmp_path / "board.csv"


@pytest.mark.parametrize(
    "options",
    [("--map", "label=Famille", "label=z"), ("--source-map", "label=Famille", "--target-map", "label=z")],
)
def test_match_takes_columns_for_each_file_and_says_which_it_used(paths, capsys, options):
    call_command("match", *paths, *options)
    out, err = capsys.readouterr()
    assert [(row["id"], row["code"]) for row in map(json.loads, out.splitlines())] == [("K", "B1"), ("S", "B2")]
    assert "house.csv: 2 leaves. Columns: code=Code famille, label=Famille." in err
    assert "board.csv: 2 leaves. Columns: code=x, label=z." in err


def test_a_column_that_neither_file_has_is_refused(paths):
    with pytest.raises(CommandError, match="no column “Poste”"):
        call_command("match", *paths, "--map", "label=Poste")


def test_import_mapping_stores_the_chosen_columns(paths, tmp_path):
    (tmp_path / "done.csv").write_text("source_code,target_code\nJ1,B1\n")
    call_command("import_mapping", *paths, tmp_path / "done.csv", "--map", "label=z", "--target-header-row", "1")
    assert [item.label for item in Taxonomy.objects.get(name="board").items] == ["Cuisine", "Salle"]


def test_the_api_previews_then_stores_with_the_chosen_columns(person):
    api = APIClient()
    api.force_authenticate(person("annotator"))

    def sent(text):
        return SimpleUploadedFile("house.csv", text.encode())

    preview = api.post("/api/v1/taxonomies/file/", {"file": sent(HOUSE), "dry_run": True}).json()
    assert preview["leaves"][0] == {"code": "J1", "label": "Chef", "ancestors": ["Cuisine"]}
    assert "Nos métiers" in preview["notes"][0]
    assert not Taxonomy.objects.exists()
    stored = api.post("/api/v1/taxonomies/file/", {"file": sent(HOUSE), "map": ["label=Famille"], "header_row": 3})
    assert (stored.status_code, stored.json()["size"], stored.json()["columns"]["code"]) == (201, 2, ["Code famille"])
    pair = {"source_file": sent(HOUSE), "target_file": sent(BOARD), "target_map": "label=z"}
    assert "target_file: 2 leaves. Columns: code=x, label=z." in api.post("/api/v1/match/", pair).json()["notes"]


def choose(page, name, text):
    page.get_by_label("File").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


@pytest.mark.django_db(transaction=True)
def test_the_preview_follows_the_columns_and_what_it_shows_is_stored(page_as):
    store_taxonomy("house", [Item("a", "Autre")])
    page = page_as("annotator")
    page.goto("/matching/taxonomies/")
    preview = page.locator("#preview")
    choose(page, "house.csv", HOUSE)
    expect(preview).to_contain_text("3 leaves will be read")
    expect(preview).to_contain_text("already named “house”")
    expect(page.locator("#skipped")).to_contain_text("Nos métiers")
    assert serious_findings(page) == []
    page.get_by_label("Label", exact=True).select_option(label="Famille · Cuisine")
    expect(preview).to_contain_text("Columns: code=Code famille, label=Famille.")
    page.get_by_label("Name", exact=True).fill("Families")
    page.keyboard.press("Tab")
    expect(preview).not_to_contain_text("already named")
    assert Taxonomy.objects.count() == 1
    page.get_by_role("button", name="Import the file").click()
    expect(page.get_by_role("status").first).to_contain_text("Families is ready: 2 leaves. Columns: code=Code famille")
    assert Taxonomy.objects.get(name="Families").items == [Item("K", "Cuisine"), Item("S", "Salle")]


@pytest.mark.django_db(transaction=True)
def test_the_header_row_can_be_changed_and_another_file_starts_afresh(page_as):
    page = page_as("annotator")
    page.goto("/matching/taxonomies/")
    preview = page.locator("#preview")
    choose(page, "list.csv", "Achats\n\n<b>Vente</b>\n")
    expect(preview).to_contain_text("1 leaf will be read")
    for typed, said in (("2", "Row 2 is empty"), ("-1", "greater than or equal to 0"), ("0", "2 leaves will be read")):
        page.get_by_label("Header row").fill(typed)
        page.keyboard.press("Tab")
        expect(page.locator(".taxonomy-import")).to_contain_text(said)
    expect(preview).to_contain_text("<b>Vente</b>")
    choose(page, "house.csv", HOUSE)
    expect(preview).to_contain_text("Columns: code=Code, label=Intitulé, level=Famille.")
