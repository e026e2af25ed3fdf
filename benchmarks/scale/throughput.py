"""From a file to every offer assigned or queued: the time, and each process's peak memory."""

import re
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.rig.installation import Installation
from benchmarks.rig.waiting import wait_for
from benchmarks.scale.timing import report

SLOWEST_OFFERS_PER_SECOND = 50  # bounds the wait


def peak_megabytes(pid: int) -> float:
    """Of a process or, if larger, of one of its descendants. Linux only."""
    with suppress(FileNotFoundError, ProcessLookupError):
        if own := re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text()):
            children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            return max([int(own[1]) / 1024, *(peak_megabytes(int(child)) for child in children)])
    return 0


def measure_import(site: Installation, file: Path, offers: int, workers: int) -> None:
    """Leaves the workers running."""
    bulk = [site.worker("bulk") for _ in range(workers)]
    others = [site.worker("quick"), site.worker("training"), site.beat()]
    site.wait_for_workers(workers + 2)
    limit, started = 120 + offers / SLOWEST_OFFERS_PER_SECOND, time.perf_counter()
    command, command_peaks = site.start("romulus", "import_offers", file, "--source", "scale"), []

    def handed_in() -> bool:
        command_peaks.append(peak_megabytes(command.pid))
        return command.poll() is not None

    wait_for(handed_in, "the file to be handed in", limit)
    site.wait_until_idle(limit, pause=0.5)
    seconds = time.perf_counter() - started

    routed = "offers_offer WHERE source = 'scale' AND status <> 'pending' AND status <> 'failed'"
    ((count, groups, queued),) = site.sql(f'SELECT count(*), count(DISTINCT "group"), sum(queued::int) FROM {routed}')
    if count != offers:
        raise RuntimeError(f"{count} offers of {offers} were routed:\n{site.log(command)}")
    what = f"{offers:,} offers, {workers} bulk worker{'s' * (workers > 1)}"
    mix = f"{groups / count:.1%} distinct, {queued / count:.0%} queued"
    target = f"{180 * offers / 100_000:.0f} s" if workers > 1 else "baseline"
    report(f"{what}: file to routed", f"{seconds:.0f} s, {offers / seconds:.0f} a second ({mix})", target)
    peaks = {
        "command": max(command_peaks),
        "bulk worker": max(peak_megabytes(worker.pid) for worker in bulk),
        "other workers": max(peak_megabytes(process.pid) for process in others),
    }
    report(f"{what}: peak memory", ", ".join(f"{name} {peak:.0f} MB" for name, peak in peaks.items()), "1 GB each")
