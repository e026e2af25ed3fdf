"""Prometheus metrics. Requests add up over the web processes; the rest is read from the database, which all share."""

import os
from collections.abc import Iterator

from django.conf import settings
from django.db.models import Count, Min
from django.utils import timezone
from django.utils.module_loading import import_string
from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from romulus.background.models import Queue, Run, Worker

_this_process = CollectorRegistry()
RESPONSES = Counter("romulus_http_responses", "Responses sent.", ["route", "status"], registry=_this_process)
RESPONSE_SECONDS = Histogram(
    "romulus_http_response_seconds",
    "Time to the start of a response.",
    ["route"],
    buckets=(0.01, 0.03, 0.1, 0.2, 0.5, 1, 5, 30),
    registry=_this_process,
)


class Everything(Collector):
    def collect(self) -> Iterator[Metric]:
        several_processes = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        yield from (MultiProcessCollector(None) if several_processes else _this_process).collect()
        for path in settings.METRICS_SOURCES:
            yield from import_string(path)()


def exposition() -> bytes:
    return generate_latest(Everything())


def background_metrics() -> Iterator[Metric]:
    workers = GaugeMetricFamily("romulus_workers", "Workers alive.", labels=["queue"])
    runs = GaugeMetricFamily("romulus_runs", "Runs of background work, but for done ones.", labels=["queue", "state"])
    wait = GaugeMetricFamily("romulus_oldest_wait_seconds", "Age of the oldest run not started.", labels=["queue"])
    served = Worker.objects.count_by_queue()
    now = timezone.now()
    for queue in Queue:
        workers.add_metric([queue], served[queue])
        for state in (Run.State.QUEUED, Run.State.RUNNING, Run.State.FAILED):
            found = Run.objects.filter(state=state, queue=queue).aggregate(count=Count("pk"), since=Min("created_at"))
            runs.add_metric([queue, state], found["count"])
            if state == Run.State.QUEUED:
                wait.add_metric([queue], (now - (found["since"] or now)).total_seconds())
    yield from (workers, runs, wait)
