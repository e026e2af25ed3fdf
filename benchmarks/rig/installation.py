"""One installation of Romulus, driven from outside: its commands, its processes and its database."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import Any, Self

import psycopg2

from benchmarks.rig.waiting import wait_for

INHERITED = ("HOME", "LANG", "LC_ALL", "PYTHONPATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class Installation:
    def __init__(self, folder: Path, **environment: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "ROMULUS_HOME": str(folder / "home"),
            "ROME_URL": (folder / "no-such-export.zip").as_uri(),  # never France Travail's
            "TMPDIR": str(folder),
            "LOG_LEVEL": "INFO",
            **environment,
        }
        self.processes: dict[subprocess.Popen[bytes], Path] = {}  # with the file that each logs to

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for process in self.processes:
            process.kill()
            process.wait()

    def run(self, *command: object, check: bool = True, **environment: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            list(map(str, command)),
            env=self.environment | environment,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=3600,
        )
        if check and done.returncode:
            raise RuntimeError(f"{command} ended with {done.returncode}:\n{done.stderr}")
        return done

    def romulus(self, *arguments: object) -> str:
        return self.run("romulus", *arguments).stdout

    def shell(self, code: str) -> str:
        return self.romulus("shell", "--verbosity=0", "--command", code).strip()

    def start(self, *command: object, **environment: str) -> subprocess.Popen[bytes]:
        log = self.folder / f"process-{len(self.processes)}.log"
        with log.open("w") as output:
            print("$", *command, file=output, flush=True)
            process = subprocess.Popen(
                list(map(str, command)),
                env=self.environment | environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self.processes[process] = log
        return process

    def worker(self, queues: str) -> subprocess.Popen[bytes]:
        return self.start("celery", "--app", "romulus", "worker", "--queues", queues)

    def beat(self) -> subprocess.Popen[bytes]:
        return self.start("celery", "--app", "romulus", "beat")

    def serve(self) -> subprocess.Popen[bytes]:
        return self.start("romulus", "serve", "--port", 0)

    def port_of(self, server: subprocess.Popen[bytes]) -> int:
        """Wait until a server has announced its address."""

        def announced() -> re.Match[str] | None:
            if server.poll() is not None:
                raise RuntimeError(self.log(server))
            return re.search(r"http://127\.0\.0\.1:(\d+)/", self.log(server))

        return int(wait_for(announced, "the server's address", 300)[1])

    def log(self, process: subprocess.Popen[bytes]) -> str:
        return self.processes[process].read_text()

    def wait_for_workers(self, count: int) -> None:
        wait_for(lambda: self.count("romulus_worker") >= count, f"{count} workers")

    def wait_until_idle(self, seconds: float = 180, pause: float = 0.1) -> None:
        unfinished = "romulus_run WHERE state IN ('queued', 'running') AND kind <> 'upkeep'"
        wait_for(lambda: not self.count(unfinished), "all background work to end", seconds, pause)

    def count(self, rows: str) -> int:
        return self.sql(f"SELECT count(*) FROM {rows}")[0][0]

    def sql(self, statement: str) -> list[tuple[Any, ...]]:
        """On a connection of its own each time, so that it outlives a restart of the database."""
        connection: Any
        if url := self.environment.get("DATABASE_URL"):
            connection = psycopg2.connect(url)
            connection.autocommit = True
        else:
            connection = sqlite3.connect(self.folder / "home/romulus.sqlite3", timeout=60, isolation_level=None)
        with closing(connection):
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []
