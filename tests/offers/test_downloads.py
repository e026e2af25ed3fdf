import io
from datetime import timedelta

import openpyxl
import pytest
from django.urls import reverse
from django.utils import timezone

from offers import downloads
from offers.deletion import delete_import
from romulus.background.models import ResultChunk, Run
from romulus.background.runs import execute
from tests.accessibility import serious_findings
from tests.api.conftest import api_as  # noqa: F401
from tests.factories import finish_runs
from tests.offers.files import BAKER, MASON, imported, row


@pytest.fixture
def upload(edition, monkeypatch):
    monkeypatch.setattr(downloads, "LARGE_ROWS", 1)
    return imported([row("1", BAKER, note="x" * 40_000), row("2", MASON, note="")])


def first_column(content):
    return [cell.value for cell in openpyxl.load_workbook(io.BytesIO(content)).active["A"]]


def test_a_large_workbook_is_prepared_once_and_for_its_asker_alone(upload, client_as):
    client, url = client_as("recruiter"), reverse("offers:own_file", args=[upload.pk])
    page = client.get(url, {"format": "xlsx"}).url
    assert client.get(url, {"format": "xlsx"}).url == page
    assert client.get(f"{page}file/").status_code == 409
    finish_runs()
    assert "Cells cut at 32767 characters" in client.get(page).text
    assert first_column(client.get(f"{page}file/").getvalue()) == ["id", "1", "2"]
    assert client_as("admin").get(f"{page}file/").status_code == 404
    delete_import(upload)
    assert client.get(f"{page}file/").status_code == 409


def test_small_workbooks_and_other_formats_come_at_once(upload, client_as):
    client, url = client_as("recruiter"), reverse("offers:export")
    assert first_column(client.get(url, {"format": "xlsx", "external_id": "2"}).getvalue()) == ["id", "2"]
    assert client.get(url, {"format": "csv"}).streaming


def test_the_api_prepares_a_filtered_export_on_request(upload, api_as):  # noqa: F811
    api, url = api_as("recruiter"), reverse("api:offers_export")
    assert first_column(api.get(f"{url}?format=xlsx").getvalue()) == ["id", "1", "2"]
    assert api.get(f"{url}?background=true&status=lost").status_code == 400
    started = api.get(f"{url}?format=xlsx&background=true&external_id=2")
    assert (started.status_code, started.json()["file"]) == (202, None)
    finish_runs()
    assert first_column(api.get(api.get(started["Location"]).json()["file"]).getvalue()) == ["id", "2"]


def test_an_interrupted_export_starts_afresh_and_an_old_one_is_discarded(upload, person):
    run = downloads.Download("offers", "xlsx").prepare(person("recruiter"))
    ResultChunk.objects.create(run=run, content=b"half of a file")
    execute(run.pk)
    run.refresh_from_db()
    downloads.discard_old_exports()
    assert downloads.send_prepared(run).getvalue().startswith(b"PK")
    Run.objects.update(finished_at=timezone.now() - timedelta(minutes=61))
    downloads.discard_old_exports()
    assert not ResultChunk.objects.exists()


def test_a_prepared_workbook_is_downloaded_in_a_browser(upload, page_as):
    page = page_as("recruiter")
    page.goto(reverse("offers:list"))
    page.get_by_role("link", name="Excel").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert first_column(download.value.path().read_bytes()) == ["id", "1", "2"]
    assert serious_findings(page) == []
