import os
import re
import subprocess

import pytest
from django.core.management import get_commands

from benchmarks.rig.services import free_port
from romulus.cli import HELP

OWN_APPS = {"romulus", "ontology", "offers", "categorizer", "review", "matching", "dashboard"}


def test_help_lists_exactly_the_products_own_commands():
    own = {name for name, app in get_commands().items() if app in OWN_APPS}
    assert set(re.findall(r"^  (\w+)  ", HELP, re.MULTILINE)) == own


@pytest.mark.parametrize("arguments", [[], ["--help"]])
def test_help_imports_nothing_slow_and_creates_no_data_folder(install, arguments):
    site = install()
    done = site.run("romulus", *arguments, PYTHONPROFILEIMPORTTIME="1")
    assert done.stdout == f"{HELP}\n"
    assert "romulus.cli" in done.stderr
    assert not re.search(r"django|numpy|celery", done.stderr)
    assert not (site.folder / "home").exists()


@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        (["serv"], {}, "Did you mean `serve`?"),
        (["setup"], {"DATABASE_URL": "localhost/romulus"}, "DATABASE_URL must look like"),
        (["setup"], {"DATABASE_URL": "postgres://me:se/cret@127.0.0.1/romulus"}, "percent-encoded"),
        (["setup"], {"DATABASE_URL": "postgres://me:secret@127.0.0.1:{closed}/romulus"}, "database is not available"),
        (["setup"], {"REDIS_URL": "127.0.0.1:6379"}, "REDIS_URL must look like"),
        (["setup"], {"REDIS_URL": "rediss://:secret@127.0.0.1?ssl_cert_reqs=requird"}, "ssl_cert_reqs must be"),
        (["setup"], {"ROMULUS_HOME": f"{__file__}/home"}, "ROMULUS_HOME must be a writable folder"),
        (["serve"], {"BULK_WORKERS": "many"}, "BULK_WORKERS must be a number"),
        (["backup", "romulus.sqlite3"], {}, "ends in .zip"),
    ],
)
def test_a_mistake_is_one_line_that_shows_no_password(install, arguments, environment, cause):
    environment = {name: value.format(closed=free_port()) for name, value in environment.items()}
    done = install().run("romulus", *arguments, check=False, **environment)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr
    assert "cret" not in done.stderr


@pytest.mark.parametrize(
    "arguments", [["--help"], ["--version"], ["serve", "--help"], ["help", "--commands"]], ids=" ".join
)
def test_a_reader_that_has_left_is_no_error(install, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(["romulus", *arguments], env=install().environment, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_deployment_checks_are_clean_behind_tls(install):
    site = install(PUBLIC_URL="https://romulus.example.org")
    assert "no issues (0 silenced)" in site.romulus("check", "--deploy", "--fail-level", "WARNING")
