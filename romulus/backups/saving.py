"""Writes a backup, as of one moment, while Romulus goes on working."""

import json
import tempfile
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import BinaryField, Model
from django.utils import timezone

from romulus.backups.archive import FORMAT, MANIFEST, Manifest, member_name, schema_at, tables_of
from romulus.backups.sequences import last_id
from romulus.errors import UserError


def save_backup(path: Path, progress: Callable[[float], None] = lambda share: None) -> Manifest:
    """The file appears only once it is whole, and only its owner can read it."""
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"{path} must name a file, in a folder that exists.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive, _snapshot():
            manifest = _write(archive, progress)
        draft.replace(path)
    return manifest


def _write(archive: ZipFile, progress: Callable[[float], None]) -> Manifest:
    migrations = sorted(MigrationRecorder(connection).applied_migrations())
    if not migrations:
        raise UserError("The database is empty: there is nothing to back up.")
    tables = tables_of(schema_at(migrations))
    manifest = Manifest(FORMAT, timezone.now().isoformat(), [list(key) for key in migrations], {}, {}, {})
    for table, model in tables.items():
        manifest.columns[table] = [field.attname for field in model._meta.concrete_fields if not field.generated]
        manifest.rows[table] = 0
        with archive.open(member_name(table), "w", force_zip64=True) as member:
            for row in _rows(model, manifest.columns[table]):
                member.write(json.dumps(row, default=_as_text, ensure_ascii=False).encode() + b"\n")
                manifest.rows[table] += 1
        if counter := last_id(model):
            manifest.last_ids[table] = counter
        progress(len(manifest.rows) / len(tables))
    archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
    return manifest


def _rows(model: type[Model], columns: list[str]) -> Iterator[tuple[object, ...]]:
    may_be_huge = any(isinstance(field, BinaryField) for field in model._meta.concrete_fields)
    size, rows = 20 if may_be_huge else 2000, model._base_manager.order_by("pk").values_list(*columns)
    key = columns.index(model._meta.pk.attname)
    page = list(rows[:size])
    while page:
        yield from page
        page = list(rows.filter(pk__gt=page[-1][key])[:size])


def _as_text(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "sqlite":
        connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
