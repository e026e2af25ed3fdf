"""`python -m romulus.serving.tethered MODULE ARGUMENTS…` runs a module for only as long as its supervisor lives."""

import os
import runpy
import signal
import sys
import threading


def die_with_supervisor() -> None:
    # Only the supervisor holds the other end of standard input, so this returns however it ends, even on kill -9.
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=die_with_supervisor, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
