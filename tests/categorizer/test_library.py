"""`romulus.load()`, as a notebook and another Django project use it."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import romulus
from categorizer.answers import ADDED_COLUMNS
from tests.ontology.roofers import roofers_export

ROWS = [
    {"id": 7, "Intitulé du poste": "Couvreur H/F", "description": "<p>Vous posez des tuiles.</p>"},
    {"id": 8, "Intitulé du poste": "Boulanger", "description": None},
]
# Prints the answers without pandas, having checked that the program's own Django and logging are as it left them.
PROGRAM = """
import json, logging, os, sys
import django.conf, django.apps
sys.modules.update(pandas=None, polars=None)
if sys.argv[1] == "own":
    django.conf.settings.configure(INSTALLED_APPS=["django.contrib.contenttypes"], TIME_ZONE="Asia/Tokyo")
    django.setup()
logging.basicConfig(level=logging.ERROR)
def state():
    apps = django.apps.apps
    logs = logging.root.level, logging.root.handlers[:]
    return logs, django.conf.settings.configured, list(apps.app_configs), os.environ.get("DJANGO_SETTINGS_MODULE")
before = state()
import romulus
answers = romulus.load().categorize(json.load(sys.stdin))
assert state() == before
print(json.dumps(answers))
"""


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    return roofers_export(tmp_path_factory.mktemp("rome"))


@pytest.fixture(scope="module")
def categorizer(export):
    return romulus.load(rome=export)


def run(folder, *arguments, given="", **variables):
    kept = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "DJANGO_SETTINGS_MODULE")}
    environment = kept | {"ROMULUS_HOME": str(folder / "home")} | variables
    done = subprocess.run(
        [sys.executable, *arguments], input=given, env=environment, cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_installation_answers_as_its_command_does_and_the_caller_is_left_alone(tmp_path, export):
    command = ("-c", "from romulus.cli import main; main()")
    run(tmp_path, *command, "setup", "--rome", str(export), "--level", "fine")
    (tmp_path / "rules.csv").write_text("title,code\nCompagnon,F1619\n")
    run(tmp_path, *command, "rules", "import", "rules.csv")
    given = json.dumps([*ROWS, {"id": 9}, {"id": 10, "Intitulé du poste": "Compagnon"}])
    expected = list(map(json.loads, run(tmp_path, *command, "categorize", "-", given=given).splitlines()))
    assert [(row["code"], row["rule"]) for row in expected] == [
        ("F1619", None),
        ("D1102", None),
        (None, None),
        ("F1619", 1),
    ]
    with closing(sqlite3.connect(theirs := tmp_path / "shop.sqlite3")) as shop:
        shop.execute("CREATE TABLE sales (id)")
    untouched = theirs.read_bytes()
    for django, variables in (
        ("none", {"DJANGO_SETTINGS_MODULE": "shop.settings"}),
        ("own", {"DATABASE_URL": f"sqlite:///{theirs}"}),
    ):
        assert json.loads(run(tmp_path, "-c", PROGRAM, django, given=given, **variables)) == expected
    assert theirs.read_bytes() == untouched


def test_an_older_installation_is_read_and_left_as_it_is(tmp_path, export):
    command = ("-c", "from romulus.cli import main; main()")
    run(tmp_path, *command, "setup", "--rome", str(export))
    run(tmp_path, str(Path(romulus.__file__).parents[1] / "manage.py"), "migrate", "dashboard", "0001")
    with closing(sqlite3.connect(tmp_path / "home" / "romulus.sqlite3")) as database:
        before = list(database.iterdump())
        assert romulus.load(home=tmp_path / "home").categorize(["Boulanger"])[0]["model"] == 1
        assert list(database.iterdump()) == before


def test_with_no_installation_the_starter_answers_and_nothing_is_created(tmp_path, monkeypatch):
    monkeypatch.setenv("ROMULUS_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("DATABASE_URL", raising=False)
    with pytest.warns(UserWarning, match="starter"):
        [answer] = romulus.load().categorize(["Boulanger"])
    assert (answer["code"], answer["model"], list(tmp_path.iterdir())) == ("D1102", None, [])
    with pytest.raises(romulus.UserError, match="holds no Romulus installation"):
        romulus.load(home=tmp_path)


def test_rows_are_read_as_a_file_would_be(categorizer):
    roofer, baker = categorizer.categorize(iter(ROWS))
    assert (roofer["id"], roofer["code"], roofer["rome4_code"], baker["code"]) == ("7", "F1610", "F1619", "D1102")
    assert categorizer.categorize([{"x": "Boulanger"}], columns={"title": "x"}) == categorizer.categorize(["Boulanger"])
    assert categorizer.categorize([]) == []


def test_a_pandas_frame_keeps_its_index_its_columns_and_their_types(categorizer):
    frame = pd.DataFrame([*ROWS, {"id": 9}], index=["b", "a", "a"]).convert_dtypes().assign(code=1)
    before = frame.copy()
    with pytest.warns(UserWarning, match="no category: 1. The first is at position 2"):
        answered = categorizer.categorize(frame)
    assert frame.equals(before)
    assert answered[frame.columns].equals(frame)
    assert list(answered.columns[4:]) == [f"romulus_{name}" for name in ADDED_COLUMNS]
    assert answered["romulus_rome4_code"].fillna("").tolist() == ["F1619", "D1102", ""]
    with pytest.raises(romulus.UserError, match="already has a column “code”"):
        categorizer.categorize(frame, prefix="")


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_a_frame_can_be_categorized_again_or_be_empty(categorizer, kind):
    answered = categorizer.categorize(kind({"Métier": ["Couvreur zingueur", "Boulanger"]}))
    assert (type(answered), list(answered["romulus_job_title_code"])) == (kind, ["5", "1"])
    assert str(answered["romulus_rule"].dtype) == "Int64"
    assert categorizer.categorize(answered).equals(answered)
    assert categorizer.categorize(kind({"title": []}), prefix="").shape == (0, 1 + len(ADDED_COLUMNS))


@pytest.mark.parametrize("offers", ["Couvreur", {"title": "Couvreur"}, [3], pl.LazyFrame()])
def test_what_is_not_rows_is_refused(categorizer, offers):
    with pytest.raises(TypeError, match="not a"):
        categorizer.categorize(offers)


def test_mistakes_are_named(categorizer, export, tmp_path):
    with pytest.raises(romulus.UserError, match=r"columns=.*The columns are: a\."):
        categorizer.categorize([{"a": 1}])
    for options in ({"rome": tmp_path / "no.zip"}, {"level": "fine"}, {"rome": export, "level": "4"}):
        with pytest.raises(romulus.UserError):
            romulus.load(**options)
