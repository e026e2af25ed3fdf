"""What a single new offer and a reviewer wait while a large import, or a training, is under way."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.rig.client import Client
from benchmarks.rig.installation import Installation
from benchmarks.rig.people import decide, next_review, submit_offer
from benchmarks.scale.timing import report, seconds_taken, spread

ROUNDS = 60
IMPORT = "from offers.importing.uploads import import_file; import_file(open({!r}, 'rb'), 'large', source='large')"
TRAIN = "from categorizer.training import request_training; request_training(ranker='full')"


def measure_fairness(
    name: str, site: Installation, client: Client, file: Path, offers: Iterator[dict[str, str]]
) -> None:
    def review() -> None:
        decide(client, next_review(client), "D1102")

    def measure(situation: str, lasts: Callable[[], object], target: str) -> None:
        singles: list[float] = []
        reviews: list[float] = []
        while len(singles) < ROUNDS and lasts():
            singles.append(seconds_taken(submit_offer, client, next(offers)))
            reviews.append(seconds_taken(review))
            time.sleep(0.2)
        report(f"{name}, {situation}: one new offer, posted to routed", spread(singles), target)
        report(f"{name}, {situation}: next review and its decision", spread(reviews), target)

    def under_way(queue: str) -> Callable[[], int]:
        return lambda: site.count(f"romulus_run WHERE queue = '{queue}' AND state IN ('queued', 'running')")

    measure("idle", lambda: True, "baseline")
    site.shell(TRAIN)
    measure("during a training", under_way("training"), "not held up")
    site.wait_until_idle(1800)
    site.shell(IMPORT.format(str(file)))
    measure("during an import", under_way("bulk"), "not held up")
