"""Starts child processes, starts them again when they die, and stops them.

Each child is `python -m romulus.serving.supervisor MODULE ARGUMENTS…`, which runs MODULE while the supervisor lives.
"""

import logging
import os
import runpy
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

logger = logging.getLogger(__name__)

GRACE_SECONDS = 5  # work that takes longer to stop is killed, and resumes at the next start
LONGEST_PAUSE_SECONDS = 30


@dataclass
class Child:
    name: str
    arguments: Sequence[str]  # a Python module, then its arguments
    environment: dict[str, str] = field(default_factory=dict)
    descriptors: Sequence[int] = ()
    _process: subprocess.Popen[bytes] | None = None
    _started_at: float = 0
    _pause: float = 0

    def keep_alive(self) -> None:
        if self._process and (status := self._process.poll()) is not None:
            logger.warning("%s ended with status %s: starting it again", self.name, status)
            self.stop(grace=0)
            died_young = time.monotonic() - self._started_at < LONGEST_PAUSE_SECONDS
            self._pause = min(2 * self._pause + 1, LONGEST_PAUSE_SECONDS) if died_young else 0
            self._started_at = time.monotonic() + self._pause
        if not self._process and time.monotonic() >= self._started_at:
            self._started_at = time.monotonic()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "romulus.serving.supervisor", *self.arguments],
                stdin=subprocess.PIPE,
                stdout=sys.__stderr__,
                env=os.environ | self.environment,
                pass_fds=self.descriptors,
                start_new_session=True,  # a group of its own, which Ctrl-C does not reach and one signal can end
            )

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def stop(self, grace: float) -> None:
        if self._process:
            with self._process as process:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(grace)
                with suppress(ProcessLookupError, PermissionError):  # macOS raises the second for an empty group
                    os.killpg(process.pid, signal.SIGKILL)
            self._process = None


def supervise(children: Sequence[Child]) -> Iterator[None]:
    """Keep the children running until a signal says to stop, yielding a few times a second."""
    with _stop_signals() as received:
        try:
            while not received:
                for child in children:
                    child.keep_alive()
                yield
                time.sleep(0.2)
        finally:
            for child in children:
                child.ask_to_stop()
            deadline = time.monotonic() + GRACE_SECONDS
            for child in children:
                child.stop(grace=deadline - time.monotonic())


@contextmanager
def _stop_signals() -> Iterator[list[int]]:
    received: list[int] = []
    with ExitStack() as restore:
        for number in (signal.SIGINT, signal.SIGTERM):
            previous = signal.signal(number, lambda number, frame: received.append(number))
            restore.callback(signal.signal, number, previous)
        yield received


def die_with_supervisor() -> None:
    # Only the supervisor holds the other end of standard input, so this returns however it ends, even on kill -9.
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=die_with_supervisor, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
