import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from matching.decisions import decide
from matching.files.mappings import read_mapping
from matching.models import Matching, Taxonomy
from matching.search import search
from tests.matching.samples import SOURCE, TARGET, as_csv


def test_files_become_taxonomies_and_then_a_matching_with_its_cases(client_as):
    client = client_as("annotator")
    for name, taxonomy in (("a.csv", SOURCE), ("b.csv", TARGET)):
        client.post("/matching/taxonomies/", {"file": SimpleUploadedFile(name, as_csv(taxonomy))})
    source, target = Taxonomy.objects.all()
    assert (source.name, source.items) == ("a", SOURCE)
    chosen = {"source": source.pk, "target": target.pk, "scoring": "blend"}
    refused = client.post("/matching/", chosen | {"mapping": SimpleUploadedFile("m.csv", b"source,target\nS1,T9")})
    assert "Row 2: “T9” is not a leaf" in refused.text
    assert not Matching.objects.exists()
    opened = client.post("/matching/", chosen | {"mapping": SimpleUploadedFile("m.csv", b"source,target\nS2,T7")})
    assert opened.url == f"/matching/{Matching.objects.get().pk}/"
    assert Matching.objects.get().decisions.answers() == {1: [6]}


def test_a_faulty_file_is_explained_in_french_on_the_form(client_as):
    sent = {"file": SimpleUploadedFile("a.csv", b"code,label\nA,Un\nA,Deux")}
    page = client_as("annotator").post("/matching/taxonomies/", sent, headers={"Accept-Language": "fr"})
    assert "Ligne 3" in page.text


def test_the_loaded_rome_becomes_a_taxonomy_once(edition, client_as):
    for _ in range(2):
        client_as("annotator").post("/matching/taxonomies/rome/")
    rome = Taxonomy.objects.get()
    assert [item.code for item in rome.items] == list(edition.categories.values_list("code", flat=True))
    assert rome.credit and all(item.ancestors for item in rome.items)
    page = client_as("annotator").get("/matching/taxonomies/", headers={"Accept-Language": "fr"})
    assert '<div class="muted small">référentiel de démarrage' in page.text


def test_an_export_reads_back_as_the_decisions_that_people_took(matching, person, client_as):
    decide(matching, "S2", "T7", person("annotator"))
    decide(matching, "S6", None, person("annotator"))
    for extension in ("csv", "jsonl", "xlsx"):
        saved = io.BytesIO(client_as("annotator").get(f"/matching/{matching.pk}/export.{extension}").getvalue())
        assert read_mapping(saved, SOURCE, TARGET) == {1: [6], 5: []}
    assert openpyxl.load_workbook(saved).active.max_row == len(SOURCE) + 1


def test_each_role_sees_only_its_pages(matching, client_as):
    assert client_as("recruiter").get(f"/matching/{matching.pk}/").status_code == 403
    assert client_as("recruiter").post(f"/matching/{matching.pk}/decide/").status_code == 403
    assert client_as("annotator").get("/matching/threshold/").status_code == 403
    assert client_as("annotator").post("/matching/threshold/policy/").status_code == 403
    assert client_as("admin").get("/matching/threshold/").status_code == 200


def test_only_an_admin_deletes_other_peoples_work(matching, person, client_as):
    decide(matching, "S2", "T7", person("annotator", "colleague"))
    assert client_as("annotator").post(f"/matching/{matching.pk}/delete/").status_code == 403
    in_use = client_as("annotator").post(f"/matching/taxonomies/{matching.source_id}/delete/", follow=True)
    assert "delete the matching first" in in_use.text
    assert "1 decision will be lost" in client_as("admin").get(f"/matching/{matching.pk}/delete/").text
    client_as("admin").post(f"/matching/{matching.pk}/delete/")
    client_as("annotator").post(f"/matching/taxonomies/{matching.source_id}/delete/")
    assert [taxonomy.name for taxonomy in Taxonomy.objects.all()] == ["Theirs"]


def test_the_pages_make_a_fixed_number_of_queries(matching, client_as, django_assert_max_num_queries):
    client = client_as("annotator")
    with django_assert_max_num_queries(8):
        client.get("/matching/")
    with django_assert_max_num_queries(17):
        client.get(f"/matching/{matching.pk}/")


@pytest.mark.parametrize(
    ("query", "codes"),
    [("t3", ["T3"]), ("developpeuse", ["T3"]), ("EPIC vend", ["T8"]), ("bâtiment parq", ["T6"]), ("%", []), ("", [])],
)
def test_search_ignores_accents_case_gender_and_word_order(query, codes):
    assert [TARGET[position].code for position in search(TARGET, query)] == codes
