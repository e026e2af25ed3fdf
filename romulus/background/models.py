"""Runs of background work, and the workers that are alive to do them."""

from collections import Counter
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


def silence_limit() -> timedelta:
    """How long a run or a worker may go without a heartbeat before it counts as dead."""
    return timedelta(seconds=6 * settings.HEARTBEAT_SECONDS)


class Queue(models.TextChoices):
    QUICK = "quick"  # someone is waiting, so it never stands behind a large import
    BULK = "bulk"
    TRAINING = "training"


class RunQuerySet(models.QuerySet["Run"]):
    def unfinished(self) -> "RunQuerySet":
        return self.filter(state__in=[Run.State.QUEUED, Run.State.RUNNING])

    def claimable(self) -> "RunQuerySet":
        """Runs that nobody has started, or whose worker has gone silent."""
        abandoned = models.Q(state=Run.State.RUNNING, touched_at__lt=timezone.now() - silence_limit())
        return self.filter(models.Q(state=Run.State.QUEUED) | abandoned)


class Superseded(Exception):
    """The run was deleted, or another worker took it over while this one was silent."""


class Run(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    kind = models.CharField(max_length=30)
    params = models.JSONField(default=dict)
    queue = models.CharField(max_length=10, choices=Queue)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=10, default="en")  # of whoever started it, who will read its messages
    created_at = models.DateTimeField(default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now)  # last sent, or last heartbeat
    finished_at = models.DateTimeField(null=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "id"], name="run_by_state")]

    def __str__(self) -> str:
        return f"{self.kind} run {self.pk}"

    @property
    def finished(self) -> bool:
        return self.state in (Run.State.DONE, Run.State.FAILED)

    def own_attempt(self) -> RunQuerySet:
        return Run.objects.filter(pk=self.pk, attempts=self.attempts, state=Run.State.RUNNING)

    def report(self, progress: float) -> None:
        """Record the share done. Inside a transaction, this also fences off a worker that was replaced."""
        if not self.own_attempt().update(progress=progress, touched_at=timezone.now()):
            raise Superseded


class ResultChunk(models.Model):
    """Part of a file that a run made, where any web process can reach it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="chunks")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"chunk of run {self.run_id}"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=timezone.now() - silence_limit())

    def count_by_queue(self) -> Counter[str]:
        return Counter(queue for queues in self.alive().values_list("queues", flat=True) for queue in queues)

    def serve(self, queue: str) -> bool:
        return queue in self.count_by_queue()


class Worker(models.Model):
    name = models.CharField(max_length=200, primary_key=True)
    queues = models.JSONField(default=list)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
