"""A thread that tells the database, at intervals, that its process is still alive."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error, connection

logger = logging.getLogger(__name__)


@contextmanager
def heartbeat(beat: Callable[[], object]) -> Iterator[None]:
    stopped = threading.Event()

    def keep_beating() -> None:
        while not stopped.wait(settings.HEARTBEAT_SECONDS):
            try:
                beat()
            except Error as error:
                logger.warning("Heartbeat missed: %s", error)
                connection.close()
        connection.close()

    threading.Thread(target=keep_beating, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
