"""Hands an installation's model to another program.

A process has one set of Django settings, which may be the caller's own. So a child process reads the database, and
writes a line of JSON and then the model.
"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import platformdirs

from categorizer.answers import Answerer
from offers.titles import RuleBook, Ruling
from ontology.jobs import JobIndex
from ontology.records import JobRecord
from romulus.errors import UserError

# In the caller's environment, these may be meant for its own project.
NOT_INHERITED = ("DATABASE_URL", "REDIS_URL", "PUBLIC_URL", "EMAIL_URL")


def fetch(home: str | os.PathLike[str] | None = None) -> Answerer | None:
    """From `home`; by default, from DATABASE_URL if that holds an installation, or else from ROMULUS_HOME."""
    url = os.environ.get("DATABASE_URL", "") if home is None else ""
    folder = Path(home or os.environ.get("ROMULUS_HOME") or platformdirs.user_data_dir("romulus")).expanduser()
    if url.startswith(("postgres:", "postgresql:", "sqlite:")) and (found := _ask_child(folder, DATABASE_URL=url)):
        return found
    return _ask_child(folder) if (folder / "romulus.sqlite3").exists() else None


def _ask_child(home: Path, **variables: str) -> Answerer | None:
    from categorizer.engine import Model

    inherited = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
    variables |= {"ROMULUS_HOME": str(home), "DJANGO_SETTINGS_MODULE": "romulus.settings"}
    # This very copy of Romulus comes first, and the working folder, which may hold an app of the same name, not at all.
    variables["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parents[1]), *filter(None, sys.path)])
    command = [sys.executable, "-P", "-m", __name__]
    child = subprocess.run(command, env=inherited | variables, stdin=subprocess.DEVNULL, capture_output=True)
    if child.returncode:
        reason = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UserError(f"The installation cannot be read: {reason}")
    if not child.stdout:
        return None
    line, _, model = child.stdout.partition(b"\n")
    jobs, parents, threshold, version, always_reviewed, rulings = json.loads(line)
    index = JobIndex({code: list(map(JobRecord.from_json, own)) for code, own in jobs.items()}, parents)
    rules = RuleBook({(title, source): Ruling(*ruling) for (title, source), ruling in rulings})
    return Answerer(Model.from_bytes(model), index, threshold, version, frozenset(always_reviewed), rules)


def _write(scratch: Path) -> None:
    import django

    django.setup()
    from categorizer.router import Router
    from categorizer.versions import find_active_version

    if not _is_an_installation():
        return
    _prepare_schema(scratch)
    if find_active_version():
        found = Router.current().answerer
        reviewed, rulings = list(found.always_reviewed), list(found.rules.rulings.items())
        described = (found.jobs.jobs, found.jobs.parents, found.threshold, found.version, reviewed, rulings)
        sys.stdout.buffer.write(json.dumps(described).encode() + b"\n" + found.model.to_bytes())


def _prepare_schema(scratch: Path) -> None:
    """An older SQLite installation is migrated in a copy: its own server may be running, and could not follow."""
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    from romulus.commands import RomulusCommand

    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(path := scratch / "copy.sqlite3")) as copy:
            connection.connection.backup(copy)
        connection.close()
        connection.settings_dict["NAME"] = path
    RomulusCommand().prepare_schema()


def _is_an_installation() -> bool:
    """Found without creating or changing anything, not even SQLite's journal mode."""
    from django.db import connection

    from categorizer.models import ModelVersion

    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).is_file():
        return False
    with closing(connection.copy()) as probe:
        probe.settings_dict["OPTIONS"].pop("init_command", None)
        return ModelVersion._meta.db_table in probe.introspection.table_names()


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            _write(Path(folder))
    except Exception as error:
        sys.exit(" ".join(str(error).split()) or repr(error))
