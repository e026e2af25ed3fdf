"""Imports, deletions and downloads, when something fails or someone else is at work."""

import errno
import io
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from offers import deletion, exports
from offers.deletion import delete_import
from offers.importing import pipeline
from offers.importing.uploads import import_file
from offers.models import FileChunk, Import, Offer, StoredText
from offers.records import OfferText
from review import actions
from review.candidates import Selection
from review.queue import claim
from romulus import answers
from romulus.background import runs
from romulus.background.models import Run
from romulus.background.upkeep import request_upkeep
from romulus.errors import Conflict
from tests.factories import JOBS, finish_runs
from tests.offers.files import as_csv, counts, imported, row

pytestmark = pytest.mark.usefixtures("edition")
ROWS = [row(code, text) for code, text in JOBS.items()]
DOUBTFUL = [row(str(number), OfferText(f"Xyzzy {number}")) for number in range(120)]


def fail_once(monkeypatch, module, name, error, *, after=1):
    """The call that follows `after` good ones raises."""
    work, calls = getattr(module, name), iter(range(10**6))

    def failing(*args, **kwargs):
        if next(calls) == after:
            raise error
        return work(*args, **kwargs)

    monkeypatch.setattr(module, name, failing)


def at_once(*works):
    def alone(work):
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(works)) as pool:
        return list(pool.map(alone, works))


@pytest.fixture
def in_threads(transactional_db, settings, monkeypatch):
    """Runs wait for whoever executes them."""
    settings.RUN_TASKS_INLINE = False
    monkeypatch.setattr(runs, "_send", lambda run_id, queue: None)
    monkeypatch.setattr(pipeline, "BATCH_ROWS", 10)
    monkeypatch.setattr(deletion, "BATCH", 10)


def test_a_failed_import_says_why_and_is_taken_up_where_it_stopped(client_as, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_ROWS", 3)
    fail_once(monkeypatch, pipeline, "Batch", OSError(errno.ENOSPC, "No space left on device"))
    upload, client = imported(ROWS), client_as("admin")
    page = client.get(reverse("offers:import", args=[upload.pk])).text
    assert "A disk is full" in page and "Try again" in page and "Your file, categorized" not in page
    assert "-incomplete.csv" in client.get(reverse("offers:own_file", args=[upload.pk]))["Content-Disposition"]
    client.post(reverse("offers:retry_import", args=[upload.pk]))
    finish_runs()
    upload.refresh_from_db()
    assert (upload.status, counts(upload), FileChunk.objects.count()) == ("done", (8, 0, 0, 0), 0)


def test_a_failed_deletion_says_so_and_can_be_tried_again(client_as, monkeypatch):
    monkeypatch.setattr(deletion, "BATCH", 3)
    fail_once(monkeypatch, deletion, "erase_unheld", KeyError())
    upload, client = imported(ROWS), client_as("admin")
    delete_import(upload)
    finish_runs()
    page = client.get(reverse("offers:import", args=[upload.pk])).text
    assert "Deletion failed" in page and "KeyError" in page and "Try again" in page and "hx-get" not in page
    assert client.post(f"/api/v1/imports/{upload.pk}/retry/", {}, "application/json").status_code == 202
    finish_runs()
    assert not (Import.objects.exists() or StoredText.objects.exists())


def test_no_download_is_offered_before_every_row_has_its_answer(client_as):
    upload, client = import_file(io.BytesIO(as_csv(ROWS)), "offres.csv"), client_as("recruiter")
    page, file = (reverse(name, args=[upload.pk]) for name in ("offers:import", "offers:own_file"))
    assert client.get(file).status_code == 409
    runs.execute(upload.run_id)
    assert file not in client.get(page).text
    assert "offres-rome-incomplete.csv" in client.get(file)["Content-Disposition"]
    finish_runs()
    assert file in client.get(page).text
    assert "offres-rome.csv" in client.get(file)["Content-Disposition"]


def test_a_download_that_fails_is_an_error_or_a_spoiled_file(client_as, monkeypatch):
    upload, client, received = imported(ROWS), client_as("recruiter"), []
    url = reverse("offers:own_file", args=[upload.pk], query={"format": "jsonl"})
    monkeypatch.setattr(exports, "PAGE", 3)
    with monkeypatch.context() as patch:
        patch.setattr(answers, "HELD_BACK", 1)
        response = client.get(url)
    delete_import(upload)
    with pytest.raises(Conflict):
        received.extend(response.streaming_content)
    with pytest.raises(json.JSONDecodeError):
        json.loads(received[-1])
    assert (len(received), client.get(url).status_code) == (4, 409)


def test_a_full_disk_is_named(client_as, monkeypatch):
    upload, client = import_file(io.BytesIO(as_csv(ROWS)), "offres.csv"), client_as("recruiter")
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage._replace(free=4096))
    ready, page = client.get("/readyz"), client.get(reverse("offers:import", args=[upload.pk])).text
    assert (ready.status_code, ready.json()["disk"]) == (503, False)
    assert "data is full" in page and "No worker" not in page
    with pytest.raises(CommandError, match="data is full"):
        call_command("status")


def test_expired_logins_are_pruned(client_as):
    client_as("admin"), client_as("recruiter")
    Session.objects.filter(pk=Session.objects.first().pk).update(expire_date=timezone.now() - timedelta(seconds=1))
    request_upkeep()
    finish_runs()
    assert Session.objects.count() == 1


@pytest.mark.parametrize("batches", [1, 4])
def test_a_running_import_can_be_deleted(in_threads, batches):
    upload, begun = import_file(io.BytesIO(as_csv(DOUBTFUL)), "offres.csv"), threading.Semaphore(0)

    def stored(**kwargs):
        begun.release()

    def delete():
        assert all(begun.acquire(timeout=120) for _ in range(batches))
        delete_import(upload)
        finish_runs()

    pipeline.batch_stored.connect(stored)
    at_once(lambda: runs.execute(upload.run_id), delete)
    finish_runs()
    assert not (Import.objects.exists() or Offer.objects.exists() or Run.objects.filter(state="failed").exists())


def test_an_import_can_be_deleted_while_it_is_reviewed_and_imported_again(in_threads, person):
    first = imported(DOUBTFUL)
    second = import_file(io.BytesIO(as_csv(DOUBTFUL[::-2])), "offres.csv", source=first.source)
    deleted = threading.Event()

    def delete():
        try:
            delete_import(first)
            runs.execute(Import.objects.get(pk=first.pk).run_id)
        finally:
            deleted.set()

    def review(user):
        while not deleted.is_set():
            for lease in claim(user, Selection(), 2):
                with suppress(Conflict):
                    actions.decide(user, lease.offer_id, ["D1102"])

    ann, ben = person("annotator", "ann"), person("annotator", "ben")
    at_once(delete, lambda: review(ann), lambda: review(ben), lambda: runs.execute(second.run_id))
    finish_runs()
    assert list(Import.objects.values_list("pk", "status")) == [(second.pk, "done")]
    assert Offer.objects.count() == StoredText.objects.count() == second.rows.count() == 60


def test_two_imports_of_one_file_at_once_share_its_offers(in_threads):
    uploads = [import_file(io.BytesIO(as_csv(rows)), "a.csv", source="a") for rows in (DOUBTFUL, DOUBTFUL[::-1])]
    at_once(*(lambda upload=upload: runs.execute(upload.run_id) for upload in uploads))
    assert sum(counts(upload)[0] for upload in Import.objects.all()) == Offer.objects.count() == len(DOUBTFUL)
