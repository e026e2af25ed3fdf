"""Reads and sets the counters that give out ids, which Django has no interface for."""

from typing import Any

from django.db import connection
from django.db.models import AutoField, Model

_noted: dict[str, int] = {}


def last_id(model: type[Model]) -> int:
    if not isinstance(model._meta.pk, AutoField):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _column(model))
        return cursor.fetchone()[0] or 0


def set_last_id(model: type[Model], value: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, value])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_column(model), value])


def note_counters(**kwargs: Any) -> None:
    """Before migrating. SQLite alters a table by copying it, and would then give the ids of deleted rows again."""
    _noted.clear()
    if connection.vendor == "sqlite" and connection.introspection.table_names():
        _noted.update(connection.cursor().execute("SELECT name, max(seq) FROM sqlite_sequence GROUP BY name"))


def keep_counters(**kwargs: Any) -> None:
    for table, value in _noted.items():
        connection.cursor().execute("UPDATE sqlite_sequence SET seq = max(seq, %s) WHERE name = %s", [value, table])


def _column(model: type[Model]) -> list[str | None]:
    return [model._meta.db_table, model._meta.pk.column]
