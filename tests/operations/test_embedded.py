"""`romulus serve` with nothing else installed: SQLite, the filesystem broker, and workers of its own."""

import os
import signal
import socket
import subprocess

from benchmarks.rig.client import Client
from benchmarks.rig.people import decide, next_review, submit_offer
from benchmarks.rig.waiting import wait_for
from tests.operations.outcomes import IMPORTED, assert_each_offer_ended_once, close_gate, start_import
from tests.operations.saboteur.apps import RAISING_TITLE

NO_WORKER = "No worker is running"


def living_processes():
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    return {int(pid): int(parent) for pid, parent, state in map(str.split, listing.splitlines()) if state[0] != "Z"}


def descendants(ancestor):
    children = {pid for pid, parent in living_processes().items() if parent == ancestor}
    return children.union(*map(descendants, children))


def test_killing_serve_ends_all_its_processes_and_the_next_one_finishes_the_work(embedded):
    site = embedded
    gate = close_gate(site, "storing_rows", let_by=1)
    server = site.serve()
    start_import(site)
    port, importer = site.port_of(server), gate.wait()
    family = descendants(server.pid)
    assert importer in family
    server.kill()
    wait_for(lambda: family.isdisjoint(living_processes()), "the children to end")
    assert 0 < site.count(IMPORTED) < 1200
    site.start("romulus", "serve", "--port", port)
    assert_each_offer_ended_once(site)


def test_serve_replaces_a_dead_worker_refuses_a_busy_port_and_stops_cleanly(embedded):
    site = embedded
    gate = close_gate(site, "writing_batch")
    server = site.start("romulus", "serve", "--port", 0, BULK_WORKERS="1")
    bad_offer = {"id": "bad", "title": RAISING_TITLE, "description": "", "profile": "", "company_description": ""}
    start_import(site, extra=[bad_offer])
    port = site.port_of(server)
    os.kill(gate.wait(), signal.SIGKILL)
    assert_each_offer_ended_once(site, failed=1)
    assert RAISING_TITLE in Client(port, site.admin).get("/offers/?status=failed").text

    second = site.run("romulus", "serve", "--port", port, check=False)
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert f"Port {port} is already in use" in second.stderr

    family = descendants(server.pid)
    server.send_signal(signal.SIGINT)
    assert server.wait(60) == 0
    wait_for(lambda: family.isdisjoint(living_processes()), "the children to end")
    socket.create_server(("127.0.0.1", port)).close()


def test_neither_an_import_nor_a_training_holds_up_a_new_offer_or_a_review(embedded):
    site = embedded
    training, batch = close_gate(site, "training"), close_gate(site, "predicted", let_by=1)
    server = site.start("romulus", "serve", "--port", 0, BULK_WORKERS="1")
    site.shell("from categorizer.training import *; request_training(ranker='paper')")
    start_import(site)
    client = Client(site.port_of(server), site.admin)
    training.wait()
    batch.wait()

    assert submit_offer(client, {"id": "alone", "title": "Boulanger H/F"}) in ("auto", "review")
    assert client.get("/review/").status == 200
    decide(client, next_review(client), "D1102")

    assert site.count(f"{IMPORTED} AND status = 'pending'") > 0
    training.open()
    batch.open()
    assert_each_offer_ended_once(site)


def test_with_no_worker_the_page_says_so_until_one_starts(clustered):
    site = clustered
    server = site.serve()
    start_import(site, 20)
    page = "/imports/{}/".format(*site.sql("SELECT max(id) FROM offers_import")[0])
    client = Client(site.port_of(server), site.admin)
    assert NO_WORKER in client.get(page).text
    assert "No worker for quick, bulk, training" in site.run("romulus", "status", check=False).stderr
    site.worker("quick,bulk,training")
    assert_each_offer_ended_once(site, 20)
    assert NO_WORKER not in client.get(page).text
