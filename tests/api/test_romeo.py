from dataclasses import replace
from uuid import UUID

import pytest

from ontology.editions import activate_edition, store_edition
from tests.factories import small_edition

URL = "/api/v1/romeo/v2/predictionMetiers"


def predict(client, *titles, **options):
    appellations = [{"intitule": title, "identifiant": str(number)} for number, title in enumerate(titles)]
    return client.post(URL, {"appellations": appellations, "options": {"nomAppelant": "test", **options}})


def test_the_answer_has_romeos_shape(recruiter):
    baker, unknown = predict(recruiter, "boulangère", "zzzqqq", toggleScorePrediction=True).json()
    metiers = baker.pop("metiersRome")
    assert UUID(baker.pop("uuidInference"))
    assert baker == {"identifiant": "0", "intitule": "boulangère", "contexte": ""}
    scores = [metier.pop("scorePrediction") for metier in metiers]
    assert scores == sorted(scores, reverse=True)
    assert 0.5 < sum(scores) <= 1.005
    assert metiers[0] == {
        "codeRome": "D1102",
        "libelleRome": "Boulangerie - viennoiserie",
        "codeAppellation": "",
        "libelleAppellation": "Boulanger",
    }
    assert unknown["metiersRome"] == []


def test_options_cut_the_list_without_changing_scores(recruiter):
    everything = predict(recruiter, "boulanger", nbResultats=25).json()[0]["metiersRome"]
    assert predict(recruiter, "boulanger", nbResultats=2).json()[0]["metiersRome"] == everything[:2]
    assert predict(recruiter, "boulanger", seuilScorePrediction=0.5).json()[0]["metiersRome"] == everything[:1]


@pytest.mark.parametrize("options", [{"nbResultats": 0}, {"nbResultats": 26}, {"seuilScorePrediction": 1.1}])
def test_options_out_of_range_are_refused(recruiter, options):
    assert predict(recruiter, "boulanger", **options).status_code == 400


def test_every_result_has_a_job_title_code_where_the_edition_has_them(api_as):
    edition = small_edition()
    coded = [replace(c, job_titles=tuple(t._replace(code="1") for t in c.job_titles)) for c in edition.categories]
    activate_edition(store_edition(replace(edition, categories=tuple(coded))))
    metiers = predict(api_as("recruiter"), "boulangerie viennoiserie").json()[0]["metiersRome"]
    assert [metier["codeAppellation"] for metier in metiers] == ["1"] * 5
