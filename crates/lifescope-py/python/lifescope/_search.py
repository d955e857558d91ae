"""The soup search: starting or resuming it, and showing and saving it as it goes."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor

from . import _core, _tasks
from ._arguments import Path, count, thread_count
from ._haul import Haul, wrap

_MOST_SOUPS = 2**53
_REPORT_SECONDS = 0.2
# A search that is over sooner shows no bar.
_QUIET_SECONDS = 1.0
# The haul is saved this often, unless that would take more than a small share of the time.
_SAVE_SECONDS = 1.0
_WORK_PER_SAVE = 50
# In a job's log, progress is shown only this often.
_LOG_SECONDS = 60.0


def search(
    soups: int,
    *,
    rule: str = "B3/S23",
    symmetry: str = "C1",
    prefix: str | None = None,
    first: int = 0,
    path: Path | None = None,
    progress: bool | Callable[[Haul], object] = True,
    threads: int | None = None,
    executor: Executor | None = None,
    in_flight: int | None = None,
    task_soups: int | None = None,
) -> Haul:
    """Runs random soups until they settle, and counts the objects that they leave, as `lifescope search` does.

    The result depends only on the rule, the symmetry, the prefix and the soups' numbers.

    Args:
        soups: How many to run.
        rule: Any rule that has a census.
        symmetry: One of apgsearch's, such as "C1", "D2_+1" or "D8_4".
        prefix: A soup's seed is this and then its number. By default, that of the haul at `path`, or a random one.
        first: The number of the first soup.
        path: The haul is saved here about once a second, and when anything stops the search. If the file exists, the
            search carries on from it.
        progress: True shows a bar on standard error once a second has passed. A function is instead given the haul so
            far, a few times a second and at the end.
        threads: By default, one for each core. With an executor it is the number in each task, by default one.
        executor: Runs the tasks, each of a few seconds: a process pool, or Dask's `client.get_executor()`. Its workers
            need this package. Without one, the search runs in this process.
        in_flight: The most tasks that the executor has at once. Give it twice the number of workers. By default it is
            64, or twice the cores here if that is more.
        task_soups: A fixed size for the tasks.
    """
    first = count(first, "first")
    stop = first + count(soups, "soups")
    if stop > _MOST_SOUPS:
        raise _core.LimitError("soups are numbered below 2**53")
    threads = thread_count(threads)
    in_flight = max(64, 2 * (os.cpu_count() or 1)) if in_flight is None else count(in_flight, "in_flight", least=1)
    task_soups = None if task_soups is None else count(task_soups, "task_soups", least=1)
    if executor is not None and not isinstance(executor, Executor):
        kind = type(executor).__name__
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {kind}; for Dask, client.get_executor()")

    definition, haul = _resume_or_begin(_core.Rule(rule, []), symmetry, prefix, range(first, stop), path)
    monitor = _Monitor(haul, stop - first, path, progress)
    try:
        if executor is None:
            monitor.update(definition.run(haul, first, stop, threads, monitor.update))
        else:
            _tasks.run_tasks(
                executor,
                _tasks.Soups(rule, symmetry, definition.prefix()),
                _tasks.TaskRanges(haul.missing(definition.prefix(), first, stop), in_flight, task_soups),
                in_flight=in_flight,
                threads=threads or 1,
                haul=haul,
                on_progress=monitor.update,
            )
    finally:
        monitor.close()
    return monitor.report()


def _resume_or_begin(
    rule: _core.Rule, symmetry: str, prefix: str | None, numbers: range, path: Path | None
) -> tuple[_core.Search, _core.Haul]:
    definition = _core.Search(rule, symmetry, prefix)
    if path is None or not os.path.isfile(path) or os.path.getsize(path) == 0:
        return definition, definition.empty_haul()

    saved = Haul.load(path)
    definition = _core.Search(rule, symmetry, prefix or saved.prefix)
    haul = definition.empty_haul()
    try:
        haul.add(saved._inner)
        _check_is_part(saved, definition.prefix(), numbers)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}; it was left as it is, so choose another file") from None
    return definition, haul


def _check_is_part(haul: Haul, prefix: str, numbers: range) -> None:
    """Raises unless finishing the haul would give the census of exactly those soups."""
    for saved_prefix, ranges in haul.ranges.items():
        if saved_prefix != prefix:
            raise ValueError(f"it has the prefix {saved_prefix}, not {prefix}")
        for saved in ranges:
            if saved.start < numbers.start or saved.stop > numbers.stop:
                raise ValueError(f"it has soups {saved.start:,} to {saved.stop - 1:,}, more than were asked for")


class _Monitor:
    """Shows and saves a search as it goes."""

    def __init__(
        self, haul: _core.Haul, soups: int, path: Path | None, progress: bool | Callable[[Haul], object]
    ) -> None:
        # It is slow to import, and nothing else needs it.
        from tqdm import tqdm

        self._haul = haul
        self._path = path
        self._callback = progress if callable(progress) else None
        self._next_report = self._next_save = time.monotonic()
        # From here on the file holds the prefix, however soon the process is killed.
        self._save()
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        interval = _REPORT_SECONDS if is_watched else _LOG_SECONDS
        self._bar = tqdm(
            total=soups,
            initial=haul.soups(),
            unit=" soups",
            unit_scale=True,
            smoothing=0,
            delay=max(_QUIET_SECONDS, interval),
            mininterval=interval,
            maxinterval=interval,
            miniters=0,
            disable=not progress or callable(progress),
        )

    def update(self, haul: _core.Haul) -> None:
        self._haul = haul
        if time.monotonic() >= self._next_save:
            self._save()
        if time.monotonic() >= self._next_report:
            self._bar.update(haul.soups() - self._bar.n)
            if self._callback:
                self._callback(wrap(haul.copy()))
            self._next_report = time.monotonic() + _REPORT_SECONDS

    def close(self) -> None:
        self._save()
        self._bar.update(self._haul.soups() - self._bar.n)
        self._bar.close()

    def report(self) -> Haul:
        """The final haul, of which the callback is told too."""
        haul = wrap(self._haul)
        if self._callback:
            self._callback(haul)
        return haul

    def _save(self) -> None:
        started = time.monotonic()
        if self._path is not None:
            self._haul.save(self._path)
        now = time.monotonic()
        self._next_save = now + max(_SAVE_SECONDS, _WORK_PER_SAVE * (now - started))
