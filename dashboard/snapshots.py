"""Keeps costly reports in the database, so that a page costs the same with a million offers as with a hundred."""

import hashlib
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.utils import timezone

from dashboard.models import Snapshot
from dashboard.reports import REPORTS
from offers.models import Offer
from romulus.background import runs
from romulus.background.models import Queue, Run

FORMAT = 2  # raise it when a report changes shape: older snapshots are then ignored
SMALL_INSTALLATION = 10_000  # offers, up to which a report is quick enough to be worked out within a request
SHORTEST_LIFE = timedelta(seconds=20)  # or an open page would keep a worker busy throughout an import
LONGEST_LIFE = timedelta(minutes=15)  # a stamp can miss a slow transaction, and ages move on by themselves


class Reading(NamedTuple):
    content: dict[str, Any]
    taken_at: datetime
    stale: bool = False


def read(name: str, *args: int) -> Reading:
    """Up to date on a small installation. On a large one, the last snapshot, while a worker takes the next."""
    snapshot = _find(name, args)
    if snapshot and _is_current(snapshot, name):
        return Reading(snapshot.content, snapshot.taken_at)
    if not snapshot or _is_small():
        return _refresh(name, args)
    if timezone.now() - snapshot.taken_at > SHORTEST_LIFE:
        _order_refresh(name, args)
    return Reading(snapshot.content, snapshot.taken_at, stale=True)


def read_if_ready(name: str, *args: int) -> Reading | None:
    """For reports that upkeep does not keep ready: a large installation leaves even the first snapshot to a worker."""
    if _is_small() or _find(name, args):
        return read(name, *args)
    _order_refresh(name, args)
    return None


def stale_since(*readings: Reading | None) -> datetime | None:
    return min((reading.taken_at for reading in readings if reading and reading.stale), default=None)


def refresh_if_stale(name: str, *args: int) -> None:
    snapshot = _find(name, args)
    if not (snapshot and _is_current(snapshot, name)):
        _refresh(name, args)


def run_refresh(run: Run) -> None:
    refresh_if_stale(run.params["name"], *run.params["args"])


def _order_refresh(name: str, args: tuple[int, ...]) -> None:
    params = {"name": name, "args": list(args)}
    if params not in Run.objects.unfinished().filter(kind="snapshot").values_list("params", flat=True):
        runs.start("snapshot", params, queue=Queue.TRAINING)


def _refresh(name: str, args: tuple[int, ...]) -> Reading:
    # Stamped first, so that a change made during the work leaves the snapshot stale.
    snapshot = Snapshot(key=_key(name, args), format=FORMAT, stamp=_stamp(name), taken_at=timezone.now())
    snapshot.content = REPORTS[name].build(*args)
    Snapshot.objects.bulk_create(
        [snapshot],
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["format", "stamp", "content", "taken_at"],
    )
    return Reading(snapshot.content, snapshot.taken_at)


def _is_small() -> bool:
    return not Offer.objects.order_by("pk")[SMALL_INSTALLATION:].exists()


def _find(name: str, args: tuple[int, ...]) -> Snapshot | None:
    return Snapshot.objects.filter(key=_key(name, args), format=FORMAT).first()


def _is_current(snapshot: Snapshot, name: str) -> bool:
    return timezone.now() - snapshot.taken_at < LONGEST_LIFE and snapshot.stamp == _stamp(name)


def _key(name: str, args: tuple[int, ...]) -> str:
    return ":".join([name, *map(str, args)])


def _stamp(name: str) -> str:
    return hashlib.sha256(repr(REPORTS[name].inputs()).encode()).hexdigest()
