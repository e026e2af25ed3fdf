"""Which processes make up a running Romulus, and the socket that they answer on."""

import errno
import http.client
import socket
import tempfile
from collections.abc import Callable
from contextlib import closing

from django.conf import settings
from django.db import connections

from romulus.background.models import Queue
from romulus.errors import UserError
from romulus.serving.supervisor import Child, supervise

CELERY = ("celery", "--quiet", "--app", "romulus")
LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def listen(host: str, port: int) -> socket.socket:
    """Take the port now, so that a busy one is reported before any slow work. Port 0 picks a free one."""
    if not 0 <= port <= 65535:
        raise UserError(f"A port is a number from 0 to 65535, not {port}.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is already in use: choose another with --port.") from error
        raise UserError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


def address_of(listener: socket.socket) -> str:
    return address_at(*listener.getsockname()[:2])


def address_at(host: str, port: int) -> str:
    """What to type on this machine to reach a server that listens there."""
    host = LOOPBACK.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{settings.PUBLISHED_PORT or port}/"


def serve(listener: socket.socket, *, on_ready: Callable[[], object] = lambda: None) -> None:
    """Serve until Ctrl-C or SIGTERM. `on_ready` is called once the web server answers."""
    connections.close_all()
    with listener, tempfile.TemporaryDirectory(prefix="romulus-metrics-") as metrics_folder:
        children = [_web(listener, metrics_folder), *([] if settings.REDIS_URL else _embedded_workers())]
        ready = False
        for _ in supervise(children):
            if not ready and (ready := _answers(listener)):
                on_ready()


def _web(listener: socket.socket, metrics_folder: str) -> Child:
    arguments = ["gunicorn", "--config=python:romulus.serving.gunicorn", f"--bind=fd://{listener.fileno()}"]
    return Child("The web server", arguments, {"PROMETHEUS_MULTIPROC_DIR": metrics_folder}, [listener.fileno()])


def _embedded_workers() -> list[Child]:
    """Each queue has workers of its own, so that quick work never waits for a large import or a training."""
    queues = [Queue.QUICK, *[Queue.BULK] * settings.BULK_WORKERS, Queue.TRAINING]
    # Celery would tell root, once per worker, to pass an option that `serve` does not have.
    environment = {"PYTHONWARNINGS": "ignore:You're running the worker with superuser privileges"}
    workers = [Child(f"A {queue} worker", [*CELERY, "worker", f"--queues={queue}"], environment) for queue in queues]
    return [*workers, Child("The scheduler", [*CELERY, "beat"])]


def _answers(listener: socket.socket) -> bool:
    host, port = listener.getsockname()[:2]
    with closing(http.client.HTTPConnection(LOOPBACK.get(host, host), port, timeout=1)) as probe:
        try:
            probe.request("GET", "/healthz", headers={"Host": "localhost"})
            probe.getresponse().read()
        except (OSError, http.client.HTTPException):
            return False
    return True
