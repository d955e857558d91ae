#!/usr/bin/env python3
"""Measures the page in headless Chromium: its download, its first frame, and its stepping beside the desktop's.

Stepping is timed on the workloads of race.py and race_states.py, in a Web Worker with the module that the page loads.
The desktop runs with --simd scalar on one thread, in the page's memory budget. Each time is the best of --runs, and
the two must leave the same cells.
"""

import argparse
import gzip
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import race_states
import workloads
from common import ROOT, call, machine, need_golly, run
from fingerprint import fingerprint

SITE = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "web"
PAGE_BUDGET = "1GiB"


class WebWorkload(NamedTuple):
    name: str
    engine: str
    generations: int
    file: Path
    # Of the files that are compared. Only RLE can be fingerprinted in more than two states.
    ending: str


def in_chromium(*arguments: object) -> list[float]:
    seconds: list[float] = json.loads(call("node", ROOT / "benches/in_chromium.js", *arguments))
    return seconds


def all_workloads(large: Path | None) -> list[WebWorkload]:
    found = []
    for engine, works in workloads.suites(large).items():
        found += [WebWorkload(work.name, engine, 2**work.power, work.file(".mc"), ".mc") for work in works]
    for states in race_states.WORKLOADS:
        found.append(WebWorkload(states.name, "auto", states.generations, states.file(), ".rle"))
    return found


def best_times(work: WebWorkload, runs: int) -> tuple[float, float]:
    """The desktop's and the page's. Ends the benchmark if their cells differ."""
    limits = ("--threads", 1, "--memory", PAGE_BUDGET, "--simd", "scalar")
    settings = ("--engine", work.engine, "--keep-states", "--rules", race_states.GOLLY_RULES, *limits)
    with tempfile.TemporaryDirectory() as folder:
        desktop, page = Path(folder, f"desktop{work.ending}"), Path(folder, f"page{work.ending}")
        macrocell = Path(folder, "from-page.mc")
        reports = [run(work.file, work.generations, *settings, "-o", desktop) for _ in range(runs)]
        rule_name = reports[0]["rule"].split(":")[0]
        rule_files = [file for file in race_states.GOLLY_RULES.glob("*.rule") if file.stem == rule_name]
        page_times = in_chromium("step", runs, work.engine, work.generations, macrocell, work.file, *rule_files)
        run(macrocell, 0, *settings, "-o", page)
        if fingerprint(desktop) != fingerprint(page):
            sys.exit(f"the cells differ on {work.name}")
    return min(report["step_seconds"] for report in reports), min(page_times)


def measure_loading(runs: int) -> None:
    download = sum(len(gzip.compress(file.read_bytes(), compresslevel=6)) for file in SITE.iterdir())
    print(f"download, gzipped: {download / 1e6:.2f} MB")
    for graphics in ("webgpu", "webgl2"):
        seconds = in_chromium("first-frame", graphics, runs)
        print(f"first frame on {graphics}: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", metavar="NAME", nargs="+", help="just these workloads")
    parser.add_argument("--runs", type=int, default=3)
    workloads.add_large_option(parser)
    given = parser.parse_args()
    need_golly()
    chosen = [work for work in all_workloads(given.large) if given.only is None or work.name in given.only]
    if given.runs < 1 or not chosen:
        parser.error("that leaves nothing to race")
    call(ROOT / "scripts/node-environment")
    call(ROOT / "scripts/web", "--build")
    print(machine())
    if given.only is None:
        measure_loading(given.runs)

    print(f"\n{'seconds':18}{'engine':>11}{'scalar':>9}{'page':>9}{'scalar/page':>13}")
    ratios = []
    for work in chosen:
        desktop, page = best_times(work, given.runs)
        ratios.append(desktop / page)
        print(f"{work.name:18}{work.engine:>11}{desktop:9.3f}{page:9.3f}{ratios[-1]:13.2f}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, worst {min(ratios):.2f}")


if __name__ == "__main__":
    main()
