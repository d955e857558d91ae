#!/usr/bin/env python3
"""Measures what the race does not: threads, `auto`'s choices, other rules, tori, pauses and peak memory.

Times are the best of --runs, and every comparison checks that the populations agree.
"""

import argparse
import json
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import workloads
from common import CACHE, binary, call, golly, machine, measure, need_golly, run

Result = tuple[float, int]


def ours(pattern: object, generations: object, *options: object) -> Callable[[], Result]:
    def runner() -> Result:
        result = run(pattern, generations, *options)
        return result["step_seconds"], int(result["population"])

    return runner


def best_times(runs: int, *runners: Callable[[], Result]) -> list[float]:
    rounds = [[runner() for runner in runners] for _ in range(runs)]
    if len({population for results in rounds for _, population in results}) != 1:
        sys.exit(f"the populations differ: {rounds}")
    return [min(seconds for seconds, _ in results) for results in zip(*rounds, strict=True)]


def threads(given: argparse.Namespace) -> None:
    print(f"\n{'engine':10}{'pattern':16}{'1 thread':>10}{f'{given.threads} threads':>12}{'gain':>7}")
    cases: list[tuple[str, str, object, int]] = [
        ("tiles", "soup-6000", "soup:6000x6000", 1024),
        ("tiles", "acorn", "acorn", 2**17),
        ("hashlife", "acorn", "acorn", 2**30),
    ]
    cases += [("hashlife", w.name, w.file(".mc"), 2**w.power) for w in workloads.suites(given.large)["hashlife"]]
    for engine, name, pattern, generations in cases:
        runners = [ours(pattern, generations, "--engine", engine, "--threads", n) for n in (1, given.threads)]
        one, many = best_times(given.runs, *runners)
        print(f"{engine:10}{name:16}{one:10.3f}{many:12.3f}{one / many:7.2f}", flush=True)


def auto(given: argparse.Namespace) -> None:
    print(f"\n{'one thread':26}{'tiles':>8}{'hashlife':>10}{'streamlife':>12}{'auto':>8}  within 1.5x + 0.1 s")
    # The other engines would take from minutes to years on these, so they are not asked.
    only_engine = dict.fromkeys(("metapixel", "gemini", "pi", "novelty", "acorn"), "hashlife")
    only_engine["demonoid"] = "streamlife"
    suites = workloads.suites(given.large).values()
    cases: list[tuple[str, object, str]] = [(w.name, w.file(".mc"), f"2^{w.power}") for works in suites for w in works]
    for name, pattern, generations in [*cases, ("acorn", "acorn", "1e12")]:
        engines = [only_engine[name], "auto"] if name in only_engine else ["tiles", "hashlife", "auto"]
        runners = [ours(pattern, generations, "--engine", e, "--threads", 1, "--memory", "4GiB") for e in engines]
        *rivals, chosen = seconds = best_times(given.runs, *runners)
        verdict = "yes" if chosen <= 1.5 * min(rivals) + 0.1 else "NO"
        shown = {engine: f"{taken:.3f}" for engine, taken in zip(engines, seconds, strict=True)}
        tiles, hashlife, streamlife = (shown.get(engine, "-") for engine in ("tiles", "hashlife", "streamlife"))
        print(f"{name:20}{generations:>6}{tiles:>8}{hashlife:>10}{streamlife:>12}{chosen:8.3f}  {verdict}", flush=True)


def rules(given: argparse.Namespace) -> None:
    print(f"\n{'one thread':52}{'lifescope':>10}{'QuickLife':>10}{'ratio':>8}")
    CACHE.mkdir(parents=True, exist_ok=True)
    file = CACHE / "rule.rle"
    for side, rule, generations in (
        (2048, "B3/S23:T2048,2048", 1024),
        (1024, "B36/S23", 1024),
        # Of these Hensel rules, the first thins out to ash, the second all but freezes, and the others stay busy.
        (1024, "B3/S2-i34q", 512),
        (1024, "B2ek3-a4jkr/S1e23-a4ij", 512),
        (1024, "B2-a3/S234ik", 512),
        (1024, "B2in3-q4cjtz5ky6ae7c/S1e2-k3-ay4inrw5-ejq6ck7e8", 512),
    ):
        call(binary(), "run", f"soup:{side}x{side}", "--rule", rule, "-o", file)

        def theirs(generations: int = generations) -> Result:
            return golly("QuickLife", file, generations)

        us, them = best_times(given.runs, ours(file, generations, "--engine", "tiles", "--threads", 1), theirs)
        print(f"{rule:52}{us:10.3f}{them:10.3f}{them / us:8.2f}", flush=True)


def tori(given: argparse.Namespace) -> None:
    print(f"\n{'auto, one thread':52}{'seconds':>10}")
    for pattern, rule, generations in (
        ("soup:1024x1024:1", "B3/S23:T1024,1024", "65536"),
        ("glider", "B3/S23:T20", "2^100"),
    ):
        (seconds,) = best_times(given.runs, ours(pattern, generations, "--rule", rule, "--threads", 1))
        print(f"{f'{pattern} {rule} {generations}':52}{seconds:10.3f}", flush=True)

    # Their populations differ, so they take turns here.
    settings = ("--engine", "tiles", "--threads", 1)
    runners = [ours("soup:4096x4096:1", 256, "--rule", rule, *settings) for rule in ("B3/S23:T4096,4096", "B3/S23")]
    rounds = [[runner()[0] for runner in runners] for _ in range(given.runs)]
    torus, plane = (min(times) for times in zip(*rounds, strict=True))
    print(f"a hot 4096x4096 soup, 256 generations: {torus:.3f} on a torus, {plane:.3f} on the plane", flush=True)


def seconds_to_stop(wait: float, *arguments: object) -> float:
    """From Ctrl+C, which comes `wait` seconds after the launch, until `run` has counted the cells and reported."""
    command = [str(word) for word in (binary(), "run", *arguments, "--json")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        time.sleep(wait)
        process.send_signal(signal.SIGINT)
        interrupted = time.perf_counter()
        output = process.stdout.readline() if process.stdout else ""
        seconds = time.perf_counter() - interrupted
    if not output:
        sys.exit(f"{' '.join(command)} gave no report")
    return seconds


def pauses(given: argparse.Namespace) -> None:
    print(f"\n{'milliseconds from Ctrl+C to the report':52}{'median':>8}{'most':>8}")
    soup = "soup:16384x16384:1"
    for engine, rule in (("tiles", "B3/S23"), ("hashlife", "B3/S23"), ("auto", "B3/S23"), ("auto", "B3/S23:T16384")):
        settings = ("--rule", rule, "--engine", engine, "--threads", given.threads, "--memory", "4GiB")
        load_seconds = run(soup, 0, *settings)["load_seconds"]
        # At many points of the run, to meet trials and the growth of a cache too.
        waits = [2 * load_seconds + 0.4 * index for index in range(10)]
        delays = [1000 * seconds_to_stop(wait, soup, "--gens", "1e9", *settings) for wait in waits]
        print(f"{f'{soup} {rule} on {engine}':52}{statistics.median(delays):8.0f}{max(delays):8.0f}", flush=True)


def memory(given: argparse.Namespace) -> None:
    print()
    cases: list[tuple[object, ...]] = [("soup:4096x4096", "--gens", 10000, "--engine", e) for e in ("tiles", "auto")]
    if gemini := workloads.large(given.large).get("gemini"):
        cases += [(gemini.source, "--gens", 65536, "--engine", e, "--memory", "128MiB") for e in ("hashlife", "auto")]
    for case in cases:
        output, peak = measure(binary(), "run", *case, "--json")
        result = json.loads(output)
        figures = f"{int(result['population']):,} cells in {result['step_seconds']:.2f} s, peak {peak / 2**20:.0f} MiB"
        print(f"{' '.join(map(str, case))}: {figures}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (threads, auto, rules, tori, pauses, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=parts, help="one part")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2, help="how many to compare with one (default: %(default)s)")
    workloads.add_large_option(parser)
    given = parser.parse_args()
    if min(given.runs, given.threads) < 1:
        parser.error("--runs and --threads must be at least 1")
    need_golly()
    print(machine())
    for name, part in parts.items():
        if given.only in (None, name):
            part(given)


if __name__ == "__main__":
    main()
