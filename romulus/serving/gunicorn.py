"""Gunicorn's settings. GUNICORN_CMD_ARGS overrides any of them."""

import os

from romulus.background.processes import warm_up

wsgi_app = "romulus.wsgi"
preload_app = True
workers = int(os.environ.get("WEB_CONCURRENCY", 2))
# With threads, a slow upload or a long export neither blocks a process nor trips its timeout.
worker_class = "gthread"
threads = 6
timeout = 120
graceful_timeout = 4
loglevel = "warning"
forwarded_allow_ips = ""  # Django decides which proxy to believe
control_socket_disable = True


def on_starting(server: object) -> None:
    warm_up()  # before the fork, so that the processes share what it loads
