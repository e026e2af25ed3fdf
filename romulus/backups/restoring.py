"""Loads a backup into a database, whole or not at all, then brings it up to this version."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from romulus.backups.archive import FORMAT, MANIFEST, Manifest, member_name, schema_at, tables_of
from romulus.backups.sequences import set_last_id
from romulus.errors import UserError

BATCH_ROWS = 500
BATCH_BYTES = 8_000_000


def restore_backup(path: Path, *, replace: bool, progress: Callable[[float], None] = lambda share: None) -> Manifest:
    try:
        with ZipFile(path) as archive:
            manifest = _read_manifest(archive)
            # SQLite alters tables only with its checks off, which cannot be asked for inside a transaction.
            with connection.constraint_checks_disabled(), transaction.atomic():
                _load(archive, manifest, _prepare_tables(manifest, replace), progress)
                connection.check_constraints()
    except (BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise UserError(f"{path} is damaged, or is not a Romulus backup.") from error
    call_command("migrate", verbosity=0)
    connection.cursor().execute("ANALYZE")
    return manifest


def _read_manifest(archive: ZipFile) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise BadZipFile
    content = json.loads(archive.read(MANIFEST))
    if content.get("format") != FORMAT:
        raise UserError("This backup's format is unknown to this version of Romulus.")
    return Manifest(**content)


def _prepare_tables(manifest: Manifest, replace: bool) -> dict[str, type[Model]]:
    """Give the database the schema that the backup was made with."""
    executor = MigrationExecutor(connection)
    wanted = {(app, name) for app, name in manifest.migrations}
    applied, graph = set(executor.loader.applied_migrations), executor.loader.graph
    if wanted - set(executor.loader.disk_migrations):
        raise UserError("This backup comes from a newer version of Romulus: upgrade first.")
    if applied and not replace:
        raise UserError("The database is not empty: pass --replace to overwrite all that it holds.")
    if applied - wanted:
        _drop_tables(applied)
        executor, applied = MigrationExecutor(connection), set()
    order = dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf))
    executor.migrate([], plan=[(graph.nodes[key], False) for key in order if key in wanted - applied])
    return tables_of(schema_at(wanted))


def _drop_tables(applied: set[tuple[str, str]]) -> None:
    """A backup from an older version needs the tables of its time."""
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in [*tables_of(schema_at(applied)), MigrationRecorder.Migration._meta.db_table]:
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} {cascade}")


def _load(
    archive: ZipFile, manifest: Manifest, tables: dict[str, type[Model]], progress: Callable[[float], None]
) -> None:
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")  # migrations leave some of them immediate
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(tables)))
    done, total = 0, sum(manifest.rows.values())
    for table, model in tables.items():
        with archive.open(member_name(table)) as member:
            for lines in _batches(member):
                _insert(model, manifest.columns[table], lines)
                done += len(lines)
                progress(done / total)
        if table in manifest.last_ids:
            set_last_id(model, manifest.last_ids[table])


def _insert(model: type[Model], columns: list[str], lines: list[bytes]) -> None:
    """In plain SQL, since `bulk_create` would stamp today's date on some columns."""
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields, database = [by_name[column] for column in columns], connections["default"]
    values = [
        field.get_db_prep_save(None if value is None else field.to_python(value), database)
        for line in lines
        for field, value in zip(fields, json.loads(line), strict=True)
    ]
    table, *names = map(database.ops.quote_name, [model._meta.db_table, *(str(field.column) for field in fields)])
    rows = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(lines))
    with database.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} ({', '.join(names)}) VALUES {rows}", values)


def _batches(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if len(batch) == BATCH_ROWS or size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
