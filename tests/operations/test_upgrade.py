"""Offers that the first release stored behave like new ones, and a killed command leaves nothing undone."""

import json
import lzma

import pytest

from benchmarks.rig.waiting import wait_for
from tests.compatibility.record import RELEASES

RELEASE = RELEASES / "1"
DELETE = """
from django.conf import settings
from offers.deletion import delete_import
settings.RUN_TASKS_INLINE = True
delete_import(Import.objects.get(pk={}))
"""
# What that release stored for a posted offer whose text changed after a decision, and for a deleted offer.
MORE_HISTORY = """
INSERT INTO offers_import SELECT {columns} FROM offers_import WHERE id = 2;
DELETE FROM offers_importrow WHERE offer_id = 1;
UPDATE offers_offer SET origin_id = 9, text_changed = 1 WHERE id = 1;
UPDATE sqlite_sequence SET seq = 50 WHERE name = 'offers_import'
"""


def own_file(site, number):
    site.romulus("export", "own.jsonl", "--import", number)
    return [json.loads(line) for line in (site.folder / "own.jsonl").read_text().splitlines()]


@pytest.fixture
def released(install):
    """Import 1 is validated; 2 and 3 are two versions of a file, whose first row became "Pilote de ligne"."""
    site = install(RETRAIN_AFTER="0")
    (site.folder / "home").mkdir()
    (site.folder / "home/romulus.sqlite3").write_bytes(lzma.decompress((RELEASE / "romulus.sqlite3.xz").read_bytes()))
    return site


def test_released_rows_get_their_own_text_back(released):
    posted = {"id": "9", "size": "0", "name": "'API 2026-01-01'", "columns": "'[]'", "mapping": "'{}'"}
    names = [column[1] for column in released.sql("PRAGMA table_info(offers_import)")]
    for statement in MORE_HISTORY.format(columns=", ".join(posted.get(name, f'"{name}"') for name in names)).split(";"):
        released.sql(statement)
    first, second = own_file(released, 2), own_file(released, 3)
    assert (len(first), len(second), second[0]["title"]) == (24, 20, "Pilote de ligne")
    assert first[0]["title"] != "Pilote de ligne"
    assert first[0]["romulus_correctness"] not in (None, second[0]["romulus_correctness"])
    assert [row["romulus_decision"] for row in own_file(released, 9)] == ["review"]
    assert released.sql("SELECT seq FROM sqlite_sequence WHERE name = 'offers_import'") == [(50,)]
    changes = released.sql("SELECT change, count(*) FROM offers_importrow WHERE upload_id = 3 GROUP BY 1 ORDER BY 1")
    assert [[count for _, count in changes]] == [
        list(row) for row in released.sql("SELECT created, unchanged, updated FROM offers_import WHERE id = 3")
    ]

    released.shell(DELETE.format(3))
    assert own_file(released, 2) == first
    assert not released.count("offers_storedtext WHERE title = 'Pilote de ligne'")


def test_a_released_backup_replaces_an_upgraded_database(released):
    released.romulus("migrate")
    offers = released.count("offers_offer")
    released.sql("DELETE FROM offers_importrow")
    released.romulus("restore", RELEASE / "backup.zip", "--replace")
    assert released.count("offers_offer WHERE id IN (SELECT offer_id FROM offers_importrow)") == offers


def test_importing_again_finishes_what_a_killed_import_left(released):
    lines = (f"{number},Boulanger {number}\n" for number in range(1500))
    (released.folder / "many.csv").write_text("id,title\n" + "".join(lines))
    released.romulus("migrate")
    command = released.start("romulus", "import_offers", "many.csv")
    wait_for(lambda: released.count("offers_offer WHERE status = 'pending'"), "a batch to be stored", pause=0.01)
    command.kill()
    command.wait()
    assert released.count("romulus_run WHERE state = 'running'")
    released.romulus("import_offers", "many.csv")
    assert released.count("offers_offer WHERE source = 'many' AND status <> 'pending'") == 1500
    assert not released.count("offers_import WHERE status <> 'done'")
