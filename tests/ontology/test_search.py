from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.catalogue import catalogue_of
from ontology.editions import store_edition
from ontology.search import SearchIndex, search
from ontology.starter import read_starter
from tests.factories import small_edition


@pytest.fixture(scope="module")
def index():
    return SearchIndex([(c.code, c.label, [t.label for t in c.job_titles]) for c in read_starter().categories])


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("BOULANGERE", "D1102"),
        ("boulang", "D1102"),
        ("infirmières", "J1506"),
        ("vendeuse pret a porter", "D1214"),
        ("web dev", "M1805"),
        ("chef de parti", "G1602"),
        ("Maçonne H/F - CDI", "F1703"),
        ("comptabel", "M1203"),
        ("conductrice spl", "N4101"),
    ],
)
def test_the_expected_category_comes_first(index, query, code):
    assert index.find(query, 5)[0][0] == code


def test_every_category_is_found_by_its_own_name(index):
    assert [c.code for c in read_starter().categories if c.code not in dict(index.find(c.label, 3))] == []


@given(st.text(max_size=30))
def test_any_text_gives_distinct_categories_within_the_limit(index, query):
    codes = [code for code, _ in index.find(query, 5)]
    assert len(set(codes)) == len(codes) <= 5


@pytest.mark.parametrize(
    ("query", "codes"),
    [
        ("d11", ["D1101", "D1102", "D1104"]),
        (" D 1102 ", ["D1102"]),
        ("D1102 - Boulangerie", ["D1102"]),
        ("D1199", ["D1104"]),
        ("", []),
        ("zzzqqq", []),
    ],
)
def test_codes_are_found_by_their_start_or_through_their_parent(db, query, codes):
    catalogue = catalogue_of(store_edition(small_edition(parents={"D1199": "D1104"})).pk)
    assert [hit.code for hit in search(query, catalogue)] == codes


def test_each_edition_has_its_own_index(db):
    editions = small_edition(["D1102"]), replace(small_edition(["F1703"]), version="other")
    assert [len(search("boulanger", catalogue_of(store_edition(edition).pk))) for edition in editions] == [1, 0]
