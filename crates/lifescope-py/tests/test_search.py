"""The soup search: here, in pools, and on a real Dask cluster."""

import functools
import multiprocessing
import os
import pickle
import signal
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from lifescope import Haul, LimitError, UnsupportedError, load, search

SOUPS = 480
PREFIX = "lifescope_a"


@pytest.fixture(scope="module")
def serial():
    return search(SOUPS, prefix=PREFIX, threads=1)


@pytest.fixture
def client():
    # Without these settings Dask may listen on every interface.
    settings = {"processes": True, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        yield client


class RecordingExecutor(Executor):
    """Runs each task at once, and notes how many results had not been collected by then."""

    def __init__(self, failing_task=None):
        self.failing_task = failing_task
        self.submitted = self.collected = self.most_in_flight = 0

    def submit(self, function, /, *arguments):
        executor = self

        class CountedFuture(Future):
            def result(self, timeout=None):
                executor.collected += 1
                return super().result(timeout)

        future = CountedFuture()
        if self.submitted == self.failing_task:
            future.set_exception(ConnectionError("the worker is gone"))
        else:
            future.set_result(function(*arguments))
        self.submitted += 1
        self.most_in_flight = max(self.most_in_flight, self.submitted - self.collected)
        return future


def test_the_census_is_apgsearchs(root):
    for line in (root / "tests/soups/symmetries.tsv").read_text().splitlines():
        symmetry, prefix, cells, soups, census = line.split("\t")
        haul = search(int(soups), prefix=prefix, symmetry=symmetry)
        assert haul.census == {code: int(count) for code, count in (row.split(":") for row in census.split())}
        assert haul.soup(f"{prefix}0").population == int(cells)


def test_the_haul_is_the_programs(command):
    report = command("search", "--soups", 60, "--first", 7, "--rule", "B36/S125", "--prefix", "x", "-o", "theirs.txt")
    haul = search(60, first=7, rule="b36s125", prefix="x", path="ours.txt")
    for field in ("rule", "symmetry", "prefix", "soups", "objects", "census", "samples", "unfinished"):
        assert getattr(haul, field) == report[field]
    assert Path("ours.txt").read_text() == Path("theirs.txt").read_text() == haul.to_text()
    assert haul.ranges == {"x": [range(7, 67)]}


def test_hauls_are_values(serial):
    first, rest = search(200, prefix=PREFIX), search(SOUPS - 200, first=200, prefix=PREFIX)
    assert rest + first == serial == pickle.loads(pickle.dumps(serial)) == Haul(serial.to_text())
    assert first.soups == 200 and first != serial
    with pytest.raises(ValueError, match="overlap"):
        first + first


def process_pool(start_method):
    return functools.partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context(start_method))


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, process_pool("spawn"), process_pool("fork")])
def test_a_pool_gives_the_serial_census(pool, serial):
    # A forked worker inherits none of the threads that these start.
    assert search(SOUPS, prefix=PREFIX, threads=2) == serial
    soup = load("soup:1024x1024")
    later = soup.advance(8, threads=2)
    with pool(2) as executor:
        assert search(SOUPS, prefix=PREFIX, executor=executor, in_flight=2, threads=2) == serial
        assert executor.submit(soup.advance, 8, threads=2).result() == later


def test_a_dask_cluster_gives_the_serial_census(client, serial):
    workers = client.run(os.getpid)
    assert len(workers) == 2 and all(address.startswith("tcp://127.0.0.1:") for address in workers)
    assert search(SOUPS, prefix=PREFIX, executor=client.get_executor()) == serial
    with pytest.raises(TypeError, match="get_executor"):
        search(1, executor=client)


def test_so_it_does_when_a_worker_is_killed_in_the_middle_of_a_task(client, serial, tmp_path):
    workers = set(client.run(os.getpid).values())
    killed = tmp_path / "killed"

    def run_or_die(task, soups, start, *rest):
        result = task(soups, start, *rest)
        if start == SOUPS // 2 and not killed.exists():
            killed.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    class FatalExecutor(Executor):
        def submit(self, *call):
            return client.get_executor().submit(run_or_die, *call)

    assert search(SOUPS, prefix=PREFIX, executor=FatalExecutor(), task_soups=40) == serial
    assert int(killed.read_text()) in workers


def test_only_so_many_tasks_are_in_flight(serial):
    executor = RecordingExecutor()
    assert search(SOUPS, prefix=PREFIX, executor=executor, in_flight=3, task_soups=40) == serial
    assert (executor.submitted, executor.most_in_flight) == (12, 3)


def test_a_failed_task_loses_nothing_else_and_only_the_rest_is_run_again(serial):
    settings = {"path": "haul.txt", "in_flight": 2, "task_soups": 40}
    with pytest.raises(ConnectionError):
        search(SOUPS, prefix=PREFIX, executor=RecordingExecutor(failing_task=5), **settings)
    assert Haul.load("haul.txt").ranges == {PREFIX: [range(200)]}

    executor = RecordingExecutor()
    assert search(SOUPS, executor=executor, **settings) == serial == Haul.load("haul.txt")
    assert executor.submitted == 7


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"prefix": "other"}, "prefix lifescope_a, not other"),
        ({"rule": "B36/S23"}, "rule is B3/S23"),
        ({"symmetry": "D8_1"}, "symmetry is C1"),
        ({"first": 1}, "soups 0 to 4"),
    ],
)
def test_a_file_of_other_soups_is_left_as_it_is(settings, words):
    text = search(5, prefix=PREFIX, path="haul.txt").to_text()
    with pytest.raises(ValueError, match=words):
        search(10, path="haul.txt", **settings)
    assert Path("haul.txt").read_text() == text


def test_a_file_that_is_no_haul_is_left_as_it_is():
    Path("notes.txt").write_text("my notes")
    with pytest.raises(ValueError, match="not a haul"):
        search(1, path="notes.txt")
    assert Path("notes.txt").read_text() == "my notes"


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"rule": "WireWorld"}, UnsupportedError),
        ({"symmetry": "C3"}, ValueError),
        ({"prefix": "two words"}, ValueError),
        ({"first": 2**53}, LimitError),
        ({"in_flight": 0}, ValueError),
        ({"path": "nowhere/haul.txt"}, FileNotFoundError),
    ],
)
def test_a_bad_search_is_refused_before_any_task_is_sent(settings, error):
    executor = RecordingExecutor()
    with pytest.raises(error):
        search(10, executor=executor, **settings)
    assert executor.submitted == 0


def test_progress_is_shown(capsys, monkeypatch):
    monkeypatch.setattr("lifescope._search._LOG_SECONDS", 0)
    monkeypatch.setattr("lifescope._search._QUIET_SECONDS", 0)
    search(300, prefix=PREFIX, executor=RecordingExecutor())
    assert "100%" in capsys.readouterr().err

    hauls = []
    search(300, prefix=PREFIX, executor=RecordingExecutor(), task_soups=100, progress=hauls.append)
    assert (hauls[0].soups, hauls[-1].soups, capsys.readouterr().err) == (100, 300, "")
