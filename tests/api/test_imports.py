import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from offers.models import Decision, Import, Offer
from tests.factories import finish_runs

URL = "/api/v1/imports/"
FILE = "Référence;Intitulé;Code ROME\n001;Boulanger;D1102\n002;;\n003;Maçon;f1703\n"


def upload(client, content=FILE, **options):
    file = SimpleUploadedFile("offres.csv", content.encode("cp1252"))
    return client.post(URL, {"file": file, **options}, format="multipart")


def test_a_file_is_imported_in_the_background_and_its_counts_add_up(recruiter):
    started = upload(recruiter, source="ats")
    assert (started.status_code, started.json()["status"], started.json()["run"]["no_worker"]) == (202, "running", True)
    finish_runs()
    done = recruiter.get(f"{URL}{started.json()['id']}/").json()
    assert [done[name] for name in ("status", "total", "created", "rejected", "pending")] == ["done", 3, 2, 1, 0]
    assert (done["mapping"]["title"], done["representative"]) == (["Intitulé"], True)
    assert set(Offer.objects.values_list("source", "external_id")) == {("ats", "001"), ("ats", "003")}
    assert [found["id"] for found in recruiter.get(URL, {"status": "done"}).json()["results"]] == [done["id"]]


def test_rejected_rows_come_with_number_and_reason(recruiter):
    number = upload(recruiter).json()["id"]
    finish_runs()
    [row] = recruiter.get(f"{URL}{number}/rejected/").json()["results"]
    assert (row["row"], row["cells"]["Référence"]) == (3, "002")
    assert "neither a title" in row["reason"]


def test_unrecognised_columns_are_named_and_can_be_mapped(recruiter):
    content = "aaa;bbb\nAu fournil;Le pain\n"  # neither the names nor the values tell the title
    assert "aaa, bbb" in upload(recruiter, content).json()["error"]["message"]
    upload(recruiter, content, map=["title=aaa", "description=bbb"])
    finish_runs()
    assert Offer.objects.get().text[:2] == ("Au fournil", "Le pain")


def test_a_file_too_large_for_memory_is_read_from_disk(recruiter, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    assert upload(recruiter).status_code == 202


@pytest.mark.parametrize("content", ["", "\0\1\2", "{broken"])
def test_an_unreadable_file_is_refused_and_leaves_nothing(recruiter, content):
    assert upload(recruiter, content).status_code == 400
    assert not Import.objects.exists()


def test_only_admins_load_validations(recruiter, admin):
    assert upload(recruiter, validated=True).status_code == 403
    upload(admin, validated=True)
    finish_runs()
    assert sorted(Decision.objects.values_list("codes", flat=True)) == [["D1102"], ["F1703"]]


def test_only_its_owner_deletes_an_import(recruiter, api_as):
    url = f"{URL}{upload(recruiter).json()['id']}/"
    finish_runs()
    assert api_as("recruiter", "colleague").delete(url).status_code == 403
    assert recruiter.delete(url).status_code == 202
    finish_runs()
    assert (recruiter.get(url).status_code, Offer.objects.count()) == (404, 0)
