"""romulus backup FILE"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from romulus.backups.saving import save_backup
from romulus.commands import RomulusCommand
from romulus.errors import UserError


class Command(RomulusCommand):
    help = "Write the whole database to one file. Romulus can go on working meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def prepare_schema(self) -> None:
        """A backup changes nothing, so that it can be taken before an upgrade is applied."""

    def handle(self, *, file: Path, **options: Any) -> None:
        if file.suffix.lower() != ".zip":  # so that a slip cannot overwrite the database or a file of offers
            raise UserError(f"A backup's name ends in .zip, which {file} does not.")
        with self.progress("Saving") as show:
            manifest = save_backup(file, show)
        self.stdout.write(f"Saved {sum(manifest.rows.values())} rows to {file} ({file.stat().st_size / 1e6:.1f} MB).")
