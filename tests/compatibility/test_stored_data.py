"""Data stored by a release opens whole."""

import json
import lzma
import sqlite3
from contextlib import closing

import pytest

from benchmarks.rig.installation import Installation
from categorizer.engine import Model
from offers.records import OfferText
from tests.compatibility.record import TITLES
from tests.operations.conftest import postgres  # noqa: F401

COUNTED = (
    "auth_user",
    "offers_offer",
    "offers_import",
    "offers_decision",
    "review_flag",
    "review_secondreview",
    "categorizer_modelversion",
    "matching_taxonomy",
    "matching_matching",
)


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def database(release, tmp_path):
    path = tmp_path / "released.sqlite3"
    path.write_bytes(lzma.decompress((release / "romulus.sqlite3.xz").read_bytes()))
    return path


def query(database, statement):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("way", ["upgraded in place", "restored on SQLite", "restored on PostgreSQL"])
def test_an_installation_keeps_its_offers_decisions_and_answers(release, database, way, tmp_path, request):
    url = request.getfixturevalue("postgres").create_database() if "PostgreSQL" in way else ""
    site = Installation(tmp_path / "site", DATABASE_URL=url, RETRAIN_AFTER="0")
    if way == "upgraded in place":
        (site.folder / "home").mkdir()
        (site.folder / "home/romulus.sqlite3").write_bytes(database.read_bytes())
    else:
        site.romulus("restore", release / "backup.zip")

    site.romulus("export", "export.jsonl")
    before, after = (rows((folder / "export.jsonl").read_text()) for folder in (release, site.folder))
    assert [{field: row[field] for field in before[0]} for row in after] == before
    for table in COUNTED:
        assert site.count(table) == query(database, f"SELECT count(*) FROM {table}")[0][0] > 0, table

    (site.folder / "titles.csv").write_text(TITLES)
    before, after = rows((release / "answers.jsonl").read_text()), rows(site.romulus("categorize", "titles.csv"))
    for old, new in zip(before, after, strict=True):
        assert old.keys() <= new.keys()
        assert (new["code"], new["model"]) == (old["code"], old["model"])


def test_every_model_version_answers_as_it_did(release, database):
    stored = query(database, "SELECT content FROM categorizer_modeldata ORDER BY version_id")
    *_, paper, full = (Model.from_bytes(content) for (content,) in stored)
    for model, name in ((paper, "paper_answers.jsonl"), (full, "answers.jsonl")):
        before = rows((release / name).read_text())
        after = model.predict([OfferText(row["title"]) for row in before])
        assert [found.code for found in after] == [row["code"] for row in before]
        assert [found.correctness for found in after] == pytest.approx([r["correctness"] for r in before], abs=0.005)
        assert model.explain(OfferText(before[0]["title"]), [before[0]["code"]])[0].code == before[0]["code"]
