from tests.factories import JOBS

URL = "/api/v1/categories/"


def test_categories_are_paged_in_order_of_code(recruiter):
    first = recruiter.get(URL, {"limit": 5}).json()
    listed = first["results"] + recruiter.get(first["next"]).json()["results"]
    assert [category["code"] for category in listed] == sorted(JOBS)


def test_a_domain_narrows_the_list(recruiter):
    assert [c["code"] for c in recruiter.get(URL, {"domain": "d11"}).json()["results"]] == ["D1101", "D1102", "D1104"]


def test_a_category_comes_with_its_job_titles_and_texts(recruiter):
    category = recruiter.get(f"{URL}d1102/").json()
    assert (category["code"], category["job_titles"][0]) == ("D1102", {"label": "Boulanger", "code": ""})
    assert category["texts"]["definition"]
    assert recruiter.get(f"{URL}Z9999/").status_code == 404


def test_search_names_the_job_title_that_matched(recruiter):
    [hit] = recruiter.get(f"{URL}search/", {"q": "INFIRMIERE", "limit": 1}).json()
    assert (hit["code"], hit["job_title"]) == ("J1506", "Infirmier")


def test_the_starter_edition_is_not_credited_to_france_travail(recruiter):
    credit = recruiter.get("/api/v1/edition/").json()["credit"]
    assert "model-written" in credit
    assert "France Travail" not in credit
