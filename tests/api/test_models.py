from categorizer.versions import active_version
from tests.factories import JOBS, finish_runs, make_offer, record_decision

URL = "/api/v1/models/"


def trained(admin, **choices):
    started = admin.post(f"{URL}trainings/", choices)
    assert (started.status_code, started.json()["state"], started.json()["model"]) == (202, "queued", None)
    finish_runs()
    return admin.get(f"{URL}trainings/{started.json()['id']}/").json()


def test_a_version_is_trained_then_rolled_back(admin, person):
    default = active_version().pk
    for code, text in JOBS.items():
        record_decision(make_offer(text).pk, [code], user=person("annotator"))
    new = trained(admin, ranker="paper")["model"]
    version = admin.get(f"{URL}{new}/").json()
    assert (version["active"], version["ranker"], version["validations"]) == (True, "paper", len(JOBS))
    assert admin.post(f"{URL}{default}/activate/").json()["active"]
    assert [(v["id"], v["active"]) for v in admin.get(URL).json()["results"]] == [(new, False), (default, True)]
    assert admin.post("/api/v1/categorize/", {"title": "Boulanger"}).json()["model"] == default


def test_training_on_nothing_new_makes_no_version(admin):
    training = trained(admin)
    assert (training["state"], training["model"]) == ("done", None)


def test_an_unknown_objective_is_refused_at_once(admin):
    assert admin.post(f"{URL}trainings/", {"objective": "magic"}).status_code == 400
