"""What the benchmarks share: building and running lifescope, running bgolly, and naming the machine."""

import functools
import json
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lifescope-benches"
GOLLY_PATTERNS = Path(os.environ.get("GOLLY_PATTERNS") or "/usr/share/golly/Patterns")

Report = dict[str, Any]


def call(*command: object) -> str:
    """A program's output. A failure ends the benchmark with the program's own message."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False
        )
    except FileNotFoundError:
        sys.exit(f"{words[0]} is not installed")
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr.strip()[-2000:]}")
    return done.stdout


@functools.cache
def binary() -> Path:
    """The program named by $LIFESCOPE, or else an up-to-date release build."""
    if given := os.environ.get("LIFESCOPE"):
        return Path(given)
    if subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=False).returncode:
        sys.exit("lifescope did not build")
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/lifescope"


def report(*arguments: object) -> Report:
    """What `lifescope ARGUMENTS --json` prints."""
    result: Report = json.loads(call(binary(), *arguments, "--json"))
    return result


def run(pattern: object, generations: object, *options: object) -> Report:
    return report("run", pattern, "--gens", generations, *options)


def measure(*command: object) -> tuple[str, int]:
    """A program's output, and the most bytes of memory that it had at once."""
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True, errors="replace")
    output = process.stdout.read() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return output, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def need_golly() -> None:
    """Installs Debian's golly package, which brings bgolly and Golly's patterns, if it is missing."""
    if not shutil.which("bgolly"):
        subprocess.run([ROOT / "scripts/packages", "golly"], check=False)
    if not shutil.which("bgolly"):
        sys.exit("bgolly is missing: install Golly, and set GOLLY_PATTERNS to its Patterns folder")


def golly(algorithm: str, file: Path, generations: int, *options: object) -> tuple[float, int]:
    """The seconds that bgolly takes to step and count, without loading or saving, and the population."""
    output = call("bgolly", "-b", "-a", algorithm, "-M", 4096, "-m", generations, "-i", generations, *options, file)
    counts = re.findall(r"^(\S+) pop ([\d,]+)", output, re.MULTILINE)
    return float(counts[-1][0]) - float(counts[0][0]), int(counts[-1][1].replace(",", ""))


def machine() -> str:
    info = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", info.read_text()) if info.exists() else []
    return f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores, {platform.system()}"
