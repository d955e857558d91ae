"""What a soup search has found."""

from __future__ import annotations

import copy
import functools
import json
from typing import Any

from . import _core, _display, _pickles
from ._arguments import Path
from ._pattern import Pattern, load

_SHOWN_ROWS = 20


class Haul:
    """The census of some soups of one rule and symmetry, and which soups those were.

    `a + b` adds two hauls, unless they share a soup.

    Args:
        text: A haul of Lifescope's or of apgsearch's, as `to_text` gives it.
    """

    def __init__(self, text: str) -> None:
        self._inner = _core.Haul.read(text)

    @staticmethod
    def load(path: Path) -> Haul:
        """Reads a file that `save`, `search`, the `lifescope` command or apgsearch wrote."""
        return wrap(_core.Haul.open(path))

    @property
    def rule(self) -> str:
        """The rule, in its canonical spelling."""
        return str(self._report["rule"])

    @property
    def symmetry(self) -> str:
        """The soups' symmetry, such as "C1"."""
        return str(self._report["symmetry"])

    @property
    def prefix(self) -> str:
        """What its seeds start with. If it was added up from several prefixes, the first in order."""
        return next(iter(self.ranges))

    @property
    def ranges(self) -> dict[str, list[range]]:
        """The numbers of its soups, for each prefix."""
        return {prefix: [range(*ends) for ends in ranges] for prefix, ranges in self._inner.ranges()}

    @property
    def soups(self) -> int:
        """How many soups it has."""
        return self._inner.soups()

    @property
    def objects(self) -> int:
        """How many objects they left."""
        return int(self._report["objects"])

    @property
    def census(self) -> dict[str, int]:
        """Each object's code and count, commonest first."""
        return dict(self._report["census"])

    @property
    def samples(self) -> dict[str, list[str]]:
        """For each code, the seeds of the first ten soups that left it."""
        return {code: list(seeds) for code, seeds in self._report["samples"].items()}

    @property
    def unfinished(self) -> dict[str, dict[str, Any]]:
        """For each limit that any soup met, the number of such "soups" and the first of their "seeds"."""
        return dict(copy.deepcopy(self._report["unfinished"]))

    def soup(self, seed: str) -> Pattern:
        """The soup that has this seed, in the haul's rule and symmetry."""
        return load(f"seed:{self.symmetry}:{seed}", self.rule)

    def to_text(self) -> str:
        """The haul in apgsearch's text format."""
        return self._inner.to_text()

    def save(self, path: Path) -> None:
        """Writes what `to_text` gives. If saving fails, a file that was already there is unharmed."""
        self._inner.save(path)

    def __add__(self, other: Haul) -> Haul:
        if not isinstance(other, Haul):
            return NotImplemented
        total = self._inner.copy()
        total.add(other._inner)
        return wrap(total)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Haul):
            return NotImplemented
        return self._inner.equals(other._inner)

    def __getstate__(self) -> tuple[Any, ...]:
        return _pickles.VERSION, self.to_text()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        (text,) = _pickles.contents(state)
        self._inner = _core.Haul.read(text)

    def __repr__(self) -> str:
        return f"<Haul of {self._caption()}>"

    def _repr_html_(self) -> str:
        samples = self.samples
        rows = [[f"{count:,}", code, "".join(samples[code][:1])] for code, count in self.census.items()]
        if len(rows) > _SHOWN_ROWS:
            rows[_SHOWN_ROWS:] = [["", f"and {len(rows) - _SHOWN_ROWS:,} more", ""]]
        return _display.table(self._caption(), ["count", "apgcode", "first soup"], rows)

    def _caption(self) -> str:
        return f"{self.soups:,} soups in {self.rule}, {self.symmetry}: {self.objects:,} objects"

    @functools.cached_property
    def _report(self) -> dict[str, Any]:
        return dict(json.loads(self._inner.to_json()))


def wrap(core: _core.Haul) -> Haul:
    """Nothing may be added to `core` afterwards."""
    haul = object.__new__(Haul)
    haul._inner = core
    return haul
