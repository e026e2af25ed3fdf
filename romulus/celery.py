"""The Celery app: `celery -A romulus worker` and `celery -A romulus beat`."""

import os
import socket
from contextlib import ExitStack, suppress
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import Error
from django.utils import timezone

from romulus.background.threads import limit_numeric_threads
from romulus.background.warm_up import warm_up

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "romulus.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would import every view into every worker
limit_numeric_threads()

app = Celery("romulus")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_default_queue="quick",
    task_queues={"quick": {}, "bulk": {}, "training": {}},
    task_ignore_result=True,
    worker_pool="solo",  # one run at a time in one process: to do more, start more workers
    worker_concurrency=1,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    beat_scheduler="celery.beat:Scheduler",  # in memory: there is no file for a crash to corrupt
    beat_schedule={
        name: {"task": f"romulus.{name}", "schedule": seconds, "options": {"expires": seconds}}
        for name, seconds in (("resend", 2 * settings.HEARTBEAT_SECONDS), ("upkeep", 12 * settings.HEARTBEAT_SECONDS))
    },
)
_while_worker_lives = ExitStack()

# Celery imports this module before Django is set up, hence the imports inside the functions.


@app.task(name="romulus.execute_run")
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
    from romulus.background.heartbeat import heartbeat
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
