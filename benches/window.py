#!/usr/bin/env python3
"""The window's figures: frames a second, the time to fill a view, its speed beside `run`, and a large pattern.

It opens the real window under its own Xvfb, so it needs xvfb, xdotool and a software driver. Figures that cannot be
seen from outside come from benches/window/inside.rs; $LIFESCOPE_INSIDE names a build of that to use as it is.
"""

import argparse
import contextlib
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from common import ROOT, Report, binary, call, machine, run

SOUP = "soup:4096x4096"
PATIENCE_SECONDS = 120
WIDTH, HEIGHT = 1280, 720
INSIDE = "--quiet --locked --features unstable-internals --bench window --"


class Window:
    def __init__(self, home: Path, process: "subprocess.Popen[bytes]") -> None:
        self.screen = home / "Xvfb_screen0"
        self.process = process
        self.id = ""
        self.wait(self.find)

    def find(self) -> bool:
        search = f"xdotool search --all --onlyvisible --pid {self.process.pid} --name Lifescope"
        self.id = subprocess.run(search.split(), capture_output=True, text=True, check=False).stdout.strip()
        return bool(self.id)

    def wait(self, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            if time.monotonic() > deadline or self.process.poll() is not None:
                sys.exit("the window has closed, or stopped answering")
            time.sleep(0.02)

    def send(self, commands: str) -> None:
        call("xdotool", "windowfocus", self.id, *commands.split())

    def figure(self, pattern: str) -> int:
        """A number from the title, or -1 if it is not there."""
        found = re.search(pattern, call("xdotool", "getwindowname", self.id))
        return int(found[1].replace(",", "")) if found else -1

    def shows_cells(self) -> bool:
        """Whether the middle row of the canvas has more than one colour, in the server's XWD file."""
        with self.screen.open("rb") as screen:
            header = screen.read(100)
            size, row_bytes, colors = (int.from_bytes(header[4 * word : 4 * word + 4], "big") for word in (0, 12, 19))
            screen.seek(size + 12 * colors + row_bytes * (HEIGHT // 2))
            row = screen.read(4 * WIDTH)
        return len({row[start : start + 3] for start in range(0, len(row), 4)}) > 1


@contextlib.contextmanager
def running(command: list[str], stdout: int | None = None) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(command, stdout=stdout) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def desktop() -> Iterator[Path]:
    """Gives this process and its children a display and a home of their own."""
    server = f"Xvfb -displayfd 1 -screen 0 {WIDTH}x{HEIGHT}x24 -nolisten tcp -noreset -nocursor -fbdir".split()
    with tempfile.TemporaryDirectory() as home, running([*server, home], subprocess.PIPE) as process:
        number = process.stdout.readline().decode().strip() if process.stdout else ""
        os.environ.pop("WAYLAND_DISPLAY", None)
        os.environ.update(DISPLAY=f":{number}", XDG_CONFIG_HOME=home, XDG_DATA_HOME=home, XDG_RUNTIME_DIR=home)
        yield Path(home)


@contextlib.contextmanager
def window(home: Path, *arguments: object) -> Iterator[Window]:
    with running([str(word) for word in (binary(), *arguments)]) as process:
        yield Window(home, process)


def inside(what: str, pattern: object, engine: str, seconds: float = 0) -> Report:
    given = os.environ.get("LIFESCOPE_INSIDE")
    command = [given] if given else ["cargo", "bench", "--manifest-path", ROOT / "Cargo.toml", *INSIDE.split()]
    result: Report = json.loads(call(*command, what, pattern, engine, seconds))
    return result


def show(what: str, figure: str, target: str = "") -> None:
    print(f"| {what} | {figure} | {target} |", flush=True)


def frames_a_second(home: Path, speed: str, seconds: float) -> None:
    """Drags in circles and turns the wheel in and out without a pause, reading the title's count as it goes."""
    with window(home, SOUP, "--engine", "tiles", "--speed", speed) as opened:
        opened.wait(lambda: opened.figure(r"gen ([\d,]+)") > 0)
        counts = []
        began = time.monotonic()
        lap = 0
        while time.monotonic() < began + seconds:
            angles = [step * math.tau / 30 for step in range(31)]
            moves = [f"mousemove {640 + 200 * math.cos(a):.0f} {350 + 200 * math.sin(a):.0f}" for a in angles]
            drag = " sleep 0.008 ".join(moves[1:])
            opened.send(f"{moves[0]} mousedown 1 {drag} mouseup 1 click {4 if lap % 12 < 6 else 5}")
            lap += 1
            # The title counts the frames of the last second.
            if time.monotonic() > began + 1.5:
                counts.append(opened.figure(r"(\d+) FPS"))
    figure = f"{statistics.median(counts):.0f} (least {min(counts)})"
    show(f"FPS, panning and zooming over {SOUP} at --speed {speed}", figure, "20")


def views(pattern: object, engine: str, name: str) -> None:
    times = " ".join(f"{1000 * seconds:.1f}" for seconds in inside("views", pattern, engine)["seconds_by_level"])
    show(f"ms to fill a view of {name} on {engine}, at 1, 2, 4... cells a pixel", times, "under 5")


def share_of_run(pattern: object, engine: str, generations: object, population: object, seconds: float) -> str:
    """Has `run` go as far, checks that it agrees, and compares the times."""
    peer = run(pattern, generations, "--engine", engine, "--threads", 1)
    if peer["population"] != str(population):
        sys.exit(f"after {generations} generations the window has {population} cells, and run {peer['population']}")
    return f"{peer['step_seconds'] / seconds:.0%}"


def speed_in_window(home: Path, seconds: float) -> None:
    with window(home, SOUP, "--engine", "tiles", "--threads", 1, "--speed", "max", "--paused") as opened:
        opened.wait(opened.shows_cells)
        opened.send(f"key Return sleep {seconds} key Return")
        opened.wait(lambda: opened.figure(r"gen ([\d,]+) . pop [\d,]+ . 0 gen/s") > 0)
        generations = opened.figure(r"gen ([\d,]+)")
        population = opened.figure(r"pop ([\d,]+)")
    share = share_of_run(SOUP, "tiles", generations, population, seconds)
    show(f"The window's speed over run's, {SOUP} on tiles, beside the software driver", share, "80%")


def speed_without_driver(pattern: object, engine: str, name: str, seconds: float) -> None:
    ran = inside("flat-out", pattern, engine, seconds)
    share = share_of_run(pattern, engine, ran["generations"], ran["population"], ran["seconds"])
    show(f"The same without drawing, {name} on {engine}", share, "80%")
    for task, key, target in (
        ("checkpoints", "checkpoint_seconds", "under 5%"),
        ("views and counts", "report_seconds", ""),
    ):
        show(f"Share of that time on {task}", f"{ran[key] / ran['seconds']:.1%}", target)


def large_pattern(home: Path, file: Path) -> None:
    times = []
    for _ in range(3):
        began = time.monotonic()
        with window(home, file) as opened:
            opened.wait(lambda: opened.figure(r"pop ([\d,]+)") > 0 and opened.shows_cells())
            times.append(time.monotonic() - began)
    show(f"Seconds from launch until {file.name} is on screen", f"{statistics.median(times):.2f}", "under 2")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", nargs="?", type=Path, help="a large pattern, such as the Caterpillar")
    parser.add_argument("--seconds", type=float, default=5, help="the length of each run, from 2 (default 5)")
    arguments = parser.parse_args()
    large = arguments.large
    seconds = max(arguments.seconds, 2)
    binary()
    print(f"{machine()}; {WIDTH}x{HEIGHT} under Xvfb\n\n| Figure | Measured | Target |\n| --- | --- | --- |")

    with desktop() as home:
        for speed in "60", "max":
            frames_a_second(home, speed, seconds)
        if large:
            large_pattern(home, large)
        speed_in_window(home, seconds)
    speed_without_driver(SOUP, "tiles", SOUP, seconds)
    speed_without_driver("soup:256x256", "tiles", "soup:256x256", seconds)
    views(SOUP, "tiles", SOUP)
    if large:
        speed_without_driver(large, "hashlife", large.name, seconds)
        views(large, "hashlife", large.name)
        moved = inside("move", large, "auto")
        figure = f"{moved['shown_seconds']:.2f}, and {moved['ready_seconds']:.2f} until it can run"
        show(f"Seconds to select all of {large.name} and drag it", figure)


if __name__ == "__main__":
    main()
