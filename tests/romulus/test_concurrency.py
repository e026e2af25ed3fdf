import os
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from benchmarks.rig.waiting import wait_for
from romulus.concurrency import Batcher, map_in_processes


def test_calls_that_arrive_during_a_batch_share_the_next_and_only_the_faulty_one_raises():
    batches, release = [], threading.Event()

    def invert(numbers):
        batches.append(sorted(numbers))
        release.wait()
        return [1 / number for number in numbers]

    batcher = Batcher(invert)
    with ThreadPoolExecutor(4) as threads:
        first = threads.submit(batcher, 1)
        wait_for(lambda: batches, "the first batch")
        others = [threads.submit(batcher, number) for number in (0, 2, 4)]
        wait_for(lambda: len(batcher._waiting) == 3, "the other calls")
        release.set()
    assert batches[:2] == [[1], [0, 2, 4]]
    assert [call.result() for call in (first, *others[1:])] == [1, 0.5, 0.25]
    assert isinstance(others[0].exception(), ZeroDivisionError)


def test_under_load_each_call_is_computed_once_and_gets_its_own_result():
    computed = []

    def negate(numbers):
        computed.extend(numbers)
        time.sleep(0.0005)
        return [-number for number in numbers]

    with ThreadPoolExecutor(16) as threads:
        assert list(threads.map(Batcher(negate), range(2000))) == [-number for number in range(2000)]
    assert sorted(computed) == list(range(2000))


def square_slowly(number):
    time.sleep(random.Random(number).random() / 100)
    return number**2, os.getpid()


@pytest.mark.parametrize(("tasks", "processes", "forks"), [(0, 2, 0), (1, 2, 0), (30, 1, 0), (30, 2, 2)])
def test_results_keep_their_order_and_processes_start_only_when_they_help(tasks, processes, forks):
    results = list(map_in_processes(square_slowly, ((str(n), n) for n in range(tasks)), processes))
    assert [(name, square) for name, (square, _) in results] == [(str(n), n**2) for n in range(tasks)]
    assert len({pid for _, (_, pid) in results} - {os.getpid()}) == forks


def test_an_endless_stream_is_read_only_a_little_ahead():
    numbers = count()
    assert len(list(islice(map_in_processes(square_slowly, ((n, n) for n in numbers), 2), 20))) == 20
    assert next(numbers) <= 25


def test_an_error_in_a_process_is_raised_in_its_turn():
    results = map_in_processes(lambda number: 1 / number, [("a", 1), ("b", 2), ("c", 0), ("d", 4)], 2)
    assert [next(results), next(results)] == [("a", 1), ("b", 0.5)]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_the_processes_end_when_their_parent_is_killed():
    code = """
import os
from romulus.concurrency import map_in_processes
for number, _ in map_in_processes(abs, zip(range(99), range(99)), 2):
    if number == 5:
        os.kill(os.getpid(), 9)
"""
    # The output ends only once every process that holds it has.
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60).returncode == -9
