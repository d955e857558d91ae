#!/usr/bin/env python3
"""Races the Python package against python-lifelib, checks that they agree, and measures Ctrl+C and a search's tasks.

Run it with a Python that has the package: `pip install ".[dask]"`. lifelib is installed from PyPI on first use, and
compiles itself for this processor. Times are the processor's, over all threads, and the best of --runs. Neither program
keeps a cache from one run to the next. lifelib's compiling and its lifetree's creation are not timed.
"""

import argparse
import contextlib
import functools
import importlib
import random
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import lifescope
import numpy as np

from common import CACHE, call, machine

T = TypeVar("T")
Part = Callable[[argparse.Namespace], None]

GLIDER = "bo$2bo$3o!"
COLLISION_GENERATIONS = 256
# A glider of a collision: its quarter turns, its phase, and how far it is moved.
Placement = tuple[int, int, int, int]


def new_lifetree() -> Any:  # noqa: ANN401
    folder = CACHE / "lifelib-for-python"
    if not folder.exists():
        call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder, "python-lifelib==2.5.6")
    sys.path.append(str(folder))
    with contextlib.redirect_stdout(sys.stderr):
        return importlib.import_module("lifelib").load_rules("b3s23").lifetree(memory=4000, n_layers=1)


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def race(name: str, runs: int, ours: Callable[[], T], theirs: Callable[[Any], T]) -> None:
    """`theirs` is given a new lifetree. The two must give equal results."""
    our_best = their_best = float("inf")
    for _ in range(runs):
        # A new thread remembers no objects.
        with ThreadPoolExecutor(1) as thread:
            our_seconds, our_result = thread.submit(timed, ours).result()
        their_seconds, their_result = timed(functools.partial(theirs, new_lifetree()))
        if not np.array_equal(np.asarray(our_result), np.asarray(their_result)):
            sys.exit(f"{name}: the results differ")
        our_best, their_best = min(our_best, our_seconds), min(their_best, their_seconds)
    print(f"{name:44} {our_best:9.3f} s {their_best:9.3f} s {their_best / our_best:7.1f}", flush=True)


def race_advance(name: str, power: int, engine: str, runs: int) -> None:
    text = lifescope.load(name).to_text()
    race(
        f"{name} to generation 2^{power}, in {engine}",
        runs,
        lambda: lifescope.Pattern(text).advance(2**power, engine, threads=1).population,
        lambda lifetree: lifetree.pattern(text)[2**power].population,
    )


def advances(arguments: argparse.Namespace) -> None:
    for name, power in [("soup:1024x1024", 14), ("lidka", 30), ("breeder", 40)]:
        race_advance(name, power, "auto", arguments.runs)
    race_advance("breeder", 40, "hashlife", arguments.runs)


def our_collisions(scenes: list[list[Placement]]) -> list[str]:
    glider = lifescope.Pattern(GLIDER)
    gliders = [[glider[phase].shift(-8, -8).rotate(turns) for phase in range(4)] for turns in range(4)]
    codes = []
    for others in scenes:
        scene = gliders[0][0]
        for turns, phase, dx, dy in others:
            scene = scene | gliders[turns][phase].shift(dx, dy)
        codes.append(scene[COLLISION_GENERATIONS].identify().apgcode or "")
    return codes


def their_collisions(scenes: list[list[Placement]], lifetree: Any) -> list[str]:  # noqa: ANN401
    """This is lifelib's quickest look for a period. Unlike ours, it says nothing of ash with gliders, or of chaos."""
    glider = lifetree.pattern(GLIDER)
    turned = ("identity", "rcw", "rot180", "rccw")
    gliders = [[glider[phase].shift(-8, -8).transform(turns) for phase in range(4)] for turns in turned]
    settings = {"maxexp": 8, "eventual_oscillator": False, "allow_guns": False, "verbose": False}
    codes = []
    for others in scenes:
        scene = gliders[0][0]
        for turns, phase, dx, dy in others:
            scene = scene + gliders[turns][phase].shift(dx, dy)
        ash = scene[COLLISION_GENERATIONS]
        codes.append(ash.oscar(return_apgcode=True, **settings).get("apgcode", "") if ash else "")
    return codes


def collisions(gliders: int, arguments: argparse.Namespace) -> None:
    generator = random.Random(1)

    def placement(turns: int) -> Placement:
        return turns, generator.randrange(4), generator.randint(-4, 4), generator.randint(-4, 4)

    count = arguments.collisions
    scenes = [[placement(turns) for turns in generator.sample((1, 2, 3), gliders - 1)] for _ in range(count)]
    ours, theirs = functools.partial(our_collisions, scenes), functools.partial(their_collisions, scenes)
    race(f"{count:,} collisions of {gliders} gliders", arguments.runs, ours, theirs)


def round_trip(arguments: argparse.Namespace) -> None:
    array = np.random.default_rng(1).integers(0, 2, (4096, 4096), np.uint8)

    def theirs(lifetree: Any) -> Any:  # noqa: ANN401
        # Listing only the live cells is quicker than lifelib's own assignment of an array to a slice.
        pattern = lifetree.pattern()
        live = np.argwhere(array)[:, ::-1]
        pattern[live] = np.ones(len(live), np.uint64)
        x, y = pattern.coords().T
        back = np.zeros_like(array)
        back[y, x] = 1
        return back

    race("4096x4096 NumPy round trip", arguments.runs, lambda: lifescope.Pattern.from_numpy(array).to_numpy(), theirs)


def interrupt_delay(work: Callable[[], object], after: float) -> float:
    # Counting from when the signal is due takes in any wait of its sender for the GIL.
    due = time.perf_counter() + after
    threading.Timer(after, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
    try:
        work()
    except KeyboardInterrupt:
        return time.perf_counter() - due
    sys.exit("the work ended before it was interrupted")


def interrupts(arguments: argparse.Namespace) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    soup = lifescope.load("soup:4096x4096")
    jobs: dict[str, Callable[[], object]] = {
        "advance": lambda: soup[2**40],
        "advance in hashlife": lambda: soup.advance(2**40, "hashlife"),
        "identify": soup.identify,
        "components": soup.components,
        "cells": soup.cells,
        "animate": soup.animate,
        "search": lambda: lifescope.search(10**12, progress=False),
    }
    for name, job in jobs.items():
        worst = max(interrupt_delay(job, 0.3 + 0.4 * run) for run in range(arguments.runs))
        print(f"Ctrl+C in {name}: at worst {1000 * worst:.0f} ms", flush=True)


def tasks(arguments: argparse.Namespace) -> None:
    """What a task costs its worker beyond its soups, and what it costs the process that runs Dask's scheduler too."""
    # Its constructors have no types.
    dask: Any = importlib.import_module("distributed")

    soups, size, prefix = 100_000, 500, "lifescope_a"
    whole_seconds, haul = timed(lambda: lifescope.search(soups, prefix=prefix, threads=1, progress=False))
    with ThreadPoolExecutor(1) as thread:
        split_seconds, _ = timed(
            lambda: lifescope.search(soups, prefix=prefix, executor=thread, task_soups=size, progress=False)
        )
    print(f"one worker: {soups / whole_seconds:,.0f} soups a second")
    print(f"starting a task: {1000 * (split_seconds - whole_seconds) * size / soups:.1f} ms of the worker's time")

    text = haul.to_text()
    total = lifescope.search(0, prefix=prefix)
    add_seconds = min(timed(lambda: total + lifescope.Haul(text))[0] for _ in range(arguments.runs))
    print(f"a result of {soups:,} soups: {len(text) / 1000:.0f} kB, and {1000 * add_seconds:.1f} ms to read and add")

    count = 1000
    cluster = dask.LocalCluster(2, 1, processes=True, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, dask.Client(cluster) as client:
        executor = client.get_executor()
        seconds, _ = timed(lambda: lifescope.search(count, executor=executor, task_soups=1, progress=False))
    print(f"Dask's client and scheduler: {1000 * seconds / count:.1f} ms a task")


PARTS: dict[str, Part] = {
    "advance": advances,
    "two-gliders": functools.partial(collisions, 2),
    "three-gliders": functools.partial(collisions, 3),
    "numpy": round_trip,
    "ctrl-c": interrupts,
    "tasks": tasks,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--collisions", type=int, default=100_000)
    arguments = parser.parse_args()
    print(f"{machine()}\n{'':44} {'Lifescope':>11} {'lifelib':>11} {'ratio':>7}")
    for part in arguments.only:
        PARTS[part](arguments)


if __name__ == "__main__":
    main()
