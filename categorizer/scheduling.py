"""Cuts scoring work into batches for the workers, and asks for the work that a deletion calls for."""

from collections.abc import Sequence

from django.db import transaction

from offers.models import Offer
from romulus.background import runs
from romulus.background.models import Queue, Run

BATCH = 1000


def score_later(ids: Sequence[int], *, bulk: bool) -> None:
    queue = Queue.BULK if bulk or len(ids) > BATCH else Queue.QUICK
    for start in range(0, len(ids), BATCH):
        runs.start("score", {"ids": list(ids[start : start + BATCH])}, queue=queue)


def rescore_queue(*, above: float | None = None) -> None:
    """Have waiting and failed offers scored and routed again: all of them, or those whose Ĉ is above a figure."""
    runs.start("rescore", {"above": above})


def split_queue(run: Run) -> None:
    waiting = Offer.objects.filter(status__in=[Offer.Status.REVIEW, Offer.Status.FAILED])
    if (above := run.params["above"]) is not None:
        waiting = waiting.filter(correctness__gt=above, recalled=False)
    score_later(list(waiting.order_by("pk").values_list("pk", flat=True)), bulk=False)


def request_forgetting(first: int) -> None:
    """Have the versions erased that may have learned from this decision or a later one. Many deletions share a run."""
    with transaction.atomic():
        if waiting := Run.objects.select_for_update().filter(kind="forget", state=Run.State.QUEUED).first():
            waiting.params["first"] = min(first, waiting.params["first"])
            waiting.save(update_fields=["params"])
        else:
            runs.start("forget", {"first": first}, queue=Queue.TRAINING)
