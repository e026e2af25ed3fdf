"""Reading and writing thousands of rows at once, beside other writers."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, starmap
from typing import Any, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, IntegrityError, OperationalError, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper
from django.db.models.lookups import In

T = TypeVar("T")
Columns = dict[models.Field, list[Any]]

ATTEMPTS = 5
DEADLOCK = "40P01"  # PostgreSQL's code
TEXTS_LOCK, RULES_LOCK = 1, 2  # among its advisory locks
PARAMETERS = 30_000  # SQLite takes 32,766 in a statement
# Python's own strings and numbers go to either driver as they are.
_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.BooleanField, models.ForeignKey)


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

    Imports do not wait for each other.
    """
    hold_lock(TEXTS_LOCK, shared=not to_delete)


def hold_lock(number: int, *, shared: bool) -> None:
    """Until the transaction ends. SQLite has one writer anyway."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT pg_advisory_xact_lock{'_shared' if shared else ''}(%s)", [number])


class Among(In):
    """`field__in` for plain numbers or strings, less Django's preparation of each, which costs more than the query."""

    prepare_rhs = False

    def __init__(self, field: "str | models.Func[Any]", values: Iterable[int | str]) -> None:
        super().__init__(models.F(field) if isinstance(field, str) else field, frozenset(values))

    def get_prep_lookup(self) -> Any:
        return self.rhs

    def process_rhs(self, compiler: Any, connection: BaseDatabaseWrapper) -> tuple[str, tuple[int | str, ...]]:
        if not self.rhs:
            raise EmptyResultSet
        return _slots(len(self.rhs)), tuple(self.rhs)

    def as_postgresql(self, compiler: Any, connection: BaseDatabaseWrapper) -> tuple[str, tuple[Any, ...]]:
        """One array, which takes the column's type, is parsed and planned in a fraction of a list's time."""
        if not self.rhs:
            raise EmptyResultSet
        column, parameters = self.process_lhs(compiler, connection)
        quoted = (str(value).replace("\\", r"\\").replace('"', r"\"") for value in self.rhs)
        return f"{column} = ANY(%s)", (*parameters, '{"' + '","'.join(quoted) + '"}')


def insert_all(objects: Iterable[models.Model], *, or_update: Sequence[str] | None = None) -> None:
    """`insert_rows` for objects of one model. Sets their ids if they have none."""
    if rows := list(objects):
        ids = insert_rows(type(rows[0]), [vars(row) for row in rows], or_update=or_update)
        for row, pk in zip(rows, ids, strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


def insert_rows(
    model: type[models.Model], rows: Sequence[Mapping[str, Any]], *, or_update: Sequence[str] | None = None
) -> list[int]:
    """Insert rows that give every column but the id, as in `offer_id`, and return their ids.

    With `or_update`, a row whose id exists has those fields updated instead; an empty list leaves it alone.
    """
    if not rows:
        return []
    meta, table, key = model._meta, _quote(model._meta.db_table), _names([model._meta.pk])
    ids = [row[meta.pk.attname] for row in rows] if rows[0].get(meta.pk.attname) is not None else []
    columns = {field: [row[field.attname] for row in rows] for field in meta.concrete_fields if not field.primary_key}
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        if or_update is None and hasattr(cursor, "copy_expert"):  # PostgreSQL's COPY is twice as fast as INSERT
            ids = ids or _reserve_ids(cursor, model, len(rows))
            _copy(cursor, table, {meta.pk: ids} | columns)
            return ids
        columns, ending = ({meta.pk: ids} | columns, "") if ids else (columns, f"RETURNING {key}")
        if or_update is not None:
            changed = [_names([field]) for field in columns if field.name in or_update]
            changes = ", ".join(f"{name} = EXCLUDED.{name}" for name in changed)
            ending = f"ON CONFLICT ({key}) DO {f'UPDATE SET {changes}' if changes else 'NOTHING'}"
        new: list[int] = []
        for values, parameters in _as_table(columns):
            cursor.execute(f"INSERT INTO {table} ({_names(columns)}) {values} {ending}", parameters)
            # Ids are handed out in the order of the rows, whatever the order in which they come back.
            new += [] if ids else sorted(pk for (pk,) in cursor.fetchall())
        return ids or new


def update_all(objects: Sequence[models.Model], names: Sequence[str]) -> None:
    """Save these fields of objects of one model. `bulk_update` is many times slower."""
    if not objects:
        return
    meta, connection = objects[0]._meta, connections[DEFAULT_DB_ALIAS]
    varying: Columns = {meta.pk: [row.pk for row in objects]}
    shared = {}  # such as the time of the change, which is then sent and parsed once
    for field in (field for field in meta.concrete_fields if field.name in names):
        values = [getattr(row, field.attname) for row in objects]
        if values.count(values[0]) == len(values):
            shared[f"{_names([field])} = %s"] = field.get_db_prep_save(values[0], connection)
        else:
            varying[field] = values
    same_id, *changes = (f"{_names([field])} = given.column{place}" for place, field in enumerate(varying, 1))
    update = f"UPDATE {_quote(meta.db_table)} SET {', '.join([*shared, *changes])}"
    with connection.cursor() as cursor:
        for given, parameters in _as_table(varying):
            cursor.execute(f"{update} FROM ({given}) given WHERE {same_id}", [*shared.values(), *parameters])


def _as_table(columns: Columns) -> Iterable[tuple[str, list[Any]]]:
    """Queries that give these rows as column1, column2…, each with its parameters."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "postgresql":
        return _as_values(columns)
    # One JSON document is far quicker to write and to parse than as many parameters.
    types = ", ".join(f'"{place}" {field.cast_db_type(connection)}' for place, field in enumerate(columns, 1))
    places = [str(place) for place in range(1, len(columns) + 1)]
    rows = [dict(zip(places, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    selected = ", ".join(f'"{place}" AS column{place}' for place in places)
    query = f"SELECT {selected} FROM json_to_recordset(%s) AS found({types})"
    return [(query, [json.dumps(rows, ensure_ascii=False, default=_as_text)])]


def _as_text(value: object) -> str:
    return rf"\x{value.hex()}" if isinstance(value, bytes | memoryview) else str(value)


def _as_values(columns: Columns) -> Iterator[tuple[str, list[Any]]]:
    """As few VALUES clauses as will hold them, each with its parameters."""
    rows = zip(*starmap(_as_parameters, columns.items()), strict=True)
    while part := list(islice(rows, PARAMETERS // len(columns))):
        yield f"VALUES {', '.join([_slots(len(columns))] * len(part))}", list(chain.from_iterable(part))


def _as_parameters(field: models.Field, values: list[Any]) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return values if isinstance(field, _PLAIN) else [field.get_db_prep_save(value, connection) for value in values]


def _reserve_ids(cursor: CursorWrapper, model: type[models.Model], count: int) -> list[int]:
    query = "SELECT nextval((SELECT pg_get_serial_sequence(%s, %s)::regclass)) FROM generate_series(1, %s)"
    cursor.execute(query, [model._meta.db_table, model._meta.pk.column, count])
    return sorted(pk for (pk,) in cursor.fetchall())


def _copy(cursor: CursorWrapper, table: str, columns: Columns) -> None:
    lines = "\n".join(map("\t".join, zip(*starmap(_as_copied, columns.items()), strict=True))).encode()
    with cursor.db.wrap_database_errors:
        cursor.copy_expert(f"COPY {table} ({_names(columns)}) FROM STDIN", io.BytesIO(lines), len(lines))


def _as_copied(field: models.Field, values: list[Any]) -> list[str]:
    """In COPY's text format."""
    if len(values) > 1 and values.count(values[0]) == len(values):
        return _as_copied(field, values[:1]) * len(values)
    if isinstance(field, models.BinaryField):
        return [rf"\\x{value.hex()}" for value in values]
    if isinstance(field, models.JSONField):
        values = list(map(json.dumps, values))
    return [_escaped(value) if isinstance(value, str) else r"\N" if value is None else str(value) for value in values]


def _escaped(text: str) -> str:
    return text.replace("\\", r"\\").replace("\t", r"\t").replace("\n", r"\n").replace("\r", r"\r")


def _slots(count: int) -> str:
    return f"({', '.join(['%s'] * count)})"


def _names(fields: Iterable[models.Field]) -> str:
    return ", ".join(_quote(str(field.column)) for field in fields)


def _quote(name: str) -> str:
    return connections[DEFAULT_DB_ALIAS].ops.quote_name(name)
