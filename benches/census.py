#!/usr/bin/env python3
"""Times `identify` on Lidka, and holds the census of seeded 16x16 soups to the shares that Catagolue publishes."""

import argparse
import math
import os
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from common import Report, binary, machine, report

LIDKA_LIFESPAN = 29_055
LIDKA_SECONDS = 2.0

# Percent of all objects in Catagolue's census of asymmetric 16x16 soups in B3/S23, to one decimal place.
CATAGOLUE = {
    "block": ("xs4_33", 30.9),
    "blinker": ("xp2_7", 28.7),
    "beehive": ("xs6_696", 16.4),
    "glider": ("xq4_153", 8.8),
    "loaf": ("xs7_2596", 4.8),
    "boat": ("xs5_253", 4.5),
}
# Objects come in clumps, such as four blinkers in a traffic light, so shares vary more than independent draws would.
VARIANCE_FACTOR = 2.5
MOST_DEVIATIONS = 3.0


def check_lidka(repeats: int) -> bool:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = report("identify", "lidka")
        seconds.append(time.perf_counter() - started)
        if result.get("lifespan") != LIDKA_LIFESPAN:
            sys.exit(f"Lidka settles at {LIDKA_LIFESPAN}, but identify says {result}")
    median = statistics.median(seconds)
    print(
        f"Lidka: settles at {LIDKA_LIFESPAN:,}, found in {median:.2f} s "
        f"(median of {repeats}, {min(seconds):.2f} to {max(seconds):.2f}; the target is under {LIDKA_SECONDS:g})"
    )
    return median < LIDKA_SECONDS


def identify_soup(seed: int) -> Report:
    return report("identify", f"soup:16x16:{seed}", "--threads", 1)


def check_shares(seeds: range) -> bool:
    started = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(identify_soup, seeds))
    objects: Counter[str] = Counter()
    for result in results:
        objects.update(result.get("census") or {})
    total = objects.total()
    if not total:
        sys.exit("these soups leave no objects")
    print(f"\n{len(seeds):,} soups in {time.perf_counter() - started:.0f} s: {total:,} objects of {len(objects)} kinds")
    if unknown := [seed for seed, result in zip(seeds, results, strict=True) if result["kind"] == "unknown"]:
        print(f"Not seen to settle, and left out: seeds {unknown}")

    print(f"\n{'object':8} {'ours':>7} {'Catagolue':>10} {'deviations':>11}")
    deviations = []
    for name, (code, percent) in CATAGOLUE.items():
        share = objects[code] / total
        expected = percent / 100
        deviations.append((share - expected) / math.sqrt(VARIANCE_FACTOR * expected * (1 - expected) / total))
        print(f"{name:8} {share:7.2%} {expected:10.1%} {deviations[-1]:+11.1f}")
    return max(map(abs, deviations)) <= MOST_DEVIATIONS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soups", type=int, default=3000, help="how many (default: %(default)s)")
    parser.add_argument("--first-seed", type=int, default=1, help="of the soups (default: %(default)s)")
    parser.add_argument("--repeats", type=int, default=5, help="timings of Lidka (default: %(default)s)")
    options = parser.parse_args()
    if min(options.soups, options.repeats) < 1 or options.first_seed < 0:
        parser.error("--soups and --repeats must be at least 1, and --first-seed at least 0")
    binary()
    print(machine())
    checks = {
        "Lidka took too long": check_lidka(options.repeats),
        f"a share is more than {MOST_DEVIATIONS:g} standard deviations from Catagolue's": check_shares(
            range(options.first_seed, options.first_seed + options.soups)
        ),
    }
    if failures := [failure for failure, holds in checks.items() if not holds]:
        sys.exit("; ".join(failures))


if __name__ == "__main__":
    main()
