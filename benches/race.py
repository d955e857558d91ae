#!/usr/bin/env python3
"""Races lifescope against Golly, lifelib and gol_engines on the same work, and checks that the answers agree.

Times cover stepping and one population count, not loading. Each is the best of --runs, taken in turn, from a cold
cache. Everything runs on one thread. The peers are installed on first use: Golly from Debian, lifelib from PyPI and
gol_engines from crates.io, the last two compiled for this processor.
"""

import argparse
import re
import statistics
import sys
from collections.abc import Callable

import workloads
from common import CACHE, ROOT, call, golly, machine, need_golly, run
from workloads import Workload

# lifelib gives its population modulo this prime.
MODULUS = 1_000_000_007

# Seconds, and the population.
Result = tuple[float, int]
Runner = Callable[[Workload], Result]


def lifelib(engine: str) -> Runner:
    program = CACHE / "lifelib-run"
    if not program.exists():
        print("installing lifelib", file=sys.stderr)
        call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", CACHE, "python-lifelib==2.5.6")
        source = ROOT / "benches/lifelib_run.cpp"
        call("g++", "-O3", "-march=native", "-std=c++11", f"-I{CACHE}/lifelib", source, "-o", program)

    def runner(work: Workload) -> Result:
        *_, seconds, population = call(program, engine, work.file(".mc"), 2**work.power).split()
        return float(seconds), int(population)

    return runner


def gol_engines() -> Runner:
    program = CACHE / "bin/gol_engines_cli"
    if not program.exists():
        print("installing gol_engines", file=sys.stderr)
        native = 'build.rustflags=["-Ctarget-cpu=native"]'
        crate = ("gol_engines@0.2.0", "--features", "cli_deps", "--bin", program.name)
        call("cargo", "install", *crate, "--root", CACHE, "--config", native)

    def runner(work: Workload) -> Result:
        settings = ("-m", 4, "-g", work.power, "-e", "hashlife-st", "-p")
        output = call(program, "update", work.file(".mc"), "-o", CACHE / "out.mc", *settings)
        # It prints tenths of a second, so a run can seem to take none.
        seconds = max(float(re.findall(r"generations in ([\d.]+)", output)[-1]), 0.05)
        return seconds, int(re.findall(r"Population: ([\d_]+)", output)[-1])

    return runner


def contestants(suite: str, simd: str | None) -> dict[str, Runner]:
    def ours(work: Workload) -> Result:
        settings = ("--engine", suite, "--threads", 1, "--memory", "4GiB", *(("--simd", simd) if simd else ()))
        result = run(work.file(".mc"), 2**work.power, *settings)
        return result["step_seconds"], int(result["population"])

    # QuickLife reads no macrocell files.
    algorithm, ending = ("QuickLife", ".rle") if suite == "tiles" else ("HashLife", ".mc")
    runners: dict[str, Runner] = {
        "lifescope": ours,
        "Golly": lambda work: golly(algorithm, work.file(ending), 2**work.power),
        "lifelib": lifelib(suite),
    }
    return runners if suite == "tiles" else {**runners, "gol_engines": gol_engines()}


def race(suite: str, runners: dict[str, Runner], works: list[Workload], runs: int) -> None:
    print(f"\n{suite + ', seconds':20}{'gens':>6}{''.join(f'{name:>13}' for name in runners)}{'best peer/us':>14}")
    ratios = []
    for work in works:
        rounds = [[runner(work) for runner in runners.values()] for _ in range(runs)]
        if len({population % MODULUS for results in rounds for _, population in results}) != 1:
            sys.exit(f"the populations differ on {work.name}: {rounds}")
        best = [min(seconds for seconds, _ in results) for results in zip(*rounds, strict=True)]
        ratios.append(min(best[1:]) / best[0])
        times = "".join(f"{seconds:13.3f}" for seconds in best)
        print(f"{work.name:20}{f'2^{work.power}':>6}{times}{ratios[-1]:14.2f}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, worst {min(ratios):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--suite", choices=("tiles", "hashlife"), help="one race instead of both")
    parser.add_argument("--only", metavar="NAME", help="one workload")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--simd", choices=("scalar", "avx2", "avx512"), help="holds back lifescope alone")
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
