"""romulus status: are the database, the broker and the workers there?"""

import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection

from romulus.background.models import Queue, Run, Worker
from romulus.commands import RomulusCommand
from romulus.disk import disk_problem
from romulus.errors import UserError
from romulus.monitoring.health import broker_problem


class Command(RomulusCommand):
    help = "Check the database, the broker and the workers. Exits with 1 if work cannot be done."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--worker", action="store_true", help="check only that this machine has a live worker")

    def handle(self, *, worker: bool, **options: Any) -> None:
        if problem := disk_problem():
            raise UserError(f"{problem} The data folder is {settings.ROMULUS_HOME}.")
        if worker:
            if not Worker.objects.alive().filter(name__endswith=f"@{socket.gethostname()}").exists():
                raise UserError("No worker is alive on this machine.")
            return
        self.stdout.write(f"Data folder: {settings.ROMULUS_HOME}")
        self.stdout.write(f"Database: {connection.display_name}, {connection.settings_dict['NAME']}")
        if problem := broker_problem():
            raise UserError(f"Redis does not answer: new work waits in the database until it does. {problem}")
        self.stdout.write(f"Broker: {'Redis' if settings.REDIS_URL else 'the data folder'}")
        workers = Worker.objects.count_by_queue()
        for queue in Queue:
            unfinished = Run.objects.unfinished().filter(queue=queue).count()
            self.stdout.write(f"Queue {queue}: workers {workers[queue]}, unfinished runs {unfinished}")
        if unserved := [queue.value for queue in Queue if not workers[queue]]:
            remedy = "celery --app romulus worker" if settings.REDIS_URL else "romulus serve"
            raise UserError(f"No worker for {', '.join(unserved)}: start `{remedy}`.")
