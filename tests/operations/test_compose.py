"""No Docker engine is needed: the client checks the file, and its commands run as local processes."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from benchmarks.rig.client import Client, enrol
from benchmarks.rig.services import COMPOSE_FILE, free_port
from benchmarks.rig.waiting import wait_for
from tests.operations.outcomes import assert_each_offer_ended_once, start_import
from tests.operations.test_monitoring import samples

HOST = "romulus.example.org"
CHOSEN = {"POSTGRES_PASSWORD": "chosen", "PUBLIC_URL": f"https://{HOST}", "METRICS_TOKEN": "for-prometheus"}
FIXED = {"ROMULUS_HOME", "ROMULUS_HOST", "ROMULUS_PORT", "PUBLISHED_PORT", "DATABASE_URL", "REDIS_URL"}


@pytest.fixture(scope="module")
def compose_config():
    for client in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(client[0]) and subprocess.run([*client, "version"], capture_output=True).returncode == 0:
            break
    else:
        pytest.skip("needs the docker compose client")
    inherited = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    command = [*client, "--file", COMPOSE_FILE, "--env-file", COMPOSE_FILE.with_name(".env.example"), "config"]
    return lambda **chosen: subprocess.run(command, env=inherited | chosen, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services(compose_config):
    done = compose_config(**CHOSEN)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


def test_there_is_no_default_password(compose_config):
    assert "set POSTGRES_PASSWORD" in compose_config().stderr


def test_every_setting_is_documented_and_reaches_every_service(compose_config):
    rows = re.findall(r"^\| (`[A-Z].*?) \|", (COMPOSE_FILE.parent / "docs/operations.md").read_text(), re.MULTILINE)
    documented = set(re.findall(r"`(\w+)`", " ".join(rows)))
    source = (COMPOSE_FILE.parent / "romulus/settings.py").read_text()
    assert set(re.findall(r'(?:env\.\w+|number|url)\("(\w+)"', source)) - documented == {"DEBUG"}

    chosen = {name: f"my-{name}" for name in documented - FIXED}
    done = compose_config(POSTGRES_PASSWORD="chosen", PORT="9000", **chosen)
    for service in filter(lambda service: "build" in service, yaml.safe_load(done.stdout)["services"].values()):
        assert [name for name, value in chosen.items() if value not in service["environment"].get(name, "")] == []
        assert service["environment"]["PUBLISHED_PORT"] == "9000"


def test_workers_share_no_folder_only_the_web_port_is_open_and_nothing_runs_as_root(services):
    assert {name for name, service in services.items() if "volumes" in service} == {"setup", "web", "postgres"}
    assert {name for name, service in services.items() if "ports" in service} == {"web"}
    assert "127.0.0.1" in str(services["web"]["ports"])
    assert re.findall(r"^USER (\w+)", COMPOSE_FILE.with_name("Dockerfile").read_text(), re.MULTILINE) == ["romulus"]


def test_the_files_own_commands_make_a_healthy_installation_behind_tls(services, install, postgres, redis):
    port = free_port()
    shared = {name: value for name, value in services["web"]["environment"].items() if value is not None}
    local = {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url, "ROMULUS_PORT": str(port)}
    site = install(**shared | local)
    ours = {name: service for name, service in services.items() if "build" in service}

    site.run(*ours.pop("setup")["command"])
    web = site.start(*ours["web"]["command"])
    for name in ours.keys() - {"web"}:
        for replica in range(ours[name].get("deploy", {}).get("replicas", 1)):
            site.start(*ours[name]["command"], ROMULUS_HOME=str(site.folder / f"{name}-{replica}"))
    site.wait_for_workers(4)
    wait_for(lambda: f"https://{HOST}/welcome/" in site.log(web), "the first admin's link")
    for check in {tuple(service["healthcheck"]["test"]) for service in ours.values() if "healthcheck" in service}:
        site.run(*check[1:])
    assert "Queue bulk: workers 2" in site.romulus("status")

    start_import(site)
    assert_each_offer_ended_once(site)

    admin = enrol(site, "admin", "admin")
    assert Client(port, admin).get("/offers/", check=False, Host=HOST).status == 301
    through_proxy = {"Host": HOST, "X-Forwarded-Proto": "https"}
    assert Client(port).get("/static/romulus/romulus.css", **through_proxy).status == 200
    with ThreadPoolExecutor(10) as threads:  # new connections at once, so that both web processes get some
        list(threads.map(lambda _: Client(port, admin).get("/offers/", **through_proxy), range(30)))
    scraped = Client(port).get("/metrics", Host="web:8000", Authorization="Bearer for-prometheus")
    assert samples(scraped.text)["romulus_http_responses_total", "offers:list", "200"] == 30
