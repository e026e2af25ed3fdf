"""What may stand between Romulus and its database, its broker or its clients: a pooler, TLS, a streaming proxy."""

import http.client
import json
import socket
from contextlib import closing

import pytest

from benchmarks.rig.client import Client
from benchmarks.rig.people import decide, next_review
from benchmarks.rig.services import PgBouncer, TlsRedis, find_program
from romulus.environment import redis_url
from romulus.monitoring.health import broker_problem
from tests.operations.conftest import SABOTAGED
from tests.operations.outcomes import assert_each_offer_ended_once, start_import


@pytest.fixture
def pgbouncer(postgres):
    if not find_program("pgbouncer"):
        pytest.skip("needs PgBouncer")
    with PgBouncer(postgres) as server:
        yield server


@pytest.fixture(scope="module")
def tls_redis():
    if not (find_program("redis-server") and find_program("openssl")):
        pytest.skip("needs redis-server and openssl")
    with TlsRedis() as server:
        yield server


def test_the_whole_loop_runs_through_pgbouncer_and_tls(install, original, postgres, pgbouncer, tls_redis):
    broker = f"{tls_redis.url}?ssl_ca_certs={tls_redis.certificate}"
    site = install(**SABOTAGED, DATABASE_URL=pgbouncer.url(postgres.create_database()), REDIS_URL=broker)
    site.romulus("restore", original.folder / "backup.zip")
    server, worker = site.serve(), site.worker("quick,bulk,training")
    start_import(site)
    assert_each_offer_ended_once(site)
    client = Client(site.port_of(server), original.admin)
    decide(client, next_review(client), "D1102")
    assert client.get("/readyz").json == {"database": True, "broker": True}
    site.romulus("train", "--ranker", "paper")
    site.wait_until_idle()
    site.romulus("export", "offers.jsonl")
    assert (site.folder / "offers.jsonl").read_text().count("\n") == site.count("offers_offer")
    site.romulus("backup", "again.zip")
    assert "Traceback" not in site.log(worker) + site.log(server)


@pytest.mark.parametrize(
    ("host", "query", "problem"),
    [
        ("127.0.0.1", "", "certificate verify failed"),
        ("localhost", "ssl_ca_certs={ca}", "mismatch"),
        ("127.0.0.1", "ssl_ca_certs={ca}", ""),
        ("127.0.0.1", "ssl_ca_certs={ca}&ssl_cert_reqs=CERT_REQUIRED", ""),
        ("localhost", "ssl_cert_reqs=none", ""),
    ],
)
def test_a_certificate_is_verified_unless_the_url_says_not_to(tls_redis, settings, monkeypatch, host, query, problem):
    monkeypatch.setenv("REDIS_URL", f"rediss://{host}:{tls_redis.port}/0?{query.format(ca=tls_redis.certificate)}")
    settings.REDIS_URL = redis_url()
    found = broker_problem()
    assert problem in found if problem else not found


def test_a_worker_refuses_the_certificate_that_the_health_check_refuses(install, tls_redis):
    site = install(REDIS_URL=tls_redis.url)
    sending = site.run("python", "-c", "from romulus.background.broker import send; send(1, 'quick')")
    assert "certificate verify failed" in sending.stderr


def test_a_chunked_body_is_read_within_the_same_limits(embedded):
    port = embedded.port_of(embedded.serve())

    def post(path, content_type, chunks):
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
            headers = {"Authorization": f"Bearer {embedded.admin.token}", "Content-Type": content_type}
            connection.request("POST", f"/api/v1/{path}/", iter(chunks), headers)
            response = connection.getresponse()
            return response.status, json.load(response)

    offer = [b'{"title": "Bou', b'langer"}']
    assert post("categorize", "application/json", [*offer, b" " * 2**22])[1]["code"] == "D1102"
    assert post("categorize", "application/json", [*offer, b" " * 20 * 2**20])[0] == 413

    part = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="offers.csv"\r\n\r\n'
    form = [part, b"id;title\n1;Boulanger\n", b"2;Comptable\n", b"\r\n--cut--\r\n"]
    assert post("imports", "multipart/form-data; boundary=cut", form)[0] == 202
    embedded.wait_until_idle()
    assert embedded.sql("SELECT created FROM offers_import ORDER BY id DESC LIMIT 1") == [(2,)]

    with socket.create_connection(("127.0.0.1", port)) as raw:
        raw.sendall(b"POST /api/v1/categorize/ HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nno\r\n")
        assert raw.recv(100).startswith(b"HTTP/1.1 400")
