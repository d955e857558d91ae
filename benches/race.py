#!/usr/bin/env python3
"""Races lifescope against Golly, lifelib and gol_engines on the same work, and checks that their cells agree.

Times cover stepping and one population count, not loading. Each is the best of --runs, taken in turn, from a cold
cache. Everything runs on one thread. The peers are installed on first use: Golly from Debian, lifelib from PyPI and
gol_engines from crates.io, the last two compiled for this processor.

Each program saves the result of its first run, and those must have the same cells. Their place on the plane is not
compared, since the programs put a file's origin in different places. Every run must report their population.
"""

import argparse
import re
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import workloads
from common import CACHE, ROOT, call, golly, machine, need_golly, run
from fingerprint import fingerprint
from workloads import Workload

# lifelib gives its population modulo this prime.
MODULUS = 1_000_000_007

# Seconds, and the population.
Result = tuple[float, int]
# It saves the cells too, if it is given a file.
Runner = Callable[[Workload, Path | None], Result]


class Contestant(NamedTuple):
    run: Runner
    # The ending of the file that it saves.
    ending: str = ".mc"


def lifelib(engine: str) -> Runner:
    program = CACHE / "lifelib-run"
    source = ROOT / "benches/lifelib_run.cpp"
    if not (CACHE / "lifelib").exists():
        print("installing lifelib", file=sys.stderr)
        call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", CACHE, "python-lifelib==2.5.6")
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        print("compiling lifelib", file=sys.stderr)
        call("g++", "-O3", "-march=native", "-std=c++11", f"-I{CACHE}/lifelib", source, "-o", program)

    def runner(work: Workload, output: Path | None) -> Result:
        save = [output] if output else []
        *_, seconds, population = call(program, engine, work.file(".mc"), 2**work.power, *save).split()
        return float(seconds), int(population)

    return runner


def gol_engines() -> Runner:
    program = CACHE / "bin/gol_engines_cli"
    if not program.exists():
        print("installing gol_engines", file=sys.stderr)
        native = 'build.rustflags=["-Ctarget-cpu=native"]'
        crate = ("gol_engines@0.2.0", "--features", "cli_deps", "--bin", program.name)
        call("cargo", "install", *crate, "--root", CACHE, "--config", native)

    def runner(work: Workload, output: Path | None) -> Result:
        settings = ("-m", 4, "-g", work.power, "-e", "hashlife-st", "-p")
        # It cannot be told not to save.
        printed = call(program, "update", work.file(".mc"), "-o", output or CACHE / "out.mc", *settings)
        # It prints tenths of a second, so a run can seem to take none.
        seconds = max(float(re.findall(r"generations in ([\d.]+)", printed)[-1]), 0.05)
        return seconds, int(re.findall(r"Population: ([\d_]+)", printed)[-1])

    return runner


def contestants(suite: str, simd: str | None) -> dict[str, Contestant]:
    """Lifescope comes first."""
    # QuickLife neither reads nor writes macrocell files.
    algorithm = "QuickLife" if suite == "tiles" else "HashLife"
    golly_ending = ".rle" if suite == "tiles" else ".mc"

    def run_lifescope(work: Workload, output: Path | None) -> Result:
        settings: list[object] = ["--engine", suite, "--threads", 1, "--memory", "4GiB"]
        if simd:
            settings += ["--simd", simd]
        if output:
            settings += ["-o", output]
        result = run(work.file(".mc"), 2**work.power, *settings)
        return result["step_seconds"], int(result["population"])

    def run_golly(work: Workload, output: Path | None) -> Result:
        save = ["-o", output] if output else []
        return golly(algorithm, work.file(golly_ending), 2**work.power, *save)

    field = {"lifescope": Contestant(run_lifescope)}
    # Golly has no StreamLife.
    if suite != "streamlife":
        field["Golly"] = Contestant(run_golly, golly_ending)
    field["lifelib"] = Contestant(lifelib(suite))
    if suite == "hashlife":
        field["gol_engines"] = Contestant(gol_engines())
    return field


def best_times(field: dict[str, Contestant], work: Workload, runs: int) -> list[float]:
    """Each contestant's best time. Ends the benchmark if any answer differs."""
    results: dict[str, list[Result]] = {}
    cells = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, contestant in field.items():
            file = Path(folder, name + contestant.ending)
            results[name] = [contestant.run(work, file)]
            cells[name] = fingerprint(file)
    if len(set(cells.values())) != 1:
        sys.exit(f"the cells differ on {work.name}: {cells}")

    for _ in range(runs - 1):
        for name, contestant in field.items():
            results[name].append(contestant.run(work, None))
    for name, answers in results.items():
        if any(population % MODULUS != cells[name].population % MODULUS for _, population in answers):
            sys.exit(f"{name} saved {cells[name].population} cells of {work.name}, but reported {answers}")
    return [min(seconds for seconds, _ in answers) for answers in results.values()]


def race(suite: str, field: dict[str, Contestant], works: list[Workload], runs: int) -> None:
    names = "".join(f"{name:>13}" for name in field)
    print(f"\n{suite + ', seconds':20}{'gens':>6}{names}{'best peer/us':>14}")
    ratios = []
    for work in works:
        ours, *peers = best_times(field, work, runs)
        ratios.append(min(peers) / ours)
        times = "".join(f"{seconds:13.3f}" for seconds in (ours, *peers))
        print(f"{work.name:20}{f'2^{work.power}':>6}{times}{ratios[-1]:14.2f}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, worst {min(ratios):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--suite", choices=("tiles", "hashlife", "streamlife"), help="one race instead of all")
    parser.add_argument("--only", metavar="NAME", help="one workload")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--simd", metavar="LEVEL", help="lifescope's own option, which holds back lifescope alone")
    workloads.add_large_option(parser)
    given = parser.parse_args()
    need_golly()
    print(machine())
    chosen = {
        suite: [work for work in works if given.only in (None, work.name)]
        for suite, works in workloads.suites(given.large).items()
        if given.suite in (None, suite)
    }
    if given.runs < 1 or not any(chosen.values()):
        parser.error("that leaves nothing to race")
    for suite, works in chosen.items():
        if works:
            race(suite, contestants(suite, given.simd), works, given.runs)


if __name__ == "__main__":
    main()
