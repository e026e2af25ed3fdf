"""Timings, and the table that they are printed in."""

import time
from collections.abc import Callable, Sequence

import numpy as np


def seconds_taken(action: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def spread(seconds: Sequence[float]) -> str:
    median, p95, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    return f"p95 {p95:.0f} ms (median {median:.0f}, worst {worst:.0f}, n = {len(seconds)})"


def report(measure: str, result: str, target: str = "") -> None:
    print(f"| {measure} | {result} | {target} |", flush=True)
