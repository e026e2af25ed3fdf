import logging

import pytest
from axes.models import AccessAttempt
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.rig.services import free_port
from romulus.background.models import Queue, Run, Worker
from tests.factories import make_offer


def samples(text):
    found = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {(sample.name, *sample.labels.values()): sample.value for sample in found}


def test_health_needs_no_login_and_no_database(client):
    assert client.get("/healthz").json() == {"alive": True}


def test_readiness_reports_a_silent_broker_without_turning_people_away(client, db, settings):
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    response = client.get("/readyz")
    assert (response.status_code, response.json()) == (200, {"database": True, "broker": False})


@pytest.mark.parametrize(
    ("token", "header", "status"),
    [("", "", 403), ("", "Bearer ", 403), ("right", "Bearer wrong", 403), ("right", "Bearer right", 200)],
)
def test_metrics_need_their_token(client, db, settings, token, header, status):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics", headers={"Authorization": header}).status_code == status


def test_an_admin_sees_offers_workers_and_runs_in_the_metrics(edition, client_as):
    make_offer(score=False)
    Worker.objects.create(name="one", queues=["bulk"], seen_at=timezone.now())
    Run.objects.create(kind="score", queue=Queue.BULK)
    assert client_as("recruiter").get("/metrics").status_code == 403
    found = samples(client_as("admin").get("/metrics").text)
    assert found["romulus_offers", "pending"] == 1
    assert (found["romulus_workers", "bulk"], found["romulus_workers", "quick"]) == (1, 0)
    assert found["romulus_runs", "bulk", "queued"] == 1
    assert found["romulus_oldest_wait_seconds", "bulk"] > 0


def test_the_log_names_the_route_and_never_a_secret_in_its_path(client, db, caplog):
    with caplog.at_level(logging.INFO):
        client.get("/password/MQ/secret-token/")
    assert "127.0.0.1 GET choose_password" in caplog.text
    assert "secret-token" not in caplog.text


@pytest.mark.parametrize(("proxies", "address"), [(0, "127.0.0.1"), (1, "127.0.0.3"), (2, "127.0.0.2")])
def test_failed_logins_count_against_the_address_that_a_trusted_proxy_saw(client, db, settings, proxies, address):
    settings.PROXY_COUNT = proxies
    forwarded = {"X-Forwarded-For": "127.0.0.9, 127.0.0.2, 127.0.0.3"}
    client.post("/login/", {"username": "camille", "password": "wrong"}, headers=forwarded)
    assert AccessAttempt.objects.get().ip_address == address
