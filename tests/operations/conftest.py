"""Installations made of real processes. Each test gets a copy of one that has a model and a few validations."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from benchmarks.rig.client import enrol
from benchmarks.rig.installation import Installation
from benchmarks.rig.services import Postgres, Redis, find_program
from tests.operations.outcomes import SAMPLE

SABOTAGED = {
    "DJANGO_SETTINGS_MODULE": "tests.operations.saboteur.settings",
    "PYTHONPATH": str(Path(__file__).parents[2]),
    "SECRET_KEY": "shared-by-the-copies-so-that-sessions-hold",
    "HEARTBEAT_SECONDS": "0.5",
    "RETRAIN_AFTER": "0",
    "WEB_CONCURRENCY": "1",
}


@pytest.fixture(scope="session")
def postgres():
    if not find_program("postgres"):
        pytest.skip("needs PostgreSQL's server programs")
    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    if not find_program("redis-server"):
        pytest.skip("needs redis-server")
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("original"), **SABOTAGED)
    validated = site.folder / "validated.jsonl"
    validated.write_text("".join(SAMPLE.read_text().splitlines(keepends=True)[:60]))
    site.romulus("setup", "--starter")
    site.romulus("import_offers", validated, "--validated")
    site.admin = enrol(site, "admin", "admin")
    site.romulus("backup", "backup.zip")
    return site


@pytest.fixture(scope="session")
def original_on_postgres(original, postgres):
    url = postgres.create_database()
    original.run("romulus", "restore", "backup.zip", DATABASE_URL=url)
    return url


@pytest.fixture
def install(tmp_path):
    """Makes installations that are stopped with the test, and whose logs show if it fails."""
    sites = []
    with ExitStack() as stack:

        def make(**environment):
            sites.append(stack.enter_context(Installation(tmp_path / f"site-{len(sites)}", **environment)))
            return sites[-1]

        yield make
    for site in sites:
        for process in site.processes:
            print(site.log(process)[-4000:])


@pytest.fixture
def embedded(install, original):
    """On SQLite and the filesystem broker."""
    site = install(**SABOTAGED)
    shutil.copytree(original.folder / "home", site.folder / "home")
    site.admin = original.admin
    return site


@pytest.fixture
def clustered(install, original, original_on_postgres, postgres, redis):
    """On PostgreSQL and Redis."""
    site = install(**SABOTAGED, DATABASE_URL=postgres.create_database(original_on_postgres), REDIS_URL=redis.url)
    (site.folder / "home").mkdir()
    site.admin = original.admin
    return site
