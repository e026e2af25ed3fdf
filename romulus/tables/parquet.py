"""Read and write Parquet, with the optional pyarrow."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import IO, Any

from django.utils.translation import gettext as _

from romulus.errors import UserError
from romulus.tables import limits, trees
from romulus.tables.rows import Cell, Row, Table, typed_value

PARQUET_SIGNATURE = b"PAR1"
READ_ROWS, WRITTEN_ROWS = 200, 10_000


def require_pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise UserError(_("Parquet needs an extra: pip install 'romulus[parquet]'")) from None
    return pyarrow


def read_parquet(file: IO[bytes]) -> Table:
    return Table(_rows(file, require_pyarrow()))


def _rows(file: IO[bytes], arrow: Any) -> Iterator[Row]:
    packed, number, inflated = file.seek(0, 2), 0, 0
    try:
        source = arrow.parquet.ParquetFile(file, buffer_size=limits.MEGABYTE, pre_buffer=False)
        limits.check_rows(source.metadata.num_rows)
        groups = map(source.metadata.row_group, range(source.num_row_groups))
        limits.check_inflation(sum(group.total_byte_size for group in groups), packed)
        for batch in source.iter_batches(READ_ROWS, use_threads=False):
            # A text that is repeated is stored once, so the sizes above do not count it.
            limits.check_file_size((inflated := inflated + batch.nbytes) or 1)
            for record in batch.to_pylist():
                number += 1
                yield Row(number, trees.flatten({name: _cell(value) for name, value in record.items()}), "", record)
    except (arrow.ArrowException, OSError, ValueError, OverflowError):
        raise UserError(_("The Parquet file is damaged or cut short.")) from None


def _cell(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or isinstance(value, str | list | dict):
        return value
    return Cell.of(trees.text_of(value), value) if value == value else None  # NaN is an empty cell


def parquet_chunks(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """A column's type is only known after its last value, so the rows wait in a temporary file."""
    arrow, rows = require_pyarrow(), iter(rows)
    types, batches = defaultdict(list), 0
    with tempfile.TemporaryFile() as waiting, tempfile.TemporaryFile() as file:
        while batch := list(islice(rows, WRITTEN_ROWS)):
            values = {name: [typed_value(row.get(name)) for row in batch] for name in columns}
            for name in columns:
                types[name].append(_type_of(values[name], arrow))
            pickle.dump(values, waiting)
            batches += 1
        schema = arrow.schema([(name, _common(types[name], arrow)) for name in columns])
        waiting.seek(0)
        with arrow.parquet.ParquetWriter(file, schema) as writer:
            for values in (pickle.load(waiting) for _batch in range(batches)):
                arrays = [_array(values.get(field.name, []), field.type, arrow) for field in schema]
                writer.write_table(arrow.table(arrays, schema=schema))
        file.seek(0)
        yield from iter(lambda: file.read(limits.MEGABYTE), b"")


def _type_of(values: list[Any], arrow: Any) -> Any:
    """An empty cell says nothing of its column."""
    try:
        return arrow.array([value for value in values if value != ""]).type
    except (arrow.ArrowException, OverflowError, UnicodeError):
        return arrow.string()


def _common(types: list[Any], arrow: Any) -> Any:
    schemas = [arrow.schema([("column", kind)]) for kind in (arrow.null(), *types)]
    try:
        kind = arrow.unify_schemas(schemas, promote_options="permissive").field(0).type
    except arrow.ArrowException:
        return arrow.string()
    return arrow.string() if kind == arrow.null() else kind


def _array(values: list[Any], kind: Any, arrow: Any) -> Any:
    if kind == arrow.string():
        return arrow.array([v if v is None else trees.text_of(v).encode(errors="replace") for v in values], kind)
    return arrow.array([None if value == "" else value for value in values], kind)
