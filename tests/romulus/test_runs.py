import io
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone, translation

from romulus.background import runs
from romulus.background.models import Run, Superseded
from romulus.errors import UserError
from romulus.tables import read_table

pytestmark = pytest.mark.django_db


@pytest.fixture
def start(monkeypatch):
    def start_run(work):
        monkeypatch.setitem(runs.KINDS, "test", runs.RunKind("work"))
        monkeypatch.setattr(runs, "import_string", lambda path: work)
        return runs.start("test", {})

    return start_run


def go_silent(**fields):
    Run.objects.update(touched_at=timezone.now() - timedelta(hours=1), **fields)


def raising(error):
    def work(run):
        raise error

    return work


def test_a_run_delivered_twice_is_executed_once(start):
    calls = []
    run = start(calls.append)
    runs.execute(run.pk)
    runs.execute(run.pk)
    assert (len(calls), Run.objects.get().state) == (1, "done")


def test_a_running_run_is_taken_over_only_once_its_worker_is_silent(start):
    calls = []
    run = start(calls.append)
    Run.objects.update(state="running", attempts=1)
    first_attempt = Run.objects.get()
    runs.execute(run.pk)
    assert not calls
    go_silent()
    runs.execute(run.pk)
    assert calls
    with pytest.raises(Superseded):
        first_attempt.report(0.5)


@pytest.mark.parametrize(("error", "shown"), [(UserError("No title."), "No title."), (KeyError("x"), "KeyError")])
def test_a_failure_is_visible(start, error, shown):
    runs.execute(start(raising(error)).pk)
    assert shown in Run.objects.get(state="failed").error


def test_losing_the_database_is_not_a_failure_of_the_run(start):
    with pytest.raises(OperationalError):
        runs.execute(start(raising(OperationalError())).pk)
    assert Run.objects.unfinished().exists()


def test_a_run_that_keeps_killing_its_worker_fails(start):
    run = start(lambda run: {})
    go_silent(state="running", attempts=runs.MAX_ATTEMPTS)
    runs.execute(run.pk)
    assert "interrupted" in Run.objects.get(state="failed").error


def test_a_run_fails_in_the_language_of_whoever_started_it(start):
    with translation.override("fr"):
        run = start(lambda run: list(read_table(io.BytesIO(b"<jobs><job><titre>A</titre></job>\n<job>"))))
    runs.execute(run.pk)
    assert Run.objects.get().error == "Le XML est endommagé à la ligne 2, colonne 6."
