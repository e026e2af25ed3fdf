"""What workers do: `celery -A romulus worker` and `celery -A romulus beat`."""

import os
import socket
from contextlib import ExitStack, suppress
from typing import Any

from celery import signals
from django.db import Error
from django.utils import timezone

from romulus.background.broker import EXECUTE_RUN, app
from romulus.background.processes import collect_garbage_less_often, heartbeat, limit_numeric_threads, warm_up

limit_numeric_threads()
collect_garbage_less_often()
_while_worker_lives = ExitStack()

# Celery imports this module before Django is set up, hence the imports inside the functions.


@app.task(name=EXECUTE_RUN)
def execute_run(run_id: int) -> None:
    from romulus.background.runs import execute

    execute(run_id)


@app.task(name="romulus.resend")
def resend() -> None:
    from romulus.background.runs import resend_unfinished

    resend_unfinished()


@app.task(name="romulus.upkeep")
def upkeep() -> None:
    from romulus.background.upkeep import request_upkeep

    request_upkeep()


@signals.setup_logging.connect
def leave_logging_to_django(**kwargs: Any) -> None:
    """Celery sets up no logging of its own once this signal has a receiver."""


@signals.worker_ready.connect
def announce_worker(**kwargs: Any) -> None:
    from romulus.background.models import Worker

    name = f"{os.getpid()}@{socket.gethostname()}"
    queues = sorted(app.amqp.queues.consume_from)

    def beat() -> None:
        Worker.objects.update_or_create(name=name, defaults={"queues": queues, "seen_at": timezone.now()})

    _while_worker_lives.callback(Worker.objects.filter(name=name).delete)
    _while_worker_lives.enter_context(heartbeat(beat))
    beat()
    if "quick" in queues:
        warm_up()


@signals.worker_shutdown.connect
def withdraw_worker(**kwargs: Any) -> None:
    with suppress(Error):
        _while_worker_lives.close()
