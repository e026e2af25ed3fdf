"""Two ways to keep the cores busy: one batch for the calls of many threads, and many processes for one stream."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from itertools import chain
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Context = TypeVar("Context")

_inherited: Callable[[Any], Any]  # in a forked process, the function that it applies


class Batcher(Generic[Item, Result]):
    """Calls that arrive while a batch is being computed form the next one. A call that is alone never waits."""

    def __init__(self, compute: Callable[[Sequence[Item]], Sequence[Result]]) -> None:
        self._compute = compute
        self._changed = threading.Condition()
        self._waiting: list[tuple[Item, list[Result]]] = []
        self._started = self._finished = 0  # batches

    def __call__(self, item: Item) -> Result:
        result: list[Result] = []
        with self._changed:
            self._waiting.append((item, result))
            own = self._started + 1
            self._changed.wait_for(lambda: self._finished >= own or self._started == self._finished)
            batch = []
            if self._started < own:
                batch, self._waiting, self._started = self._waiting, [], own
        if batch:
            self._run(batch)
        # After a batch has failed, each call is made alone, so that only the one at fault raises.
        return result[0] if result else self._compute([item])[0]

    def _run(self, batch: list[tuple[Item, list[Result]]]) -> None:
        try:
            with suppress(Exception):
                for (_, result), value in zip(batch, self._compute([item for item, _ in batch]), strict=True):
                    result.append(value)
        finally:
            with self._changed:
                self._finished += 1
                self._changed.notify_all()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_processes(
    function: Callable[[Item], Result], tasks: Iterable[tuple[Context, Item]], processes: int
) -> Iterator[tuple[Context, Result]]:
    """Each task's context with `function` of its item, in order, reading only a few tasks ahead.

    The first is computed here, so that a short stream starts no process and the forked ones share what it loaded.
    `function` must not use the database, whose connection they would share too.
    """
    tasks = iter(tasks)
    for context, item in tasks:
        yield context, function(item)
        if processes > 1 and (following := next(tasks, None)):
            yield from _map_forked(function, chain([following], tasks), processes)


def _map_forked(
    function: Callable[[Item], Result], tasks: Iterable[tuple[Context, Item]], processes: int
) -> Iterator[tuple[Context, Result]]:
    pending: deque[tuple[Context, Future[Result]]] = deque()
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start_process, (function,))
    try:
        for context, item in tasks:
            pending.append((context, pool.submit(_apply, item)))
            while pending and (len(pending) > 2 * processes or pending[0][1].done()):
                context, future = pending.popleft()
                yield context, future.result()
        for context, future in pending:
            yield context, future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_process(function: Callable[[Any], Any]) -> None:
    global _inherited
    _inherited = function
    gc.freeze()  # a collection would write to every shared page, and so copy it
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _apply(item: Any) -> Any:
    return _inherited(item)
