"""The base of every command: a mistake is one line, and work is finished before returning unless workers exist."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from romulus.background.models import Run, Worker
from romulus.background.runs import finish_abandoned
from romulus.disk import disk_problem, running_command
from romulus.errors import UserError


class RomulusCommand(BaseCommand):
    requires_system_checks: list[str] = []  # they would import every view first
    finishes_abandoned_work = False
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        was_inline = settings.RUN_TASKS_INLINE
        settings.RUN_TASKS_INLINE = was_inline or not settings.REDIS_URL
        try:
            with running_command() as alone:
                self.prepare_schema()
                if self.finishes_abandoned_work and alone and not settings.REDIS_URL:
                    self._finish_abandoned_work()
                return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(str(error)) from error
        except OperationalError as error:
            reason = f"The database is not available: {' '.join(str(error).split())}"
            raise CommandError(disk_problem(error) or reason) from error
        except BrokenPipeError:
            return None  # the reader, such as `head`, has what it wanted
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None
        finally:
            settings.RUN_TASKS_INLINE = was_inline

    def prepare_schema(self) -> None:
        """Bring the embedded database up to date; a shared one changes only through `setup`."""
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if connection.vendor != "sqlite":
            raise UserError("The database is not set up for this version: run `romulus setup`.")
        call_command("migrate", verbosity=0)

    def _finish_abandoned_work(self) -> None:
        """With no server, nothing else would ever take up what a killed command left."""
        if Run.objects.unfinished().exists() and not Worker.objects.alive().exists():
            self.say("First finishing the work that was interrupted earlier.")
            finish_abandoned()

    def say(self, message: str) -> None:
        """Write a message for the person, away from the results."""
        self.stderr.write(message, style_func=str)

    @contextmanager
    def progress(self, label: str) -> Iterator[Callable[[float], None]]:
        """Show a bar on standard error, if that is a terminal; the callback takes the share done."""
        if not sys.stderr.isatty():
            yield lambda share: None
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=1)
            yield lambda share: bar.update(task, completed=share)
