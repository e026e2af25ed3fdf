"""The periodic round in which each app catches up: retraining, certifying, warning."""

from datetime import timedelta

from django.dispatch import Signal
from django.utils import timezone

from romulus.background import runs
from romulus.background.models import Queue, Run, Worker

upkeep_due = Signal()


def request_upkeep() -> None:
    if not Run.objects.unfinished().filter(kind="upkeep").exists():
        runs.start("upkeep", {}, queue=Queue.TRAINING)


def do_upkeep(run: Run) -> None:
    Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()
    upkeep_due.send_robust(None)  # logs a receiver's failure and goes on to the next
