#!/usr/bin/env python3
"""Races `lifescope search` against a stand-in for apgsearch on the same soups, and checks that their censuses agree.

The stand-in, lifelib_search.cpp, is apgsearch's method over apgsearch's own library, compiled for each rule and for
this processor. Like apgsearch it miscounts a few soups and counts the debris of puffers, so the race compares only the
commonest objects, and roughly. With --exact nothing is timed: the stand-in waits far longer for each soup, and every
soup in which the two still differ is listed.
"""

import argparse
import re
import shutil
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from common import CACHE, ROOT, call, machine, report

COMPARED_OBJECTS = 4
TOLERANCE = 0.05
GROWTH_CODES = ("yl", "zz_", "PATHOLOGICAL")

# Seconds, and the census.
Result = tuple[float, Counter[str]]


class SearchWorkload(NamedTuple):
    rule: str
    symmetry: str
    soups: int

    @property
    def name(self) -> str:
        return f"{self.rule}/{self.symmetry}"


WORKLOADS = [
    SearchWorkload("b3s23", "C1", 40_000),
    SearchWorkload("b3s23", "D8_1", 20_000),
    SearchWorkload("b3s2-i34q", "C1", 2_000),
]


def layers(rule: str) -> int:
    """The bits that lifelib keeps for each cell."""
    generations = re.match(r"g(\d+)", rule)
    return 2 + (int(generations[1]) - 3).bit_length() if generations else 1


def stand_in(rule: str) -> Path:
    """Each rule has its own copy of lifelib, which generates the rule's code into its package."""
    folder = CACHE / "lifelib-for-search" / rule
    program = folder / "lifelib-search"
    source = ROOT / "benches/lifelib_search.cpp"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        print(f"installing and compiling lifelib for {rule}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder, "python-lifelib==2.5.6")
        generate = "import sys; sys.path.insert(0, sys.argv[1]); import lifelib; lifelib.set_rules(sys.argv[2])"
        call(sys.executable, "-c", generate, folder, rule)
        flags = ("-O3", "-march=native", "-std=c++14", "-w", f"-DLAYERS={layers(rule)}", f"-I{folder}/lifelib")
        call("g++", *flags, source, "-o", program)
    return program


def theirs(work: SearchWorkload, prefix: str) -> Result:
    lines = call(stand_in(work.rule), prefix, work.soups, work.symmetry).splitlines()
    rows = dict(line.split() for line in lines if line.count(" ") == 1)
    seconds = float(rows.pop("seconds"))
    return seconds, Counter({code: int(count) for code, count in rows.items() if count.isdigit()})


def ours(work: SearchWorkload, prefix: str, *options: object) -> Result:
    soups = ("--rule", work.rule, "--symmetry", work.symmetry, "--prefix", prefix, "--soups", work.soups)
    result = report("search", *soups, *options)
    return result["seconds"], Counter(result["census"])


def race(work: SearchWorkload, prefix: str, settings: list[str], runs: int) -> None:
    """Prints a row from each program's best time. Ends the benchmark if a census is wrong."""
    times = []
    for _ in range(runs):
        alone, census = ours(work, prefix, "--threads", 1, *settings)
        paired, paired_census = ours(work, prefix, "--threads", 2, *settings)
        peer, expected = theirs(work, prefix)
        times.append((alone, paired, peer))
        if paired_census != census:
            sys.exit(f"the census of {work.name} depends on the threads")
        for code, count in expected.most_common(COMPARED_OBJECTS):
            if abs(census[code] / count - 1) > TOLERANCE:
                sys.exit(f"{work.name} has {census[code]} of {code}, and {count} in the stand-in")
    alone, paired, peer = map(min, zip(*times, strict=True))
    print(f"{work.name:16}{work.soups / alone:10.0f}{work.soups / peer:10.0f}{peer / alone:8.2f}{alone / paired:13.2f}")


def check_hensel_census() -> None:
    """Ends the benchmark unless a census that takes too long in the tests' build is apgsearch's."""
    rows = (ROOT / "tests/soups/b3s2-i34q_C1_lifescope_a_20000.tsv").read_text().splitlines()
    recorded = Counter({code: int(count) for code, count in map(str.split, rows)})
    if ours(SearchWorkload("b3s2-i34q", "C1", 20_000), "lifescope_a")[1] != recorded:
        sys.exit("the census of b3s2-i34q/C1 is not apgsearch's")
    print("the census of b3s2-i34q/C1 is apgsearch's")


def patient_censuses(work: SearchWorkload, prefix: str) -> list[Counter[str]]:
    """The stand-in's exact census of each soup. One that never settles has only the codes that say so."""
    censuses = []
    for line in call(stand_in(work.rule), prefix, work.soups, work.symmetry, "--each", "--patient").splitlines():
        number, *words = line.split() or [""]
        if number.isdigit():
            counts = {code: int(count) for code, count in (word.split(":") for word in words)}
            growth = {code: count for code, count in counts.items() if code.startswith(GROWTH_CODES)}
            censuses.append(Counter(growth or counts))
    return censuses


def list_differences(work: SearchWorkload, prefix: str, first: int, expected: list[Counter[str]]) -> int:
    """Prints each soup from `first` on whose census is not the expected one, by bisection. Returns how many."""
    _, census = ours(work._replace(soups=len(expected)), prefix, "--first", first)
    total = sum(expected, Counter[str]())
    if census == total:
        return 0
    if len(expected) == 1:
        print(f"seed:{work.symmetry}:{prefix}{first}: only ours {dict(census - total)}, theirs {dict(total - census)}")
        return 1
    half = len(expected) // 2
    in_first_half = list_differences(work, prefix, first, expected[:half])
    return in_first_half + list_differences(work, prefix, first + half, expected[half:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=[work.name for work in WORKLOADS], metavar="NAME", help="one workload")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--prefix", default="lifescope_a")
    parser.add_argument("--simd", choices=("scalar", "avx2", "avx512"), help="holds back lifescope alone")
    parser.add_argument("--exact", nargs=3, metavar=("RULE", "SYMMETRY", "SOUPS"), help="compares soup by soup")
    parser.add_argument("--check", action="store_true", help="checks a census that is too slow for the tests")
    given = parser.parse_args()
    if given.check:
        check_hensel_census()
        return
    if given.exact:
        work = SearchWorkload(given.exact[0], given.exact[1], int(given.exact[2]))
        differing = list_differences(work, given.prefix, 0, patient_censuses(work, given.prefix))
        print(f"{differing} of {work.soups} soups differ")
        sys.exit(1 if differing else 0)

    print(machine())
    print(f"\n{'soups a second':16}{'lifescope':>10}{'stand-in':>10}{'ratio':>8}{'two threads':>13}")
    for work in WORKLOADS:
        if given.only in (None, work.name):
            race(work, given.prefix, ["--simd", given.simd] if given.simd else [], given.runs)


if __name__ == "__main__":
    main()
