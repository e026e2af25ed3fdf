import time
from datetime import UTC, datetime

import pytest
from django.core.management import call_command

from ontology import download
from ontology.download import download_export
from ontology.export import read_export
from ontology.models import Edition
from romulus.errors import UserError
from tests.ontology.exports import V4, served, write_export

NOTICE = (
    "Numéro de version : 62\r\nDate de validation : 14/09/2026\r\n"
    "Date de publication : 19/10/2026\r\nTitre/commentaire : ROME 4.0 version 62\r\n"
)


def busy(request):
    request.send_error(503)


def silent(request):
    time.sleep(2)


def hanging_up(request):
    pass


def cut_short(request):
    request.send_response(200)
    request.send_header("Content-Length", "1000")
    request.end_headers()
    request.wfile.write(b"PK")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    monkeypatch.setattr(download, "SILENCE_SECONDS", 1)
    return write_export(tmp_path / "rome.zip", V4, "v462").parent


@pytest.mark.parametrize("fault", [busy, silent, hanging_up, cut_short])
def test_a_passing_fault_is_reported_and_tried_again(folder, fault):
    said = []
    with served(folder, [fault]) as address:
        assert download_export(f"{address}/rome.zip", "parent", said.append).version == "v462"
    assert [line.endswith("Trying again.") for line in said] == [True]


def test_it_gives_up_after_three_attempts(folder):
    with served(folder, [busy] * 3) as address, pytest.raises(UserError, match="Service Unavailable"):
        download_export(f"{address}/rome.zip", "parent")


def test_a_wrong_address_is_not_tried_again(folder):
    with served(folder) as address, pytest.raises(UserError, match="not found"):
        download_export(f"{address}/missing.zip", "parent", pytest.fail)


@pytest.mark.parametrize(
    ("notice", "dated"),
    [
        (NOTICE.encode(), "2026-10-19"),
        (NOTICE.encode("cp1252"), "2026-10-19"),
        (b"v462, 2026-10-19", "2026-10-19"),
        (b"Version 62", "loaded on 2030-01-02"),
    ],
)
def test_the_credit_takes_only_the_date_of_publication_from_the_notice(tmp_path, notice, dated):
    record = read_export(write_export(tmp_path / "rome.zip", V4, "v462", notice))
    edition = Edition(version=record.version, published=record.published, loaded_at=datetime(2030, 1, 2, tzinfo=UTC))
    assert edition.credit == f"ROME v462 ({dated}), France Travail, Licence Ouverte"


@pytest.mark.django_db
@pytest.mark.parametrize(("level", "codes"), [("parent", ["D1102", "F1999"]), ("fine", ["D1199", "F1999"])])
def test_codes_that_the_default_weights_never_saw_are_given(tmp_path, settings, client_as, level, codes):
    """One is a new job of a known family, the other a new family in a new domain."""
    additions = {
        "cr_gd_dp": ["D1199|Bretzelier|Commerce|Alimentation", "F1999|Monteur de yourtes|Construction|Habitat léger"],
        "referentiel_code_rome": ["D1199|D1102", "F1999|F1999"],
        "referentiel_appellation": ["5|D1199|D1102|Bretzelier / Bretzelière", "6|F1999|F1999|Monteur de yourtes"],
    }
    tables = {name: lines + additions.get(name, []) for name, lines in V4.items()}
    write_export(tmp_path / "rome.zip", tables, "v462", NOTICE)
    with served(tmp_path) as address:
        settings.ROME_URL = f"{address}/rome.zip"
        call_command("setup", "--level", level)

    client, offers = client_as("recruiter"), [{"title": "Bretzelière (H/F)"}, {"title": "Monteuse de yourte"}]
    answers = client.post("/api/v1/categorize/batch/", {"offers": offers}, "application/json").json()["results"]
    assert [answer["code"] for answer in answers] == codes
    assert [answer["rome4_code"] for answer in answers] == ["D1199", "F1999"]
    assert "(2026-10-19), France Travail, Licence Ouverte</footer>" in client.get("/offers/").text
