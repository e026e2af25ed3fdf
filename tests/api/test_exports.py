import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.factories import JOBS, finish_runs, make_offer, record_decision


def rows(response):
    return [json.loads(line) for line in response.getvalue().splitlines()]


def test_an_export_takes_the_filters_of_the_list(recruiter, assign_all):
    make_offer()
    mason = make_offer(JOBS["F1703"])
    assert [row["id"] for row in rows(recruiter.get("/api/v1/offers/export/?domain=F"))] == [mason.external_id]
    assert recruiter.get("/api/v1/offers/export/?status=sleeping").status_code == 400


def test_the_query_names_the_format_whatever_is_accepted(recruiter):
    make_offer()
    response = recruiter.get("/api/v1/offers/export/?format=xlsx", headers={"Accept": "text/csv"})
    assert response.getvalue().startswith(b"PK")
    assert "offers.xlsx" in response["Content-Disposition"]
    assert recruiter.get("/api/v1/offers/export/?format=pdf").status_code == 400


def test_a_recruiter_gets_their_file_back_with_the_answers(recruiter):
    file = SimpleUploadedFile("mine.csv", b"titre;ville\nComptable;Dijon\n")
    number = recruiter.post("/api/v1/imports/", {"file": file}, format="multipart").json()["id"]
    finish_runs()
    [row] = rows(recruiter.get(f"/api/v1/imports/{number}/export/"))
    assert (row["ville"], row["romulus_code"]) == ("Dijon", "M1203")


def test_an_admin_exports_the_validations(admin, person):
    make_offer()
    record_decision(make_offer().pk, ["D1104"], user=person("annotator"))
    assert [row["validated_codes"] for row in rows(admin.get("/api/v1/validations/export/"))] == [["D1104"]]
