"""What a server, a worker or a command sets up as it starts. Importing this needs no configured Django."""

import fcntl
import gc
import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import Error, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.dispatch import Signal

logger = logging.getLogger(__name__)

WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")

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


@contextmanager
def running_command() -> Iterator[bool]:
    """Yields whether no other command is using this data folder. The kernel frees the lock of one that was killed."""
    with (settings.ROMULUS_HOME / "commands.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            alone = True
        except BlockingIOError:
            alone = False
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield alone


def make_writers_take_turns(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """On SQLite, so that a long run of batches cannot starve a person's one write."""
    if connection.vendor == "sqlite" and _wait_for_turn not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _wait_for_turn)


def _wait_for_turn(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    # SQLite's waiters poll, and nearly always find that the last writer has begun again. Here whoever waits for the
    # write lock holds a turnstile, which that writer must pass first.
    if not sql.startswith(WRITES) or context["connection"].connection.in_transaction:
        return execute(sql, params, many, context)
    with (settings.ROMULUS_HOME / "writers.lock").open("a") as turnstile:
        fcntl.flock(turnstile, fcntl.LOCK_EX)
        return execute(sql, params, many, context)
