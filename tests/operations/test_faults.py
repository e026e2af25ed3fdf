"""Faults on PostgreSQL and Redis, with real workers. Nobody helps afterwards, except to start what was killed."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.rig.client import Client
from benchmarks.rig.people import decide, next_review
from benchmarks.rig.waiting import wait_for
from tests.operations.outcomes import IMPORTED, OFFERS, assert_each_offer_ended_once, close_gate, start_import

ASSIGN_EVERYTHING = "from categorizer.threshold import *; change_policy(mode='manual', manual_threshold=0)"
UNLIKELY_CODE = "A1415"


@pytest.fixture
def site(clustered):
    """With what sends lost work again; each test starts the workers that it means to hurt."""
    clustered.beat()
    clustered.worker("quick")
    return clustered


def test_a_worker_on_redis_routes_an_import_and_a_task_delivered_twice_changes_nothing(clustered):
    site = clustered
    start_import(site)
    assert site.count(IMPORTED) == 0
    send_twice = (
        "from romulus.celery import execute_run\n"
        "for run in list(Run.objects.unfinished()) * 2: execute_run.apply_async((run.pk,), queue=run.queue)"
    )
    site.shell(send_twice)
    gate = close_gate(site, "writing_batch")
    workers = [site.worker("bulk"), site.worker("bulk")]
    gate.wait()
    site.shell(send_twice)  # one of them is for the batch being written
    gate.open()
    assert_each_offer_ended_once(site)
    assert site.sql("SELECT max(attempts) FROM romulus_run") == [(1,)]
    assert "Traceback" not in "".join(map(site.log, workers))


@pytest.mark.parametrize(("moment", "batches_before"), [("storing_rows", 1), ("writing_batch", 0)])
def test_work_resumes_when_a_worker_is_killed_in_the_middle_of_a_batch(site, moment, batches_before):
    gate = close_gate(site, moment, batches_before)
    site.worker("bulk")
    site.worker("bulk")
    start_import(site)
    os.kill(gate.wait(), signal.SIGKILL)
    assert_each_offer_ended_once(site)


def test_a_frozen_worker_that_wakes_after_being_replaced_changes_nothing(site):
    gate = close_gate(site, "predicted")
    workers = {worker.pid: worker for worker in (site.worker("bulk"), site.worker("bulk"))}
    start_import(site)
    frozen = workers[gate.wait()]
    frozen.send_signal(signal.SIGSTOP)
    assert_each_offer_ended_once(site)
    logged = site.log(frozen)
    gate.open()
    frozen.send_signal(signal.SIGCONT)
    wait_for(lambda: "score run" in site.log(frozen).removeprefix(logged), "the woken worker to finish its batch")
    assert_each_offer_ended_once(site)


def test_training_resumes_when_its_worker_is_killed_and_leaves_one_whole_version(site):
    gate = close_gate(site, "storing_model")
    site.worker("training")
    site.shell("from categorizer.training import *; request_training(ranker='paper')")
    os.kill(gate.wait(), signal.SIGKILL)
    assert site.sql("SELECT id, active FROM categorizer_modelversion") == [(1, True)]
    site.worker("training")
    site.wait_until_idle()
    whole = "categorizer_modelversion JOIN categorizer_modeldata ON version_id = id"
    assert site.sql(f"SELECT validations > 0, active FROM {whole} ORDER BY id") == [(False, False), (True, True)]
    assert site.count("categorizer_modelversion") == 2
    assert site.sql("SELECT state, attempts FROM romulus_run WHERE kind = 'train'") == [("done", 2)]


def test_an_import_ends_when_redis_stops_and_comes_back_empty(site, redis):
    gate = close_gate(site, "storing_rows", let_by=1)
    site.worker("bulk")
    start_import(site)
    gate.wait()
    redis.crash()  # and with it the message for the first batch
    gate.open()
    wait_for(lambda: site.count(IMPORTED) == OFFERS, "the rest of the file to be stored without a broker")
    assert site.count(f"{IMPORTED} AND status = 'pending'") == OFFERS
    redis.start()
    assert_each_offer_ended_once(site)


def test_workers_and_the_web_server_outlive_a_crash_of_postgresql(site, postgres):
    gate = close_gate(site, "writing_batch", let_by=1)
    server = site.serve()
    site.worker("bulk")
    start_import(site)
    client = Client(site.port_of(server), site.admin)
    gate.wait()
    card = next_review(client)
    decide(client, card, UNLIKELY_CODE)
    probe = Client(site.port_of(server))
    postgres.crash()
    try:
        gate.open()
        assert probe.get("/readyz", check=False).status == 503
        assert probe.get("/healthz").status == 200
    finally:
        postgres.start()
    assert_each_offer_ended_once(site)
    assert site.sql(f"SELECT status, code FROM offers_offer WHERE id = {card['id']}") == [("validated", UNLIKELY_CODE)]
    assert next_review(client)["id"] != card["id"]
    assert all(process.poll() is None for process in site.processes)


@pytest.mark.parametrize("moment", ["predicted", "writing_batch"])
def test_an_annotator_wins_a_race_with_a_rescore(clustered, moment):
    site = clustered
    server = site.serve()
    site.worker("quick,bulk")
    start_import(site, 200)
    site.wait_until_idle()
    client = Client(site.port_of(server), site.admin)
    card = next_review(client, "least_sure")
    gate = close_gate(site, moment)
    site.shell(ASSIGN_EVERYTHING)
    gate.wait()
    with ThreadPoolExecutor() as thread:
        deciding = thread.submit(decide, client, card, UNLIKELY_CODE)
        waits_for_lock = "pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%offers_offer%'"
        wait_for(lambda: deciding.done() or site.count(waits_for_lock), "the decision to land or to wait for the batch")
        gate.open()
        deciding.result()
    assert_each_offer_ended_once(site, 200)
    assert site.sql(f"SELECT status, code FROM offers_offer WHERE id = {card['id']}") == [("validated", UNLIKELY_CODE)]
    assert site.count(f"{IMPORTED} AND status = 'review' AND correctness > 0") == 0


def test_a_model_activated_during_an_import_scores_every_batch_not_yet_written(site):
    gate = close_gate(site, "predicted", let_by=1)
    site.worker("bulk")
    start_import(site)
    gate.wait()
    assigned_before = site.count(f"{IMPORTED} AND status = 'auto'")
    site.romulus("train", "--ranker", "paper")
    gate.open()
    assert_each_offer_ended_once(site)
    assert site.count(f"{IMPORTED} AND model_version = 1") == assigned_before > 0
    assert site.count(f"{IMPORTED} AND model_version = 2") == OFFERS - assigned_before
    traced = "SELECT offer_id FROM offers_assignment a WHERE a.model_version = offers_offer.model_version"
    assert site.count(f"{IMPORTED} AND status = 'auto' AND id NOT IN ({traced})") == 0
