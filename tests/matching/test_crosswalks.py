"""Exports of offers add the codes of a taxonomy matched to the ROME."""

import io
import json
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command
from rest_framework.test import APIClient

from matching.decisions import decide, open_matching
from matching.files.items import Item
from matching.taxonomies import store_rome, store_taxonomy
from offers.exports import export_offers
from offers.models import Offer
from offers.records import OfferText
from ontology.editions import activate_edition, store_edition
from ontology.records import JobRecord
from romulus.tables import read_table
from tests.factories import JOBS, finish_runs, make_offer, small_edition
from tests.offers.files import imported, row

FAMILIES = [Item("01", "Bouche"), Item("02", "Gros œuvre"), Item("03", "Artisanat")]


@pytest.fixture
def upload(edition, person):
    rome = store_rome()
    baker, mason = rome.positions["D1102"], rome.positions["F1703"]
    matching = open_matching(rome, store_taxonomy("Familles 2021", FAMILIES), answers={baker: [0, 2], mason: [1]})
    decide(matching, "M1203", None, person("annotator"))
    return imported([row(code, JOBS[code]) for code in ("D1102", "F1703", "M1203", "J1506")])


def cells(rows, prefix):
    return [tuple(each[f"{prefix}_{part}"] for part in ("code", "label", "decision")) for each in rows]


def exported(*names):
    return list(export_offers(Offer.objects.all(), "jsonl", names).rows)


def test_the_command_and_the_api_add_every_target_and_say_why_there_is_none(upload, person, tmp_path):
    expected = [
        ("01 | 03", "Bouche | Artisanat", "validated"),
        ("02", "Gros œuvre", "validated"),
        (None, None, "no_category"),
        (None, None, "review"),
    ]
    call_command("export", tmp_path / "out.jsonl", "--taxonomy", "familles-2021")
    assert cells(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()), "familles_2021") == expected
    api = APIClient()
    api.force_authenticate(person("recruiter"))
    for route, prefix in (("offers", "familles_2021"), (f"imports/{upload.pk}", "romulus_familles_2021")):
        lines = api.get(f"/api/v1/{route}/export/", {"taxonomy": "Familles 2021"}).getvalue().splitlines()
        assert cells(map(json.loads, lines), prefix) == expected


def test_an_unknown_name_is_refused_with_those_that_there_are(upload, client_as, tmp_path):
    with pytest.raises(CommandError, match="Those that are: Familles 2021"):
        call_command("export", tmp_path / "out.csv", "--taxonomy", "isco")
    assert not (tmp_path / "out.csv").exists()
    for route in ("/offers/export/", f"/imports/{upload.pk}/file/", "/api/v1/offers/export/"):
        refused = client_as("recruiter").get(route, {"taxonomy": "isco"})
        assert refused.status_code == 400
    assert "Those that are: Familles 2021" in refused.json()["error"]["message"]


def test_a_house_list_is_read_backwards_and_overwrites_no_column(upload, person):
    house = [Item("P1", "Boulanger"), Item("P2", "Tourier"), Item("P3", "Zzyzx"), Item("P4", "Comptable")]
    matching = open_matching(store_taxonomy("Parent", house), store_rome())
    for code in ("P2", "P3"):
        decide(matching, code, "D1102", person("annotator"))
    finish_runs()
    rows = exported("Parent", "Familles 2021")
    assert cells(rows, "parent_2")[:3] == [
        ("P2 | P3", "Tourier | Zzyzx", "validated"),
        (None, None, None),
        ("P4", "Comptable", "auto"),
    ]
    assert (rows[0]["parent_code"], rows[1]["familles_2021_code"]) == ("D1102", "02")


def test_a_matching_with_rome_4_is_read_by_the_job_and_not_by_a_code_that_looks_alike(db):
    jobs = (JobRecord("F1619", "Couvreur", (), ()), JobRecord("F1610", "Installateur photovoltaïque", (), ()))
    record = small_edition(("F1610", "D1102"))
    categories = tuple(replace(each, jobs=jobs) if each.code == "F1610" else each for each in record.categories)
    activate_edition(store_edition(replace(record, categories=categories)))
    finish_runs()
    make_offer(OfferText("Couvreur"))
    rome_4 = store_taxonomy("ROME 4.0", [Item(job.code, job.label) for job in jobs])
    open_matching(rome_4, store_taxonomy("Familles", FAMILIES), answers={0: [1], 1: [2]})
    assert [(each["code"], each["familles_code"]) for each in exported("Familles")] == [("F1610", "02")]


@pytest.mark.django_db(transaction=True)
def test_the_browser_downloads_the_filtered_list_with_the_chosen_codes(upload, page_as):
    page = page_as("recruiter")
    page.goto("/offers/?domain=F")
    page.get_by_label("Codes to export").select_option("Familles 2021")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    rows = read_table(io.BytesIO(download.value.path().read_bytes()))
    assert [each.cells["familles_2021_code"] for each in rows] == ["02"]
