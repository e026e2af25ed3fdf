from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from matching.decisions import decide
from tests.factories import finish_runs
from tests.matching.samples import SOURCE, TARGET, as_csv


@pytest.fixture
def api(person):
    client = APIClient()
    client.default_format = "json"
    client.force_authenticate(person("annotator"))
    return client


def upload(api, route, **files):
    return api.post(
        route, {name: SimpleUploadedFile("f.csv", data) for name, data in files.items()}, format="multipart"
    )


def test_the_whole_loop_needs_no_browser(api):
    source = api.post("/api/v1/taxonomies/", {"name": "Ours", "leaves": [item._asdict() for item in SOURCE]}).json()
    target = upload(api, "/api/v1/taxonomies/file/", file=as_csv(TARGET)).json()
    leaves = api.get(f"/api/v1/taxonomies/{target['id']}/").json()["leaves"]
    assert leaves[0] == {"code": "T1", "label": "Comptabilité générale", "ancestors": ["Finance"]}
    opened = api.post("/api/v1/matchings/", {"source_taxonomy": source["id"], "target_taxonomy": target["id"]}).json()
    assert opened["counts"]["pending"] == len(SOURCE)
    finish_runs()
    route = f"/api/v1/matchings/{opened['id']}/"

    receipt = api.post(route + "decisions/", {"source_code": "S2", "target_code": "T7"}).json()
    assert receipt["leaf"]["decision"] == "validated"
    assert api.get(route + "leaves/").json()["results"][2]["code"] == "T7"
    assert api.delete(f"{route}decisions/{receipt['token']}/").status_code == 204
    assert api.get(route + "leaves/?decision=validated").json()["results"] == []

    assert upload(api, route + "mapping/", file=b"source,target\nS4,T5").json()["counts"]["validated"] == 1
    assert b'"S4";"Pose de carrelage et de parquet";"T5"' in api.get(route + "export/?format=csv").getvalue()
    assert api.get("/api/v1/matchings/").json()["results"] == [api.get(route).json()]
    assert api.delete(route).status_code == api.delete(f"/api/v1/taxonomies/{source['id']}/").status_code == 204


def test_anyone_can_match_two_files_but_only_annotators_keep_matchings(api, person):
    api.force_authenticate(person("recruiter"))
    rows = upload(api, "/api/v1/match/", source_file=as_csv(SOURCE), target_file=as_csv(TARGET)).json()["results"]
    assert (rows[4]["id"], rows[4]["code"]) == ("S5", "T3")
    assert api.get("/api/v1/matchings/").status_code == 403


def test_a_decision_can_refuse_to_replace_one_that_its_author_has_not_seen(api, matching, person):
    route = f"/api/v1/matchings/{matching.pk}/"
    mine = {"source_code": "S2", "target_code": "T8", "token": str(uuid4())}
    seen = api.get(route + "leaves/").json()["results"][1]["token"]
    decide(matching, "S2", "T7", person("annotator", "colleague"))
    refused = api.post(route + "decisions/", mine | {"replaces": seen})
    assert refused.status_code == 409
    assert "colleague has decided this leaf since: Brasseur" in refused.json()["error"]["message"]
    leaf = api.get(route + "leaves/").json()["results"][1]
    assert (leaf["code"], leaf["decided_by"]) == ("T7", "colleague")
    for _ in range(2):  # a retry is no conflict
        assert api.post(route + "decisions/", mine | {"replaces": leaf["token"]}).json()["leaf"]["code"] == "T8"
    assert api.post(route + "decisions/", {"source_code": "S2", "target_code": "T1"}).json()["leaf"]["code"] == "T1"


def test_a_mapping_is_previewed_imported_and_undone(api, matching, person):
    route = f"/api/v1/matchings/{matching.pk}/"
    decide(matching, "S2", "T7", person("annotator", "colleague"))

    def send(**options):
        file = SimpleUploadedFile("m.csv", b"source,target\nS2,T8\nS4,T5")
        return api.post(route + "mapping/", {"file": file, **options}, format="multipart").json()

    preview = send(dry_run=True, replace=True)
    assert preview["differences"] == [
        {"source_code": "S2", "effect": "conflicts", "before": ["T7"], "decided_by": "colleague", "in_file": ["T8"]}
    ]
    assert (preview["mapping"]["id"], matching.decisions.answers()) == (None, {1: [6]})
    send()
    assert matching.decisions.answers() == {1: [6], 3: [4]}
    replacing = send(replace=True)["mapping"]
    assert matching.decisions.answers() == {1: [7], 3: [4]}
    assert api.get(route + "imports/").json()["results"][0] == replacing
    assert api.delete(f"{route}imports/{replacing['id']}/").status_code == 204
    assert matching.decisions.answers() == {1: [6], 3: [4]}


def test_every_route_has_a_summary(api):
    paths = api.get("/api/v1/schema/?format=json").json()["paths"]
    operations = [each for path in paths if "match" in path or "taxonom" in path for each in paths[path].values()]
    assert len(operations) > 15
    assert [each["operationId"] for each in operations if not each.get("summary")] == []


def test_mistakes_are_named(api, matching):
    answers = {
        "target_file: Row 2": upload(api, "/api/v1/match/", source_file=as_csv(SOURCE), target_file=b"code,label\nA,"),
        "code “S1”": api.post("/api/v1/taxonomies/", {"name": "Twice", "leaves": [SOURCE[0]._asdict()] * 2}),
        "“T9” is not": api.post(
            f"/api/v1/matchings/{matching.pk}/decisions/", {"source_code": "S1", "target_code": "T9"}
        ),
    }
    for message, answer in answers.items():
        assert answer.status_code == 400
        assert message in answer.json()["error"]["message"]
