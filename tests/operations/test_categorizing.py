"""Categorizing without storing, on real processes: what it imports, and that sharing the work changes no answer."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from benchmarks.rig.client import Client
from benchmarks.rig.offers import invent_offers, write_offers
from tests.operations.outcomes import SAMPLE

PLAIN = {"DJANGO_SETTINGS_MODULE": "romulus.settings"}
SLOW_TO_IMPORT = "nltk|celery|kombu|pyarrow|openpyxl|rest_framework.views|scipy.optimize|scipy.stats._\\w+|sklearn.base"


def test_one_title_imports_nothing_slow(embedded):
    (embedded.folder / "one.csv").write_text("title\nBoulanger H/F\n")
    done = embedded.run("romulus", "categorize", "one.csv", PYTHONPROFILEIMPORTTIME="1", **PLAIN)
    assert json.loads(done.stdout)["code"] == "D1102"
    assert "scipy.sparse" in done.stderr
    assert re.findall(rf" ({SLOW_TO_IMPORT})$", done.stderr, re.MULTILINE) == []


def test_several_processes_write_what_one_does(embedded):
    file = write_offers(embedded.folder / "offers.jsonl", invent_offers([SAMPLE]), 1400)
    one, three = (embedded.run("romulus", "categorize", file, "--processes", count, **PLAIN) for count in (1, 3))
    assert (one.stdout, one.stderr) == (three.stdout, three.stderr)
    ids = [[json.loads(line)["id"] for line in text.splitlines()] for text in (file.read_text(), three.stdout)]
    assert ids[0] == ids[1]


def test_clients_that_call_at_once_get_the_answers_that_they_would_alone(embedded):
    port = embedded.port_of(embedded.start("romulus", "serve", "--port", 0, BULK_WORKERS="1", **PLAIN))
    offers = [offer | {"top": 1 + at % 3} for at, offer in enumerate(islice(invent_offers([SAMPLE]), 60))]

    def ask(offer):
        answer = Client(port, embedded.admin).post("/api/v1/categorize/", offer).json
        return [answer["id"], answer["correctness"], *(suggestion["code"] for suggestion in answer["suggestions"])]

    with ThreadPoolExecutor(30) as threads:
        together = list(threads.map(ask, offers))
    assert together == [pytest.approx(ask(offer), abs=1e-4) for offer in offers]
