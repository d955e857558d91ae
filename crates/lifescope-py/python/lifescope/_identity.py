"""What `Pattern.identify` finds."""

import json
from dataclasses import dataclass, field, fields
from typing import Literal

from ._pickles import PickledByFields

# JSON has these as strings, since they can pass 2^53.
_CELL_COUNTS = ("min_population", "max_population", "rotor", "stator")


@dataclass(frozen=True, kw_only=True)
class Motion(PickledByFields):
    """How a whole pattern returns: after `period` generations, `dx` cells to the right and `dy` lower."""

    kind: Literal["still-life", "oscillator", "spaceship"]
    period: int
    dx: int
    dy: int
    velocity: str | None = None


@dataclass(frozen=True, kw_only=True)
class Growth(PickledByFields):
    """A gun, puffer or rake, with the period and displacement of its source."""

    kind: Literal["gun", "puffer", "rake"]
    period: int
    dx: int
    dy: int
    emits: dict[str, int] | None = field(default=None, hash=False)
    """The objects that one period adds, by apgcode, in a rule that has a census."""
    stream_period: int | None = None
    """The period of the output, if that is shorter."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Identity(PickledByFields):
    """What a pattern is, or becomes: the fields of `lifescope identify --json`. Those that do not apply are None."""

    kind: Literal["still-life", "oscillator", "spaceship", "dies", "settles", "unknown"]
    rule: str
    summary: str
    """One sentence, which is also what `str` gives."""
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    velocity: str | None = None
    """Of a spaceship, such as "c/4 diagonal"."""
    apgcode: str | None = None
    name: str | None = None
    """Of a well-known object in Life."""
    heat: float | None = None
    """How many cells change in a generation, on average."""
    min_population: int | None = None
    max_population: int | None = None
    rotor: int | None = None
    stator: int | None = None
    cell_periods: dict[int, int] | None = field(default=None, hash=False)
    """How many of an oscillator's cells have each period."""
    lifespan: int | None = None
    """The generations until it dies or settles."""
    census: dict[str, int] | None = field(default=None, hash=False)
    """The objects that it ends as, by apgcode, commonest first."""
    becomes: Motion | None = None
    """How it returns once it has settled, in a rule that has no census."""
    generations: int | None = None
    """How far the search for an unknown pattern went."""
    reason: Literal["growth", "max-gens", "population", "memory"] | None = None
    """Why the kind is unknown."""
    growth: Growth | None = None
    left_out: str | None = None
    """What the search did not look at, such as the marks of a History pattern."""

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        values = ((each.name, getattr(self, each.name)) for each in fields(self) if each.name != "summary")
        return f"Identity({', '.join(f'{name}={value!r}' for name, value in values if value is not None)})"


def identity_of(report: str, summary: str) -> Identity:
    found = json.loads(report)
    for name in _CELL_COUNTS:
        if found.get(name) is not None:
            found[name] = int(found[name])
    if found.get("cell_periods") is not None:
        found["cell_periods"] = {int(period): int(cells) for period, cells in found["cell_periods"].items()}
    if "becomes" in found:
        found["becomes"] = Motion(**found["becomes"])
    if "growth" in found:
        found["growth"] = Growth(**found["growth"])
    # A frozen dataclass's own __init__ sets each field by a call, and would take longer than the search did.
    identity = object.__new__(Identity)
    vars(identity).update(found, summary=summary)
    return identity
