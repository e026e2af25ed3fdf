"""Writing thousands of rows at once. `bulk_create` spends most of an import compiling each value into SQL."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper

PARAMETERS = 30_000  # SQLite takes 32,766 in a statement
# Python's own strings and integers go to either driver as they are.
_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.ForeignKey)


def insert_all(objects: Iterable[models.Model], *, or_update: Sequence[str] | None = None) -> None:
    """Insert objects of one model, and set their ids if they have none.

    With `or_update`, a row whose id exists has those fields updated instead; an empty list leaves it alone.
    """
    rows = list(objects)
    if not rows:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    meta, quote = rows[0]._meta, connection.ops.quote_name
    key, needs_ids = quote(str(meta.pk.column)), rows[0].pk is None
    fields = [field for field in meta.concrete_fields if not (needs_ids and field.primary_key)]
    columns = {field.name: quote(str(field.column)) for field in fields}
    ending = f"RETURNING {key}" if needs_ids else ""
    if or_update is not None:
        changes = ", ".join(f"{columns[name]} = EXCLUDED.{columns[name]}" for name in or_update)
        ending = f"ON CONFLICT ({key}) DO {f'UPDATE SET {changes}' if changes else 'NOTHING'}"
    size = PARAMETERS // len(fields)
    with connection.cursor() as cursor:
        for start in range(0, len(rows), size):
            part = rows[start : start + size]
            values = zip(*(_column(field, part, connection) for field in fields), strict=True)
            slots = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(part))
            statement = f"INSERT INTO {quote(meta.db_table)} ({', '.join(columns.values())}) VALUES {slots} {ending}"
            cursor.execute(statement, [value for row in values for value in row])
            if needs_ids:
                # Ids are handed out in the order of the rows, whatever the order in which they come back.
                for row, (pk,) in zip(part, sorted(cursor.fetchall()), strict=True):
                    row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


def _column(field: models.Field, rows: Sequence[models.Model], connection: BaseDatabaseWrapper) -> list[Any]:
    values = [getattr(row, field.attname) for row in rows]
    return values if isinstance(field, _PLAIN) else [field.get_db_prep_save(value, connection) for value in values]
