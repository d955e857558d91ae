"""Long work: universes, threads and Ctrl+C."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import lifescope
from lifescope import Universe, load

# Chaos on a torus, which no engine can skip through.
ENDLESS = load("soup:256x256", "B2/S:T256,256")


def interrupt(work):
    """Sends this process SIGINT from another thread, which can run only while `work` has let go of the GIL."""
    main = threading.main_thread().ident
    timer = threading.Timer(0.2, signal.pthread_kill, (main, signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def test_a_universe_steps_as_patterns_do():
    acorn = load("acorn")
    universe = Universe(acorn, "hashlife")
    universe.advance()
    universe.advance(2**70)
    later = acorn[2**70 + 1]
    assert (universe.generation, universe.population, universe.bounds) == (2**70 + 1, 633, later.bounds)
    assert universe.pattern == later

    universe.pattern = load("glider", "HighLife")
    universe.advance(4)
    assert (universe.generation, universe.pattern) == (4, load("glider", "HighLife").shift(1, 1))


def test_a_pattern_that_the_engine_refuses_changes_nothing():
    universe = Universe(load("glider"), "hashlife")
    with pytest.raises(lifescope.UnsupportedError):
        universe.pattern = ENDLESS
    with pytest.raises(TypeError, match="Pattern"):
        universe.pattern = "3o!"
    assert universe.pattern == load("glider")


def test_threads_take_turns_at_one_universe():
    universe = Universe(ENDLESS)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(universe.advance, [2000] * 8))
    assert (universe.generation, universe.pattern) == (16_000, ENDLESS[16_000])


def test_other_threads_run_while_one_steps():
    worker = threading.Thread(target=ENDLESS.advance, args=(20_000,))
    turns = 0
    worker.start()
    while worker.is_alive():
        turns += 1
        time.sleep(0.001)
    assert turns > 3


@pytest.mark.parametrize(
    "work",
    [
        lambda: ENDLESS[10**15],
        lambda: load("soup:300x300", "B2/S").advance(2**90, "hashlife"),
        lambda: ENDLESS.identify(10**15),
        lambda: ENDLESS.animate(10_000, step=10**9),
        lambda: load("soup:3000x3000").components(100),
        lambda: lifescope.search(10**12, progress=False),
    ],
)
def test_ctrl_c_stops_the_work(work):
    interrupt(work)
    # The work itself stops too, and so the process comes to rest.
    for _ in range(300):
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.002:
            return
    pytest.fail("the work went on")


def test_an_interrupted_universe_holds_a_whole_generation_and_carries_on():
    universe = Universe(ENDLESS)
    interrupt(lambda: universe.advance(10**15))
    reached = universe.generation
    universe.advance(5)
    assert reached > 0 and universe.pattern == ENDLESS[reached + 5]


def test_an_interrupted_search_is_saved_and_carries_on():
    def stop_once_begun(haul):
        if haul.soups:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lifescope.search(10**12, prefix="lifescope_a", path="haul.txt", progress=stop_once_begun, threads=1)
    soups = lifescope.Haul.load("haul.txt").soups
    assert soups > 0
    assert lifescope.search(soups + 50, path="haul.txt") == lifescope.search(soups + 50, prefix="lifescope_a")
