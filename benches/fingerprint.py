"""A digest of a pattern file's cells, the same for any format, any shape of tree and any position on the plane.

It is the sum of state * X^x * Y^y over the cells, modulo a prime, with x and y counted from the pattern's top left.
Moving cells only multiplies their sum, so each macrocell node is summed once, however many cells it stands for.
Nothing here comes from lifescope, whose answers it checks.
"""

import functools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

PRIME = 2**61 - 1
# Arbitrary.
X = 0x0B7E151628AED2A6
Y = 0x1243F6A8885A308D

LETTERS = [prefix + letter for prefix in ["", *"pqrstuvwxy"] for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"]
STATES = {"b": 0, ".": 0, "o": 1, "*": 1} | {symbol: state for state, symbol in enumerate(LETTERS, 1)}


class Fingerprint(NamedTuple):
    population: int
    digest: int


class Part(NamedTuple):
    """Some cells: their number, their sum, and their first column and row."""

    population: int
    total: int
    left: int
    top: int


EMPTY = Part(0, 0, 0, 0)


@functools.cache
def power(base: int, exponent: int) -> int:
    return pow(base, exponent, PRIME)


def moved(part: Part, x: int, y: int) -> Part:
    return Part(part.population, part.total * power(X, x) * power(Y, y) % PRIME, part.left + x, part.top + y)


def union(parts: Iterable[Part]) -> Part:
    """The parts must not overlap."""
    whole = EMPTY
    for part in parts:
        if not whole.population:
            whole = part
        elif part.population:
            total = (whole.total + part.total) % PRIME
            whole = Part(
                whole.population + part.population, total, min(whole.left, part.left), min(whole.top, part.top)
            )
    return whole


@functools.cache
def row_of(length: int, state: int) -> Part:
    """Cells in one state, from the origin to the right."""
    return Part(length, state * (power(X, length) - 1) * power(X - 1, -1) % PRIME, 0, 0)


def read_runs(body: str) -> Part:
    """Run-length text, in which `$` ends a row."""
    runs = []
    x = y = 0
    for digits, symbol in re.findall(r"(\d*)([p-y]?\D)", body):
        count = int(digits or 1)
        if symbol == "$":
            x = 0
            y += count
        elif symbol in STATES:
            if STATES[symbol]:
                runs.append(moved(row_of(count, STATES[symbol]), x, y))
            x += count
        else:
            raise ValueError(f"unexpected {symbol!r} among the cells")
    return union(runs)


def read_rle(lines: list[str]) -> Part:
    body = "".join(line.strip() for line in lines if not line.startswith(("#", "x")))
    return read_runs(body.split("!")[0])


def read_macrocell(lines: list[str]) -> Part:
    nodes = [EMPTY]
    for line in lines:
        if line.startswith((".", "*", "$")):
            nodes.append(read_runs(line.strip()))
        elif line[:1].isdigit():
            level, *children = map(int, line.split())
            half = 2 ** (level - 1)
            corners = ((0, 0), (half, 0), (0, half), (half, half))
            nodes.append(union(moved(nodes[child], x, y) for child, (x, y) in zip(children, corners, strict=True)))
    return nodes[-1]


def fingerprint(file: Path) -> Fingerprint:
    """Reads an `.rle` file, or a two-state `.mc` file."""
    lines = file.read_text(errors="replace").splitlines()
    cells = read_macrocell(lines) if file.suffix == ".mc" else read_rle(lines)
    return Fingerprint(cells.population, moved(cells, -cells.left, -cells.top).total)
