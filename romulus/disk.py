"""Sharing the data folder's disk: the locks that processes take there, and noticing that it is full."""

import errno
import fcntl
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils.translation import gettext

WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
LEAST_FREE_BYTES = 16_000_000  # a batch of offers may need this much, so writes start failing before zero
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, "SQLITE_FULL", "53100")  # the last is PostgreSQL's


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


def queue_writers(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """On SQLite, so that a long run of batches cannot starve a person's one write."""
    if connection.vendor == "sqlite" and _write_in_order not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _write_in_order)


def _write_in_order(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    # SQLite's waiters poll, and nearly always find that the last writer has begun again. Here whoever waits for the
    # write lock holds a turnstile, which that writer must pass first.
    if not sql.startswith(WRITES) or context["connection"].connection.in_transaction:
        return execute(sql, params, many, context)
    with (settings.ROMULUS_HOME / "writers.lock").open("a") as turnstile:
        fcntl.flock(turnstile, fcntl.LOCK_EX)
        return execute(sql, params, many, context)


def disk_problem(error: BaseException | None = None) -> str:
    """Says so if the data's disk is full or, given an error, if a full disk caused it; otherwise empty."""
    folders = [settings.ROMULUS_HOME]
    if connection.vendor == "sqlite":
        folders.append(Path(connection.settings_dict["NAME"]).parent)
    if any(shutil.disk_usage(folder).free < LEAST_FREE_BYTES for folder in folders if folder.is_dir()):
        return gettext("The disk that holds Romulus's data is full. Nothing can be saved until space is freed.")
    causes = (error, error and error.__cause__)
    if any(
        getattr(cause, name, None) in DISK_FULL for cause in causes for name in ("errno", "sqlite_errorname", "pgcode")
    ):
        return gettext("A disk is full: the database's, or that of temporary files.")
    return ""
