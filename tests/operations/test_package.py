"""Installs Romulus as a user would, which needs a package index: `make test-package` runs these."""

import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from benchmarks.rig.client import Client

pytestmark = pytest.mark.package
CHECKOUT = Path(__file__).parents[2]
NOT_SHIPPED = ("tests/", "benchmarks/", "docs/", ".ci/")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, CHECKOUT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """Of an environment that has no development tools, so that an undeclared dependency shows."""
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / "bin"


def test_the_wheel_holds_every_file_of_every_app(wheel):
    tracked = subprocess.check_output(["git", "ls-files"], cwd=CHECKOUT, text=True).splitlines()
    expected = {path for path in tracked if "/" in path and not path.startswith(NOT_SHIPPED)}
    assert {Path(path).suffix for path in expected} >= {".html", ".css", ".js", ".mo", ".jsonl"}
    with ZipFile(wheel) as archive:
        assert expected - set(archive.namelist()) == set()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo_and_categorizes_outside_the_checkout(source, wheel, programs, install):
    pip = [programs / "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "uninstall", "--yes", "romulus"], check=True)
    requirement = wheel if source == "wheel" else f"git+{CHECKOUT.as_uri()}"
    subprocess.run([*pip, "install", "--constraint", CHECKOUT / "constraints.txt", requirement], check=True)
    site, romulus = install(PYTHONPATH=""), programs / "romulus"

    client = Client(site.port_of(site.start(romulus, "demo", "--port", 0)))
    assert "Mot de passe" in client.get("/login/", **{"Accept-Language": "fr"}).text
    assert client.get("/static/romulus/romulus.css").status == 200

    (site.folder / "offers.csv").write_text("id;title\n1;Boulanger H/F\n")
    site.run(romulus, "setup", "--starter")
    assert json.loads(site.run(romulus, "categorize", "offers.csv").stdout)["code"] == "D1102"
