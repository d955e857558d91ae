#!/usr/bin/env python3
"""Runs a torus soup on the gpu engine and on tiles, checks that they agree, and prints cell updates a second."""

import argparse
import filecmp
import statistics
import sys
import tempfile
from pathlib import Path

import common

ENGINES = ("gpu", "tiles")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=32768, help="cells along the torus (default: %(default)s)")
    parser.add_argument("--gens", type=int, default=1024, help="generations (default: %(default)s)")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each engine (default: %(default)s)")
    options = parser.parse_args()
    if min(options.side, options.gens, options.repeats) < 1:
        parser.error("--side, --gens and --repeats must be at least 1")
    side = options.side
    soup = f"soup:{side}x{side}"
    rule = f"B3/S23:T{side},{side}"

    reports: dict[str, list[common.Report]] = {engine: [] for engine in ENGINES}
    with tempfile.TemporaryDirectory() as folder:
        results = {engine: Path(folder, f"{engine}.rle") for engine in ENGINES}
        for repeat in range(options.repeats):
            for engine in ENGINES:
                save = ["-o", str(results[engine])] if repeat == 0 else []
                reports[engine].append(common.run(soup, options.gens, "--rule", rule, "--engine", engine, *save))
        populations = {report["population"] for runs in reports.values() for report in runs}
        if len(populations) > 1 or not filecmp.cmp(results["gpu"], results["tiles"], shallow=False):
            sys.exit("the engines disagree")

    print(f"{side}x{side} torus soup, {options.gens} generations, median of {options.repeats}")
    print(f"processor: {common.machine()}")
    print(f"adapter: {reports['gpu'][0]['adapter']}")
    print(f"The engines agree on all {int(populations.pop()):,} live cells.")
    medians = {}
    for engine in ENGINES:
        seconds = [report["step_seconds"] for report in reports[engine]]
        medians[engine] = statistics.median(seconds)
        rate = side * side * options.gens / medians[engine]
        spread = f"{min(seconds):.3f} to {max(seconds):.3f}"
        print(f"{engine:6} {rate:.3g} cell updates/s in {medians[engine]:.3f} s ({spread})")
    print(f"gpu runs at {medians['tiles'] / medians['gpu']:.3g} times the speed of tiles.")


if __name__ == "__main__":
    main()
