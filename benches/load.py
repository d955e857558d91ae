#!/usr/bin/env python3
"""Times loading an RLE soup beside bgolly, and again with a file ten times the size.

    benches/load.py [--side N] [--runs N]

Each time is the median for the whole process, on one thread, so it includes starting up and building the engine.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from common import binary, machine, measure, need_golly, run

GROWTH = 10


class Cost(NamedTuple):
    seconds: float
    memory: int


def load_once(command: list[object], population: int) -> Cost:
    started = time.perf_counter()
    output, memory = measure(*command)
    seconds = time.perf_counter() - started
    if str(population) not in re.findall(r"\d+", output.replace(",", "")):
        sys.exit(f"{command[0]} did not report a population of {population}:\n{output}")
    return Cost(seconds, memory)


def compare(side: int, runs: int, file: Path) -> Cost:
    """Prints a row of the table, and returns what lifescope took."""
    population = int(run(f"soup:{side}x{side}", 0, "--engine", "tiles", "-o", file)["population"])
    commands: list[list[object]] = [[binary(), "run", file, "--threads", 1], ["bgolly", "-m", 0, file]]
    # Taking turns spreads any other load on the machine over both.
    rounds = [[load_once(command, population) for command in commands] for _ in range(runs)]
    ours, golly = (
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.memory for cost in costs))
        for costs in zip(*rounds, strict=True)
    )
    cells = " | ".join(f"{cost.seconds:.3f} s, {cost.memory / 2**20:.0f} MiB" for cost in (ours, golly))
    print(f"| {side}x{side}, {file.stat().st_size / 1e6:.0f} MB | {cells} | {golly.seconds / ours.seconds:.1f} |")
    return ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--side", type=int, default=4096, help="of the smaller soup (default: 4096, which is 13 MB)")
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    need_golly()
    binary()
    print(f"{machine()}\n\n| Soup | lifescope | bgolly | Times faster |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        sides = (given.side, round(given.side * GROWTH**0.5))
        small, large = (compare(side, given.runs, Path(scratch) / "soup.rle") for side in sides)
    time_ratio = large.seconds / small.seconds
    memory_ratio = large.memory / small.memory
    print(f"\n{GROWTH} times the file takes {time_ratio:.1f} times the time and {memory_ratio:.1f} times the memory.")


if __name__ == "__main__":
    main()
