"""Throw-away servers on free loopback ports. PostgreSQL and Redis start as docker-compose.yml starts them."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any, Self

import psycopg2
import yaml

from benchmarks.rig.waiting import wait_for

COMPOSE_FILE = Path(__file__).parents[2] / "docker-compose.yml"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def find_program(name: str) -> str | None:
    """Debian keeps PostgreSQL's server programs off the PATH, and PgBouncer off an ordinary user's."""
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return found or next(map(str, sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))), None)


class Service:
    name: str
    stop_signal: int

    def __init__(self) -> None:
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix=f"romulus-{self.name}-"))
        self.user: str | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.crash()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        program, *arguments = self.command()
        with (self.folder / "log").open("a") as log:
            command = [find_program(program) or program, *arguments, *self.local_arguments()]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, user=self.user)
        wait_for(lambda: self.process.poll() is not None or self.answers(), self.name)
        if self.process.poll() is not None:
            raise RuntimeError((self.folder / "log").read_text())

    def crash(self) -> None:
        """Stop at once, saving nothing."""
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def command(self) -> list[str]:
        return yaml.safe_load(COMPOSE_FILE.read_text())["services"][self.name]["command"]

    def local_arguments(self) -> list[str]:
        return []

    def answers(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Redis(Service):
    name = "redis"
    stop_signal = signal.SIGKILL

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def local_arguments(self) -> list[str]:
        return ["--bind", "127.0.0.1", "--port", str(self.port)]


class TlsRedis(Redis):
    """With a self-signed certificate for the address 127.0.0.1, and not for the name localhost."""

    def __init__(self) -> None:
        super().__init__()
        self.certificate = self.folder / "certificate.pem"
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=romulus -addext subjectAltName=IP:127.0.0.1"
        command = ["openssl", *request.split(), "-keyout", "key.pem", "-out", self.certificate]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    @property
    def url(self) -> str:
        return f"rediss://127.0.0.1:{self.port}/0"

    def local_arguments(self) -> list[str]:
        files = ["--tls-cert-file", str(self.certificate), "--tls-key-file", "key.pem"]
        return ["--bind", "127.0.0.1", "--port", "0", "--tls-port", str(self.port), "--tls-auth-clients", "no", *files]


class Postgres(Service):
    name = "postgres"
    stop_signal = signal.SIGQUIT  # no checkpoint: the next start recovers as after a crash

    def __init__(self, *, durable: bool = False) -> None:
        super().__init__()
        self.durable = durable
        self._numbers = itertools.count(1)
        if os.geteuid() == 0:  # which PostgreSQL refuses
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        options = ["--username=romulus", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        command = [find_program("initdb") or "initdb", *options, "data"]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)

    def url(self, database: str) -> str:
        return f"postgres://romulus@127.0.0.1:{self.port}/{database}"

    def create_database(self, copy_of: str = "template0") -> str:
        """Return the URL of an empty database, or of a copy of the one whose name or URL is given."""
        name = f"romulus_{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
        return self.url(name)

    def drop_database(self, url: str) -> None:
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def local_arguments(self) -> list[str]:
        fsync = "on" if self.durable else "off"
        return ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", f"fsync={fsync}"]

    def answers(self) -> bool:
        try:
            self._connect().close()
        except psycopg2.OperationalError:
            return False
        return True

    def _execute(self, statement: str) -> None:
        with closing(self._connect()) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    def _connect(self) -> Any:
        return psycopg2.connect(self.url("postgres"))


class PgBouncer(Service):
    """In transaction mode. It wipes the session after each transaction, so that relying on one always fails."""

    name = "pgbouncer"
    stop_signal = signal.SIGKILL

    def __init__(self, postgres: Postgres) -> None:
        super().__init__()
        self.user = postgres.user
        self.folder.chmod(0o755)
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=romulus\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_reset_query_always = 1\n"
        )

    def url(self, database: str) -> str:
        """Given the database's name, or its direct URL."""
        return f"postgres://romulus@127.0.0.1:{self.port}/{database.rpartition('/')[2]}"

    def command(self) -> list[str]:
        return ["pgbouncer", "pgbouncer.ini"]
