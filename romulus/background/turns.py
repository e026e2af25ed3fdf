"""Makes SQLite's writers take turns, so that a long run of batches cannot starve a person's one write."""

import fcntl
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper

WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")


def make_writers_take_turns(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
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
