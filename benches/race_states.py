#!/usr/bin/env python3
"""Races lifescope against Golly and lifelib in multi-state and long-range rules, and checks that their cells agree.

The method is that of race.py. Lifescope's and Golly's first results must have the same cells in the same states, and
every run must report their number. lifelib runs only in the rules where it can be the quicker peer.
"""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from common import CACHE, GOLLY_PATTERNS, ROOT, call, golly, machine, need_golly, run
from fingerprint import fingerprint

GOLLY_RULES = GOLLY_PATTERNS.parent / "Rules"
LARGER_THAN_LIFE = "Larger than Life"

# Seconds, and the cells in any state but 0.
Result = tuple[float, int]


class Soup(NamedTuple):
    rule: str
    side: int


class LifelibRule(NamedTuple):
    planes: int
    name: str


class StatesWorkload(NamedTuple):
    name: str
    # Golly's name for its algorithm.
    algorithm: str
    # A soup, or one of Golly's patterns.
    source: Soup | str
    generations: int
    lifelib: LifelibRule | None = None

    def file(self) -> Path:
        if isinstance(self.source, str):
            return GOLLY_PATTERNS / self.source
        rule, side = self.source
        bits = random.Random(side)
        rows = [format(bits.getrandbits(side), f"0{side}b").replace("0", ".").replace("1", "A") for _ in range(side)]
        CACHE.mkdir(parents=True, exist_ok=True)
        file = CACHE / f"{self.name}.rle"
        file.write_text(f"x = {side}, y = {side}, rule = {rule}\n" + "$\n".join(rows) + "!\n")
        return file


BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
WORKLOADS = [
    StatesWorkload("brain-soup", "Generations", Soup("/2/3", 512), 512, LifelibRule(2, "g3b2s")),
    StatesWorkload("delta", "Generations", "Generations/Delta.rle", 4096, LifelibRule(4, "g6b3s345")),
    StatesWorkload("star-wars-torus", "Generations", Soup("345/2/4:T480,480", 480), 256),
    StatesWorkload("bosco-soup", LARGER_THAN_LIFE, Soup(BOSCO, 1024), 512, LifelibRule(1, "r5b34t45s34t58")),
    StatesWorkload("bug-guns", LARGER_THAN_LIFE, "Larger-than-Life/GunCollection.rle", 2048),
    StatesWorkload("range-100-bug", LARGER_THAN_LIFE, "Larger-than-Life/R100-alien-bug.rle", 4096),
    StatesWorkload("history-soup", "RuleLoader", Soup("LifeHistory", 1024), 512, LifelibRule(2, "b3s23History")),
    StatesWorkload("critters-torus", "RuleLoader", "Margolus/CrittersCircle.rle", 512),
    StatesWorkload("wireworld", "RuleLoader", "WireWorld/primes.mc", 2**20),
    StatesWorkload("evoloop", "RuleLoader", "Loops/Evoloop.rle", 2**13),
    StatesWorkload("turmite", "RuleLoader", "Turmites/ComputerArt.rle", 2**19),
    StatesWorkload("von-neumann", "JvN", "Self-Rep/JvN/small-JvN-self-replicator.rle", 2**14),
]


def lifelib_program() -> Path:
    """It has its own copy of lifelib, which generates each rule's code into its package."""
    folder = CACHE / "lifelib-for-states"
    program = folder / "lifelib-states"
    source = ROOT / "benches/lifelib_states.cpp"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        print("installing and compiling lifelib", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder, "python-lifelib==2.5.6")
        rules = [work.lifelib.name.removesuffix("History") for work in WORKLOADS if work.lifelib]
        generate = (
            "import sys; sys.path.insert(0, sys.argv[1]); "
            "from lifelib.autocompile import set_rules; set_rules(*sys.argv[2:])"
        )
        call(sys.executable, "-c", generate, folder, *rules)
        call("g++", "-O3", "-march=native", "-std=c++11", "-w", f"-I{folder}/lifelib", source, "-o", program)
    return program


def run_each(work: StatesWorkload, settings: list[str], folder: Path | None) -> dict[str, Result]:
    """One result for each program. Lifescope and Golly save their cells in `folder`, if there is one."""
    file = work.file()

    def save(name: str) -> list[object]:
        return ["-o", folder / f"{name}.rle"] if folder else []

    limits = ("--threads", 1, "--memory", "4GiB")
    report = run(file, work.generations, "--keep-states", "--rules", GOLLY_RULES, *limits, *settings, *save("ours"))
    results = {
        "lifescope": (report["step_seconds"], sum(map(int, report["states"].values()))),
        "Golly": golly(work.algorithm, file, work.generations, "-s", f"{GOLLY_RULES}/", *save("golly")),
    }
    if work.lifelib:
        *_, seconds, population = call(lifelib_program(), *work.lifelib, file, work.generations).split()
        results["lifelib"] = (float(seconds), int(population))
    return results


def best_times(work: StatesWorkload, settings: list[str], runs: int) -> dict[str, float]:
    """Each program's best time. Ends the benchmark if any answer differs."""
    with tempfile.TemporaryDirectory() as folder:
        rounds = [run_each(work, settings, Path(folder))]
        cells = fingerprint(Path(folder, "ours.rle"))
        if cells != fingerprint(Path(folder, "golly.rle")):
            sys.exit(f"the cells differ on {work.name}")
    rounds += [run_each(work, settings, None) for _ in range(runs - 1)]
    for results in rounds:
        if any(population != cells.population for _, population in results.values()):
            sys.exit(f"{work.name} has {cells.population} cells, but the programs reported {results}")
    return {name: min(results[name][0] for results in rounds) for name in rounds[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=[work.name for work in WORKLOADS], metavar="NAME", help="one workload")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--engine", default="auto", help="lifescope's engine")
    parser.add_argument("--simd", choices=("scalar", "avx2", "avx512"), help="holds back lifescope alone")
    given = parser.parse_args()
    need_golly()
    print(machine())
    settings = ["--engine", given.engine, *(["--simd", given.simd] if given.simd else [])]

    print(f"\n{'seconds':18}{'gens':>9}{'lifescope':>11}{'Golly':>11}{'lifelib':>11}{'best peer/us':>14}")
    ratios = []
    for work in WORKLOADS:
        if given.only in (None, work.name):
            ours, *peers = best_times(work, settings, given.runs).values()
            ratios.append(min(peers) / ours)
            times = "".join(f"{seconds:11.4f}" for seconds in (ours, *peers))
            print(f"{work.name:18}{work.generations:9}{times:33}{ratios[-1]:14.2f}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, worst {min(ratios):.2f}")


if __name__ == "__main__":
    main()
