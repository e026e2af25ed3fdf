"""The Celery app: `celery -A romulus worker` and `celery -A romulus beat`."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import Error
from django.utils import timezone

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "romulus.settings")

if messages_folder := settings.CELERY_BROKER_TRANSPORT_OPTIONS.get("data_folder_in"):
    Path(messages_folder).mkdir(parents=True, exist_ok=True)

app = Celery("romulus")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_default_queue="quick",
    task_queues={"quick": {}, "bulk": {}, "training": {}},
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    beat_schedule_filename=str(settings.ROMULUS_HOME / "beat-schedule"),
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


@signals.worker_ready.connect
def announce_worker(sender: Any, **kwargs: Any) -> None:
    from romulus.background.heartbeat import heartbeat
    from romulus.background.models import Worker

    queues = sorted(app.amqp.queues.consume_from)

    def beat() -> None:
        Worker.objects.update_or_create(name=sender.hostname, defaults={"queues": queues, "seen_at": timezone.now()})

    _while_worker_lives.callback(Worker.objects.filter(name=sender.hostname).delete)
    _while_worker_lives.enter_context(heartbeat(beat))
    beat()


@signals.worker_shutdown.connect
def withdraw_worker(**kwargs: Any) -> None:
    with suppress(Error):
        _while_worker_lives.close()
