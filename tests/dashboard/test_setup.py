import pytest
from django.contrib.auth.models import Group
from django.core.management import CommandError, call_command

from categorizer.models import ModelVersion
from offers.validations import validations
from ontology.catalogue import active_catalogue
from ontology.editions import active_edition
from ontology.models import Edition
from tests.factories import JOBS, make_offer, record_decision, small_edition
from tests.ontology.exports import V3, V4, served, write_export

pytestmark = pytest.mark.django_db


@pytest.fixture
def exports(tmp_path):
    write_export(tmp_path / "v3.zip", V3, "v344")
    write_export(tmp_path / "v4.zip", V4, "v461")
    return tmp_path


def test_running_it_twice_changes_nothing(exports, capsys):
    for arguments in (["--rome", exports / "v3.zip"], ["--rome", exports / "v3.zip"], []):
        call_command("setup", *arguments)
    assert (Edition.objects.count(), ModelVersion.objects.count(), Group.objects.count()) == (1, 1, 3)
    assert "France Travail" in capsys.readouterr().out


def test_with_no_source_it_downloads_the_current_export(exports, settings):
    with served(exports) as address:
        settings.ROME_URL = f"{address}/v4.zip"
        call_command("setup")
    assert active_edition().version == "v461"


def test_a_failed_download_falls_back_on_the_starter_and_says_so(exports, settings, capsys, monkeypatch):
    monkeypatch.setattr("dashboard.management.commands.setup.read_starter", small_edition)
    with served(exports) as address:
        settings.ROME_URL = f"{address}/missing.zip"
        call_command("setup")
    output = capsys.readouterr()
    assert active_edition().is_starter
    assert "model-written" in output.out
    assert "Could not download" in output.err
    assert "romulus setup --rome" in output.err


def test_a_named_address_that_is_no_export_is_an_error(exports):
    with served(exports) as address, pytest.raises(CommandError, match=r"The answer from .* is not a zip"):
        call_command("setup", "--rome", f"{address}/")


def test_a_dry_run_shows_the_changes_and_stores_nothing(exports, capsys):
    call_command("setup", "--rome", exports / "v3.zip")
    call_command("setup", "--rome", exports / "v4.zip", "--level", "fine", "--dry-run")
    assert "Categories added: 1\n  D1190 Tourier" in capsys.readouterr().out
    assert Edition.objects.get().version == "v344"


def test_a_new_edition_carries_validations_over_and_lists_those_it_cannot(exports, person, capsys):
    call_command("setup", "--rome", exports / "v3.zip")
    baker, mason = make_offer(JOBS["D1102"]), make_offer(JOBS["F1703"])
    record_decision(baker.pk, ["D1102"], user=person("annotator"))
    record_decision(mason.pk, ["F1703"], user=person("annotator"))

    call_command("setup", "--rome", exports / "v4.zip", "--level", "fine")
    assert f"{baker.external_id} D1102" in capsys.readouterr().out
    assert [validation.codes for validation in validations(active_catalogue())] == [("F1703",)]

    call_command("setup", "--rome", exports / "v3.zip")
    assert len(validations(active_catalogue())) == 2


def test_a_fine_validation_folds_when_the_edition_does(exports, person):
    call_command("setup", "--rome", exports / "v4.zip", "--level", "fine")
    offer = make_offer()
    record_decision(offer.pk, ["D1190"], user=person("annotator"))
    call_command("setup", "--rome", exports / "v3.zip")
    offer.refresh_from_db()
    assert (offer.code, offer.label, offer.decision.codes) == ("D1102", "Boulangerie", ["D1190"])


def test_a_later_setup_keeps_the_starter_only_until_the_download_works(exports, settings, monkeypatch):
    monkeypatch.setattr("dashboard.management.commands.setup.read_starter", small_edition)
    with served(exports, [lambda request: request.send_error(404)] * 2) as address:
        settings.ROME_URL = f"{address}/v4.zip"
        for _ in range(2):
            call_command("setup")
            assert (active_edition().is_starter, ModelVersion.objects.count()) == (True, 1)
        call_command("setup")
    assert active_edition().version == "v461"


@pytest.mark.parametrize(
    ("chosen", "address"),
    [
        ({"ROMULUS_PORT": 9000}, "http://127.0.0.1:9000"),
        ({"ROMULUS_HOST": "0.0.0.0", "PUBLISHED_PORT": 8080}, "http://127.0.0.1:8080"),
        ({"ROMULUS_PORT": 9000, "PUBLIC_URL": "https://romulus.example.org/"}, "https://romulus.example.org"),
    ],
)
def test_the_first_admins_link_leads_to_where_the_server_will_be(edition, exports, settings, capsys, chosen, address):
    for name, value in chosen.items():
        setattr(settings, name, value)
    call_command("setup", "--rome", exports / "v3.zip")
    assert f" {address}/welcome/" in capsys.readouterr().err
