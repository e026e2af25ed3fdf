"""From a file to every offer assigned or queued: the time, where it goes, and each process's peak memory."""

import json
import os
import re
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from subprocess import Popen

from benchmarks.rig.installation import Installation
from benchmarks.rig.services import Postgres
from benchmarks.rig.waiting import wait_for
from benchmarks.scale.timing import report

SLOWEST_OFFERS_PER_SECOND = 50  # bounds the wait
SECONDS_FOR_A_MILLION = 12 * 60
RANKER_ALONE = """
import time
from categorizer.router import Router
model, texts = Router.current().model, [offer.text for offer in Offer.objects.with_text().order_by("-pk")[:10_000]]
half = len(texts) // 2
model.predict_with_jobs(texts[:half])
started = time.process_time()
for start in range(half, len(texts), 500):
    model.predict_with_jobs(texts[start : start + 500])
print(1000 * (time.process_time() - started) / (len(texts) - half))
"""


def peak_megabytes(pid: int) -> float:
    """Of a process or, if larger, of one of its descendants. Linux only."""
    with suppress(FileNotFoundError, ProcessLookupError):
        if own := re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text()):
            children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            return max([int(own[1]) / 1024, *(peak_megabytes(int(child)) for child in children)])
    return 0


def cpu_seconds(pid: int) -> float:
    """Of a process and its descendants, living or not. Linux only."""
    with suppress(FileNotFoundError, ProcessLookupError):
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(cpu_seconds(int(child)) for child in children)
    return 0


def measure_import(site: Installation, postgres: Postgres, file: Path, offers: int, workers: int) -> float:
    """Returns the offers routed each second, and leaves the workers running."""
    measure_parsing(file)
    bulk = [site.worker("bulk") for _ in range(workers)]
    others = [site.worker("quick"), site.worker("training"), site.beat()]
    site.wait_for_workers(workers + 2)
    site.sql("CHECKPOINT")  # so that the writes of the set-up are not counted
    os.sync()
    before = {process: cpu_seconds(process.pid) for process in (*bulk, *others, postgres.process)}

    def spent(*processes: Popen[bytes]) -> float:
        return sum(cpu_seconds(process.pid) - before.get(process, 0) for process in processes)

    limit, started = 120 + offers / SLOWEST_OFFERS_PER_SECOND, time.perf_counter()
    command = site.start("romulus", "import_offers", file, "--source", "scale")
    samples: list[tuple[float, float]] = []

    def handed_in() -> bool:
        samples.append((peak_megabytes(command.pid), spent(command)))
        return command.poll() is not None

    def importer() -> Popen[bytes] | None:
        return next((worker for worker in bulk if re.search(r"import run \d+ (done|failed)", site.log(worker))), None)

    wait_for(handed_in, "the file to be handed in", limit)
    if command.returncode:
        raise RuntimeError(site.log(command))
    uploaded = time.perf_counter() - started
    storing, stored = spent(wait_for(importer, "the rows to be stored", limit, 0.5)), time.perf_counter() - started
    site.wait_until_idle(limit, pause=0.5)
    seconds = time.perf_counter() - started
    cpu = {
        "upload": max(used for _, used in samples),
        "reading and storing": storing,
        "ranking and routing": spent(*bulk) - storing,
        "PostgreSQL": spent(postgres.process),
        "other workers": spent(*others),
    }

    routed = "offers_offer WHERE source = 'scale' AND status <> 'pending' AND status <> 'failed'"
    ((count, groups, queued),) = site.sql(f'SELECT count(*), count(DISTINCT "group"), sum(queued::int) FROM {routed}')
    if count != offers:
        raise RuntimeError(f"{count} offers of {offers} were routed:\n{site.log(command)}")
    what = f"{offers:,} offers, {workers} bulk worker{'s' * (workers > 1)}"
    mix = f"{groups / count:.1%} distinct, {queued / count:.0%} queued"
    target = f"{SECONDS_FOR_A_MILLION * offers / 1e6:.0f} s" if workers > 1 else "baseline"
    report(f"{what}: file to routed", f"{seconds:.0f} s, {offers / seconds:.0f} a second ({mix})", target)
    report(f"{what}: stages", f"uploaded at {uploaded:.0f} s, every row stored at {stored:.0f} s")
    shares = ", ".join(f"{name} {1000 * used / offers:.2f}" for name, used in cpu.items())
    busy = f"{sum(cpu.values()) / seconds:.1f} cores busy"
    report(f"{what}: CPU for each offer", f"{1000 * sum(cpu.values()) / offers:.2f} ms ({shares}); {busy}")
    peaks = {
        "command": max(peak for peak, _ in samples),
        "bulk worker": max(peak_megabytes(worker.pid) for worker in bulk),
        "other workers": max(peak_megabytes(process.pid) for process in others),
    }
    report(f"{what}: peak memory", ", ".join(f"{name} {peak:.0f} MB" for name, peak in peaks.items()), "1 GB each")
    return offers / seconds


def measure_parsing(file: Path) -> None:
    """How fast the machine is just now, to compare one run with another."""
    started = time.process_time()
    with file.open(encoding="utf-8") as lines:
        count = sum(bool(json.loads(line)["description"].split()) for line in islice(lines, 100_000))
    each = 1000 * (time.process_time() - started) / count
    report("Parsing the JSON and splitting its words: CPU for each offer", f"{each:.3f} ms", "baseline")


def measure_ranker(site: Installation) -> None:
    """Its part of "ranking and routing", on stored offers."""
    report("The ranker alone: CPU for each offer", f"{float(site.shell(RANKER_ALONE)):.2f} ms")
