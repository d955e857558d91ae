"""A search as tasks for an Executor.

A task is a range of soups, and its result is their haul. Hauls add up in any order, and a task that is run twice gives
the same one, so all else (placing tasks, and running again those of a lost worker) is left to the Executor.
"""

import contextlib
import math
import queue
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from . import _core

# The size of a task until one has been timed.
_FIRST_TASK_SOUPS = 200
_LEAST_TASK_SECONDS = 2.0
# Tasks are made longer where more are in flight, so that results come in no faster than this.
_MOST_RESULTS_PER_SECOND = 100
_WAIT_SECONDS = 0.05


@dataclass(frozen=True)
class Soups:
    """Which soups a search is of, apart from their numbers."""

    rule: str
    symmetry: str
    prefix: str


def run_task(soups: Soups, start: int, stop: int, threads: int) -> tuple[str, float]:
    """Runs on a worker. Returns the haul as text, and the seconds that it took."""
    started = time.perf_counter()
    search = _core.Search(_core.Rule(soups.rule, []), soups.symmetry, soups.prefix)
    haul = search.run(search.empty_haul(), start, stop, threads, None)
    return haul.to_text(), time.perf_counter() - started


class TaskRanges:
    """Cuts the missing soups into ranges that each take a worker a few seconds, or that have a fixed size."""

    def __init__(self, missing: list[tuple[int, int]], in_flight: int, fixed_size: int | None) -> None:
        self.left = sum(stop - start for start, stop in missing)
        self._missing = deque(missing)
        self._in_flight = in_flight
        self._fixed_size = fixed_size
        self._timed_soups = 0
        self._timed_seconds = 0.0

    def take(self) -> tuple[int, int]:
        start, stop = self._missing.popleft()
        end = min(stop, start + (self._fixed_size or self._size()))
        if end < stop:
            self._missing.appendleft((end, stop))
        self.left -= end - start
        return start, end

    def record(self, soups: int, seconds: float) -> None:
        self._timed_soups += soups
        self._timed_seconds += seconds

    def _size(self) -> int:
        if not self._timed_seconds:
            return _FIRST_TASK_SOUPS
        seconds = max(_LEAST_TASK_SECONDS, self._in_flight / _MOST_RESULTS_PER_SECOND)
        usual = seconds * self._timed_soups / self._timed_seconds
        # The last tasks are shorter, so that the workers finish together.
        return math.ceil(min(usual, max(self.left / self._in_flight, usual / 8)))


def run_tasks(
    executor: Executor,
    soups: Soups,
    ranges: TaskRanges,
    *,
    in_flight: int,
    threads: int,
    haul: _core.Haul,
    on_progress: Callable[[_core.Haul], object],
) -> None:
    """Adds each task's result to `haul`. If anything raises, the tasks that have not started are cancelled."""
    pending: set[Future[tuple[str, float]]] = set()
    # Unlike `concurrent.futures.wait`, this costs the same however many tasks are pending.
    finished: queue.SimpleQueue[Future[tuple[str, float]]] = queue.SimpleQueue()
    try:
        while ranges.left or pending:
            while ranges.left and len(pending) < in_flight:
                future = executor.submit(run_task, soups, *ranges.take(), threads)
                pending.add(future)
                future.add_done_callback(finished.put)
            # On Windows, Ctrl+C does not end a wait that has no limit.
            with contextlib.suppress(queue.Empty):
                future = finished.get(timeout=_WAIT_SECONDS)
                pending.remove(future)
                text, seconds = future.result()
                part = _core.Haul.read(text)
                haul.add(part)
                ranges.record(part.soups(), seconds)
            on_progress(haul)
    finally:
        for future in pending:
            future.cancel()
