"""Writing thousands of rows at once, beside other writers."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, IntegrityError, OperationalError, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

T = TypeVar("T")

ATTEMPTS = 5
DEADLOCK = "40P01"  # PostgreSQL's code
TEXTS_LOCK = 1  # among its advisory locks
PARAMETERS = 30_000  # SQLite takes 32,766 in a statement
# Python's own strings and integers go to either driver as they are.
_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.ForeignKey)


def retrying(work: Callable[[], T]) -> T:
    """Do it in a transaction, and again if another writer got in its way: what that one wrote is then visible."""
    committed: list[bool] = []
    for _ in range(ATTEMPTS - 1):
        try:
            with transaction.atomic():
                transaction.on_commit(lambda: committed.append(True))  # what fails after that is not this work
                return work()
        except (IntegrityError, OperationalError) as error:
            collided = isinstance(error, IntegrityError) or getattr(error.__cause__, "pgcode", None) == DEADLOCK
            if committed or not collided:
                raise
    with transaction.atomic():
        return work()


def lock_texts(*, to_delete: bool = False) -> None:
    """Until the transaction ends, keep a deletion from erasing a text that an import has just found, and relies on.

    Imports do not wait for each other. SQLite has one writer anyway.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT pg_advisory_xact_lock{'' if to_delete else '_shared'}(%s)", [TEXTS_LOCK])


def insert_all(objects: Iterable[models.Model], *, or_update: Sequence[str] | None = None) -> None:
    """Insert objects of one model, and set their ids if they have none. `bulk_create` is several times slower.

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
