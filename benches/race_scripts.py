#!/usr/bin/env python3
"""Runs the same Lua in Golly's own window, under Xvfb, and in `lifescope script`, and compares what they leave.

The part `speed` times loops of calls, each the best of --runs. The part `scripts` runs the scripts that come with
Golly and need no overlay. Both end with a failure if any layer's cells, rule, generation or selection differ.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from common import GOLLY_PATTERNS, ROOT, binary, call, machine, need_golly

DRIVER = ROOT / "benches/golly_scripts.lua"
# Debian installs the window among the games, which need not be on the path.
GOLLY = shutil.which("golly", path=f"{os.environ['PATH']}:/usr/games") or "golly"


class Case(NamedTuple):
    name: str
    answer: str
    seconds: float


def run_driver(part: str, *command: object) -> list[Case]:
    """In a home of its own, since scripts keep files there."""
    with tempfile.TemporaryDirectory() as home:
        results = Path(home, "results.tsv")
        settings = {"HOME": home, "XDG_DATA_HOME": home, "PART": part, "RESULTS": results}
        settings["GOLLY_FOLDER"] = GOLLY_PATTERNS.parent
        call("env", *(f"{name}={value}" for name, value in settings.items()), *command, DRIVER)
        rows = [line.split("\t") for line in results.read_text().splitlines()]
    return [Case(name, answer, float(seconds)) for name, answer, seconds in rows]


def compare(part: str, runs: int) -> bool:
    commands = [(binary(), "script", "--threads", 1), ("xvfb-run", "-a", "-s", "-nolisten tcp", GOLLY)]
    rounds = [[run_driver(part, *command) for command in commands] for _ in range(runs)]
    print(f"\n{part + ', seconds':36}{'lifescope':>10}{'Golly':>10}{'ratio':>8}")
    agree = True
    for index, (ours, theirs) in enumerate(zip(*rounds[0], strict=True)):
        us, them = (min(results[side][index].seconds for results in rounds) for side in (0, 1))
        print(f"{ours.name:36}{us:10.3f}{them:10.3f}{them / max(us, 1e-6):8.2f}")
        if ours.answer != theirs.answer or ours.answer.startswith("failed"):
            print(f"    lifescope: {ours.answer[:300]}\n    Golly:     {theirs.answer[:300]}")
            agree = False
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=("speed", "scripts"), help="one part")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    if given.runs < 1:
        parser.error("--runs must be at least 1")
    need_golly()
    if not shutil.which("xvfb-run"):
        subprocess.run([ROOT / "scripts/packages", "xvfb", "xauth"], check=False)
    print(machine())
    parts = {"speed": given.runs, "scripts": 1}
    agreements = [compare(part, runs) for part, runs in parts.items() if given.only in (None, part)]
    if not all(agreements):
        sys.exit("the results differ")


if __name__ == "__main__":
    main()
