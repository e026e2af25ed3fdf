"""Gunicorn's settings. GUNICORN_CMD_ARGS overrides any of them."""

import gc
import os
from typing import Any

from romulus.background.processes import warm_up

wsgi_app = "romulus.wsgi"
preload_app = True
workers = int(os.environ.get("WEB_CONCURRENCY", 2))
# With threads, a slow upload or a long export neither blocks a process nor trips its timeout.
worker_class = "gthread"
threads = 12  # also the most requests that a process ranks as one batch
timeout = 120
graceful_timeout = 4
loglevel = "warning"
forwarded_allow_ips = ""  # Django decides which proxy to believe
control_socket_disable = True


def on_starting(server: object) -> None:
    warm_up()  # before the fork, so that the processes share what it loads
    gc.freeze()  # or their collections would walk it all, and so copy it


def pre_request(worker: Any, request: Any) -> None:
    """A kept-alive connection is tied to its process. A crowded one lets them go, or it would work as others idle."""
    if worker.nr_conns > worker.cfg.threads:
        request.force_close()
