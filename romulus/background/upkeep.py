"""The periodic round in which each app catches up: retraining, certifying, warning, pruning."""

from datetime import timedelta

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.sessions.models import Session
from django.dispatch import Signal
from django.utils import timezone

from romulus.background import runs
from romulus.background.models import Queue, Run, Worker

LOGIN_HISTORY = timedelta(days=90)  # who signed in or failed to, and from which address

upkeep_due = Signal()


def request_upkeep() -> None:
    if not Run.objects.unfinished().filter(kind="upkeep").exists():
        runs.start("upkeep", {}, queue=Queue.TRAINING)


def do_upkeep(run: Run) -> None:
    Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()
    _prune_logins()
    upkeep_due.send_robust(None)  # logs a receiver's failure and goes on to the next


def _prune_logins() -> None:
    now = timezone.now()
    Session.objects.filter(expire_date__lt=now).delete()
    for log in (AccessLog, AccessAttempt, AccessFailureLog):
        log.objects.filter(attempt_time__lt=now - LOGIN_HISTORY).delete()
