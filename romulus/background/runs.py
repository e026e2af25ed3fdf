"""Starting runs, executing each once, and sending unfinished ones again."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext

from romulus.background.models import Queue, Run, Superseded, Worker, silence_limit
from romulus.background.processes import heartbeat
from romulus.disk import disk_problem
from romulus.errors import UserError

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 5  # work that keeps killing its worker must end as a visible failure
RESENT_PER_QUEUE = 100  # bounds the duplicates that a long backlog puts in the broker


@dataclass(frozen=True)
class RunKind:
    """Functions are named by dotted path, so that declaring a kind imports no numeric code."""

    work: str  # takes the Run, may return a JSON result, and must be safe to execute twice
    on_failure: str = ""  # takes the failed Run
    keep: bool = True  # False for the many small runs that nobody looks at once they are done


KINDS: dict[str, RunKind] = {}


def start(kind: str, params: dict[str, Any], *, queue: Queue = Queue.QUICK, user: User | None = None) -> Run:
    """Record a run with the caller's transaction, and have it executed once that commits."""
    language = translation.get_language() or settings.LANGUAGE_CODE
    run = Run.objects.create(kind=kind, params=params, queue=queue, started_by=user, language=language)
    transaction.on_commit(partial(execute, run.pk) if settings.RUN_TASKS_INLINE else partial(_send, run.pk, queue))
    return run


def execute(run_id: int) -> None:
    with transaction.atomic():
        claim = Run.objects.claimable().filter(pk=run_id)
        if not claim.update(state=Run.State.RUNNING, attempts=F("attempts") + 1, touched_at=timezone.now()):
            return
        run = Run.objects.get(pk=run_id)
    with translation.override(run.language):
        _attempt(run)


def _attempt(run: Run) -> None:
    if run.attempts > MAX_ATTEMPTS:
        _fail(run, gettext("The work was interrupted %(count)d times.") % {"count": MAX_ATTEMPTS})
        return
    kind = KINDS[run.kind]
    try:
        with heartbeat(lambda: run.own_attempt().update(touched_at=timezone.now())):
            result = import_string(kind.work)(run)
    except Superseded:
        logger.warning("%s was taken over or deleted", run)
    except (OperationalError, InterfaceError):
        raise  # the database went away: the run goes silent and is sent again
    except UserError as error:
        _fail(run, str(error))
    except Exception as error:
        logger.exception("%s failed", run)
        unexpected = gettext("Unexpected error (%(kind)s); the log has the details.") % {"kind": type(error).__name__}
        _fail(run, disk_problem(error) or unexpected)
    else:
        logger.info("%s done", run)
        if kind.keep:
            run.own_attempt().update(state=Run.State.DONE, progress=1, result=result or {}, finished_at=timezone.now())
        else:
            run.own_attempt().delete()


def finish_abandoned() -> None:
    """Do here what a killed command or a stopped server left undone. The caller knows that it is alone."""
    left = list(Run.objects.unfinished().order_by("pk").values_list("pk", flat=True))
    Run.objects.filter(state=Run.State.RUNNING).update(state=Run.State.QUEUED)
    for run_id in left:
        execute(run_id)


def resend_unfinished() -> None:
    """Make up for lost messages and dead workers; a message too many costs one UPDATE that matches nothing."""
    overdue = Run.objects.claimable().filter(touched_at__lt=timezone.now() - silence_limit())
    for queue in filter(Worker.objects.serve, Queue):  # in a queue that nobody reads, copies would only pile up
        with transaction.atomic():
            # A locked run is in a live transaction, and waiting for that would hold up the quick queue.
            free = overdue.filter(queue=queue).select_for_update(skip_locked=True, no_key=True).order_by("pk")
            ids = list(free.values_list("pk", flat=True)[:RESENT_PER_QUEUE])
            Run.objects.filter(pk__in=ids).update(state=Run.State.QUEUED, touched_at=timezone.now())
        for run_id in ids:
            _send(run_id, queue)


@transaction.atomic
def _fail(run: Run, message: str) -> None:
    if run.own_attempt().update(state=Run.State.FAILED, error=message, finished_at=timezone.now()):
        run.refresh_from_db()
        if on_failure := KINDS[run.kind].on_failure:
            import_string(on_failure)(run)


def _send(run_id: int, queue: Queue) -> None:
    # Imported here because Celery is slow to import and most commands never send anything.
    from romulus.background.broker import send

    send(run_id, queue.value)
