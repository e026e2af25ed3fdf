"""Onto the ROME, a matching knows what the categorizer and the ROME search know."""

import io
import json

import pytest
from django.core.management import call_command

from categorizer.stateless import categorize
from correctness.models import Policy
from matching.calibration import change_policy
from matching.decisions import decide, open_matching
from matching.files.items import Item
from matching.imports import read_file
from matching.results import refresh
from matching.rome import rome_level
from matching.search import find
from matching.taxonomies import rome_items, store_rome, store_taxonomy
from offers.records import OfferText
from ontology.editions import activate_edition, store_edition
from ontology.lexicon import known_parents
from tests.factories import finish_runs, small_edition
from tests.matching.samples import as_csv

HOUSE = {"Plombier": "F1603", "Cariste": "N1101", "Commis de cuisine": "G1602", "Charpentier": "F1503"}
JOBS = [Item(f"P{number}", label, ("Maison",)) for number, label in enumerate([*HOUSE, "Zzyzx"])]


@pytest.fixture
def matching(db):
    activate_edition(store_edition(small_edition((*HOUSE.values(), "B1101", "F1610", "M1203", "D1102"))))
    finish_runs()
    opened = open_matching(store_taxonomy("House", JOBS), store_rome())
    finish_runs()
    return opened


def test_house_job_titles_get_the_categorizers_codes(matching, tmp_path, capsys):
    expected = [row["code"] for row in categorize([("", OfferText(label)) for label in HOUSE])]
    assert [row["code"] for row in refresh(matching.pk).rows()][:4] == expected == list(HOUSE.values())
    (tmp_path / "house.csv").write_bytes(as_csv(JOBS))
    (tmp_path / "copy.csv").write_bytes(
        as_csv([item._replace(ancestors=item.ancestors[-1:]) for item in matching.target.items])
    )
    for target in ("rome", tmp_path / "copy.csv"):
        call_command("match", tmp_path / "house.csv", target)
        rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
        assert [row["code"] for row in rows[:4]] == expected
        assert (rows[0]["decision"], rows[4]["decision"]) == ("auto", "review")


def test_a_whole_rome_of_either_level_is_recognised_and_other_codes_are_not(db):
    parents = rome_items()
    fine = parents + [Item(code, "") for code in known_parents()]
    assert [rome_level(items) for items in (parents, fine, JOBS, JOBS + parents[:20])] == ["parent", "fine", None, None]


def test_a_person_and_the_admins_policy_still_come_first(matching, person):
    decide(matching, "P0", "B1101", person("annotator"))
    change_policy(mode=Policy.Mode.OFF)
    finish_runs()
    rows = list(refresh(matching.pk).rows())
    assert rows[0]["code"] == "B1101"
    assert {row["decision"] for row in rows[1:]} == {"review"}


def test_the_search_finds_job_titles_and_says_which(matching):
    position, title = next(iter(find(matching.target, "cariste").items()))
    assert matching.target.items[position].code == "N1101"
    assert "ariste" in title


def test_a_mapping_may_give_the_codes_of_rome_4(matching):
    mapping = read_file(io.BytesIO(b"source,target\nP0,f1619"), matching.source, matching.target)
    assert mapping.answers == {0: [matching.target.positions["F1610"]]}
