"""What a server, a worker or a command sets up as it starts. Importing this needs no configured Django."""

import gc
import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error, connection, connections
from django.dispatch import Signal

logger = logging.getLogger(__name__)

warming_up = Signal()


def limit_numeric_threads() -> None:
    """Servers and workers scale by processes, which BLAS threads would only fight. Call before NumPy is imported."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")


def collect_garbage_less_often() -> None:
    """Python's default suits no batch: it would walk each one's thousands of short-lived objects many times over."""
    gc.set_threshold(20_000)


def warm_up() -> None:
    """Let the apps load what is slow to load now, rather than while someone waits."""
    warming_up.send_robust(None)  # whatever fails here is tried again when it is needed
    connections.close_all()  # a process may fork next


@contextmanager
def heartbeat(beat: Callable[[], object]) -> Iterator[None]:
    """Have a thread tell the database, at intervals, that this process is still alive."""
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
