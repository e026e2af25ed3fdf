import pytest

from tests.factories import JOBS


@pytest.fixture
def reader(edition, client_as):
    return client_as("annotator")


def test_the_tree_holds_every_category_under_its_domains(reader):
    tree = reader.get("/rome/tree.json").json()["tree"]
    paths = [(g["code"], d["code"], c["code"]) for g in tree for d in g["children"] for c in d["children"]]
    assert paths == [(code[0], code[:3], code) for code in sorted(JOBS)]
    assert all(f'href="/rome/{code}/"' in reader.get("/rome/").text for code in JOBS)


def test_search_answers_as_json_and_as_a_page(reader, django_assert_max_num_queries):
    first = reader.get("/rome/search.json", {"q": "tourière"}).json()["results"][0]
    assert (first["code"], first["job_title"], bool(first["definition"])) == ("D1102", "Tourier", True)
    with django_assert_max_num_queries(5):
        assert "Tourier" in reader.get("/rome/", {"q": "tourière"}).text
    assert "Nothing matches" in reader.get("/rome/", {"q": "zzzqqq"}).text


def test_a_category_has_one_address(reader):
    assert reader.get("/rome/d1102/").url == "/rome/D1102/"
    assert "Viennoisier" in reader.get("/rome/D1102/").text
    assert reader.get("/rome/Z9999/").status_code == 404
