"""The Celery app and how a run's id is sent to it. `romulus.celery` adds what the workers do on receiving one."""

import logging
import os
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError as BrokerError
from kombu.transport import filesystem
from kombu.utils.json import dumps, loads

logger = logging.getLogger(__name__)

EXECUTE_RUN = "romulus.execute_run"

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "romulus.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would import every view into every worker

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


def send(run_id: int, queue: str) -> None:
    try:
        app.send_task(EXECUTE_RUN, (run_id,), queue=queue, retry=False, ignore_result=True)
    except BrokerError as error:
        logger.warning("Run %s will be sent when the broker is back: %s", run_id, error)


class Channel(filesystem.Channel):
    """Kombu's filesystem broker, made safe for several processes: with its own, a reader can get half a message."""

    supports_fanout = False  # Romulus never broadcasts, and workers that start together race on the routing table

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        Path(self.data_folder_out).mkdir(parents=True, exist_ok=True)

    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.{queue}.draft")
        draft.write_text(dumps(message))
        draft.rename(draft.with_suffix(".msg"))

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        for message in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            # Whoever removes the file has the message. One that a power cut left empty is sent again like any lost one.
            with suppress(FileNotFoundError, ValueError):
                content = message.read_bytes()
                message.unlink()
                return loads(content)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
