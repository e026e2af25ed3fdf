"""The backup format: `manifest.json`, and for each table a JSON Lines file with one array of values per row."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

FORMAT = 1
MANIFEST = "manifest.json"


@dataclass
class Manifest:
    format: int
    created_at: str
    migrations: list[list[str]]  # [app, name] of each that was applied: the rows have that schema
    columns: dict[str, list[str]]  # by table
    rows: dict[str, int]
    last_ids: dict[str, int]  # may be above every id stored, since those of deleted rows are never given again


def member_name(table: str) -> str:
    return f"tables/{table}.jsonl"


def schema_at(migrations: Iterable[tuple[str, str]]) -> Apps:
    """The models as these migrations left them, whichever version of Romulus is running."""
    loader = MigrationLoader(connection, replace_migrations=False)
    return loader.project_state([key for key in migrations if key in loader.graph.nodes]).apps


def tables_of(schema: Apps) -> dict[str, type[Model]]:
    models = schema.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}
