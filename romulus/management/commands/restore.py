"""romulus restore FILE"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import connection

from romulus.background.models import Worker
from romulus.backups.restoring import restore_backup
from romulus.commands import RomulusCommand
from romulus.errors import UserError


class Command(RomulusCommand):
    help = "Load a backup into SQLite or PostgreSQL, whichever it was made from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")
        parser.add_argument("--replace", action="store_true", help="overwrite a database that is not empty")

    def prepare_schema(self) -> None:
        """The backup decides which schema its rows go into."""

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if Worker._meta.db_table in connection.introspection.table_names() and Worker.objects.alive().exists():
            raise UserError("Romulus is running on this database: stop it first, as it would keep old data in memory.")
        with self.progress("Restoring") as show:
            manifest = restore_backup(file, replace=replace, progress=show)
        Worker.objects.all().delete()  # those of the backup are not running here
        self.stdout.write(f"Restored {sum(manifest.rows.values())} rows, as of {manifest.created_at[:19]} UTC.")
