"""Patterns, as values."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core, _display, _pickles
from ._arguments import MOST_64_BITS, Path, clipping, count, folders, memory_bytes, small_count, thread_count, warn
from ._identity import Identity, identity_of

Bounds: TypeAlias = tuple[int, int, int, int]
_Matrix: TypeAlias = tuple[tuple[int, int], tuple[int, int]]

_LIFE = _core.Rule("B3/S23", [])
# Any cells can be stored under one of these two, wherever they lie.
_MOST_STATES = _core.Rule("/2/256", [])
_PICTURE_PIXELS = 400

# Clockwise, as y grows downward.
_TURNS: tuple[_Matrix, ...] = (((1, 0), (0, 1)), ((0, -1), (1, 0)), ((-1, 0), (0, -1)), ((0, 1), (-1, 0)))
_FLIP_X: _Matrix = ((-1, 0), (0, 1))
_FLIP_Y: _Matrix = ((1, 0), (0, -1))
_TRANSPOSE: _Matrix = ((0, 1), (1, 0))
_ORIENTATIONS = (*_TURNS, _FLIP_X, _FLIP_Y, _TRANSPOSE, ((0, -1), (-1, 0)))


class Pattern:
    """Cells on the plane, with their rule and generation. x grows to the right, and y downward.

    A pattern never changes: each method gives a new one. Two are equal if they have the same rule, and the same states
    in the same places, whatever their names and generations.

    `p[n]` is `p.advance(n)`, `p[x, y]` is one cell's state, and `p[x0:x1, y0:y1]` has the cells in that rectangle.
    `p | q`, `p & q`, `p ^ q` and `p - q` combine the cells of two patterns in one rule. Iterating gives the live cells.

    Args:
        text: Anything that Lifescope reads, such as RLE, macrocell, plaintext or an apgcode. Bytes may also be
            compressed, or an image. Without it the pattern is empty.
        rule: Replaces the text's own rule, which is Life unless it names one.
        rule_folders: Where to look for `.rule` files first.
    """

    __slots__ = ("_inner",)
    _inner: _core.Pattern

    # NumPy would otherwise take over `array | pattern`, and drop the pattern's position.
    __array_ufunc__ = None

    def __init__(
        self, text: str | bytes = "", rule: str | None = None, *, rule_folders: Path | Iterable[Path] = ()
    ) -> None:
        if not isinstance(text, str | bytes):
            kind = type(text).__name__
            raise TypeError(f"a pattern's text is str or bytes, not {kind}; see load, from_cells and from_numpy")
        if not text:
            self._inner = _core.Pattern.from_cells(
                [], _LIFE if rule is None else _core.Rule(rule, folders(rule_folders))
            )
            return
        contents = text.encode() if isinstance(text, str) else text
        self._inner, messages = _core.read(contents, rule, folders(rule_folders))
        warn(messages)

    @staticmethod
    def from_cells(cells: Iterable[Sequence[int]] | NDArray[Any], rule: str | Pattern | None = None) -> Pattern:
        """From `(x, y)` or `(x, y, state)` for each cell, or an integer array with such rows.

        `rule` is a rule's name, or a pattern whose rule to take. It is Life by default.
        """
        if isinstance(cells, Mapping):
            raise TypeError("a mapping's values would be lost: give (x, y, state) for each cell")
        if isinstance(cells, np.ndarray) and cells.ndim == 2 and np.can_cast(cells.dtype, np.int64):
            return wrap(_core.Pattern.from_coords(_with_state_column(cells).ravel(), _rule_of(rule)))
        return wrap(_core.Pattern.from_cells(map(_with_state, cells), _rule_of(rule)))

    @staticmethod
    def from_numpy(
        array: ArrayLike, rule: str | Pattern | None = None, *, corner: tuple[int, int] | None = None
    ) -> Pattern:
        """From states indexed `[y, x]`, in a rule that is given as for `from_cells`.

        `array[0, 0]` goes to the cell `corner`. By default that is the origin, but on a bounded grid the array is
        centred.
        """
        states = _as_states(np.asarray(array))
        if states.ndim != 2:
            raise ValueError(f"the array must have two dimensions, not {states.ndim}")
        height, width = states.shape
        chosen = _rule_of(rule)
        if corner is None:
            corner = (-(width // 2), -(height // 2)) if ":" in chosen.name() else (0, 0)
        return wrap(_core.Pattern.from_array(states.ravel(), width, chosen).shifted(*corner))

    @property
    def population(self) -> int:
        """The number of live cells: those in any state but 0, or under History and Super in an odd one."""
        return self._inner.population()

    @property
    def states(self) -> dict[int, int]:
        """How many cells are in each state that occurs, apart from 0."""
        return self._inner.state_counts()

    @property
    def generation(self) -> int:
        """The generation that the cells belong to."""
        return self._inner.generation()

    @property
    def bounds(self) -> Bounds | None:
        """`(left, top, width, height)` around the cells in any state but 0, or None if there are none."""
        return self._inner.bounds()

    @property
    def rule(self) -> str:
        """The rule, in its canonical spelling."""
        return self._inner.rule().name()

    @property
    def name(self) -> str | None:
        """The name that its file gave it."""
        return self._inner.description()[0]

    @property
    def author(self) -> str | None:
        """The author that its file names."""
        return self._inner.description()[1]

    @property
    def comments(self) -> list[str]:
        """The comments from its file, a line each."""
        return self._inner.description()[2]

    def advance(
        self, generations: int, engine: str = "auto", *, threads: int | None = None, memory: int | None = None
    ) -> Pattern:
        """The pattern so many generations later.

        Args:
            generations: Up to 2**1024.
            engine: "auto" picks the fastest as it goes. Others are "tiles", "hashlife" and "streamlife".
            threads: The most to use. By default, one for each core.
            memory: The engine's budget in bytes. By default, a third of the machine's memory.
        """
        generations = count(generations, "generations")
        later, clipped_at = self._inner.advanced(generations, engine, thread_count(threads), memory_bytes(memory))
        warn(clipping(clipped_at))
        return wrap(later)

    def identify(self, max_generations: int = 1_000_000) -> Identity:
        """What the pattern is or becomes, with its period, apgcode, lifespan and census.

        One that grows for ever, or has not settled within `max_generations`, is of the kind "unknown".
        """
        return identity_of(*self._inner.identify(min(count(max_generations, "max_generations"), MOST_64_BITS)))

    def shift(self, dx: int, dy: int) -> Pattern:
        """Moved `dx` cells to the right and `dy` down."""
        return wrap(self._inner.shifted(dx, dy))

    def at_origin(self) -> Pattern:
        """Moved so that the top left corner of its bounds is (0, 0). This compares shapes, wherever they lie."""
        left, top, _, _ = self.bounds or (0, 0, 0, 0)
        return self.shift(-left, -top)

    def rotate(self, quarter_turns: int = 1) -> Pattern:
        """Turned clockwise about the cell (0, 0), or anticlockwise for a negative number."""
        return self._transformed(_TURNS[operator.index(quarter_turns) % 4])

    def flip_x(self) -> Pattern:
        """With left and right exchanged: x becomes -x."""
        return self._transformed(_FLIP_X)

    def flip_y(self) -> Pattern:
        """With top and bottom exchanged: y becomes -y."""
        return self._transformed(_FLIP_Y)

    def transpose(self) -> Pattern:
        """With x and y exchanged."""
        return self._transformed(_TRANSPOSE)

    def orientations(self) -> list[Pattern]:
        """Those of its eight turns and flips that differ in shape, starting with itself."""
        return [self._transformed(matrix) for matrix in self._distinct_orientations()]

    def with_rule(self, rule: str | Pattern) -> Pattern:
        """The same cells under another rule, or under the rule of another pattern.

        A cell whose state the new rule lacks takes its highest, but History and Super give just their live cells.
        """
        return wrap(self._inner.with_rule(_rule_of(rule)))

    def with_generation(self, generation: int) -> Pattern:
        """The same cells, taken to be another generation."""
        return wrap(self._inner.with_generation(count(generation, "generation")))

    def with_description(
        self, name: str | None = None, author: str | None = None, comments: str | Iterable[str] = ()
    ) -> Pattern:
        """The same cells with this name, author and lines of comment in place of its own. `save` writes them."""
        lines = comments.splitlines() if isinstance(comments, str) else list(comments)
        return wrap(self._inner.with_description(name, author, lines))

    def components(self, distance: int = 1) -> list[Pattern]:
        """The parts in which cells are linked by steps of at most `distance` across and down, each in its place.

        With 1, those are the cells that touch. With 2, they are those that have a neighbour in common.
        """
        return [wrap(part) for part in self._inner.components(small_count(distance, "distance"))]

    def find(self, part: Pattern, *, margin: int = 1) -> list[tuple[int, int]]:
        """Each `(dx, dy)`, in reading order, for which `part.shift(dx, dy)` is in this pattern.

        No other cell may lie within `margin` of the copy's own. With 0, any may.
        """
        return self._inner.find(core_of(part), small_count(margin, "margin"))

    def replace(self, old: Pattern, new: Pattern, *, margin: int = 1, any_orientation: bool = False) -> Pattern:
        """With each copy of `old` that `find` gives taken out, and `new` put in with the same shift.

        With `any_orientation`, turned and flipped copies count too, and `new` is turned to match.
        """
        if not isinstance(old, Pattern) or not isinstance(new, Pattern):
            raise TypeError("old and new must be Patterns")
        removed = added = Pattern().with_rule(self).with_generation(self.generation)
        for matrix in old._distinct_orientations() if any_orientation else _TURNS[:1]:
            offsets = self.find(old._transformed(matrix), margin=margin)
            removed |= old._transformed(matrix)._copies_at(offsets)
            added |= new._transformed(matrix)._copies_at(offsets)
        return (self - removed) | added

    @overload
    def cells(self, *, states: Literal[False] = False) -> list[tuple[int, int]]: ...
    @overload
    def cells(self, *, states: Literal[True]) -> list[tuple[int, int, int]]: ...
    def cells(self, *, states: bool = False) -> list[tuple[int, int]] | list[tuple[int, int, int]]:
        """`(x, y)` for each live cell, in reading order. With `states`, `(x, y, state)` for all in any state but 0."""
        cells = self._inner.cells()
        if states:
            return cells
        live = self._live_states()
        return [(x, y) for x, y, state in cells if state in live]

    def coords(self, *, states: bool = False) -> NDArray[np.int64]:
        """What `cells` gives, as the rows of an array."""
        numbers = self._inner.coords()
        if numbers is None:
            raise OverflowError("the pattern's positions do not fit in 64 bits; use cells()")
        rows = numbers.reshape(-1, 3)
        return rows if states else rows[np.isin(rows[:, 2], list(self._live_states())), :2]

    def to_numpy(self, bounds: Bounds | None = None) -> NDArray[np.uint8]:
        """The states within `(left, top, width, height)`, or within its own bounds, indexed `[y, x]`.

        An array that would take over half of the machine's memory is refused with MemoryError, and never allocated.
        """
        left, top, width, height = (self.bounds or (0, 0, 0, 0)) if bounds is None else bounds
        return self._inner.to_array((left, top, width, height)).reshape(height, width)

    def to_text(self, format: Literal["rle", "mc", "cells", "lif"] = "rle") -> str:
        """The text of a file that holds it: RLE, macrocell, plaintext or Life 1.06."""
        return self._inner.to_text(format, False)

    def save(self, path: Path) -> None:
        """Saves it in the format that the name ends in: .rle, .mc, .cells or .lif, with .gz after that to compress.

        It warns of what the format cannot hold. If saving fails, a file that was already there is unharmed.
        """
        warn(self._inner.save(path))

    def to_png(self, size: int = _PICTURE_PIXELS) -> bytes:
        """A picture of all of it, at most `size` pixels across and down."""
        return self._inner.to_png(small_count(size, "size"))

    def animate(
        self, frames: int | None = None, *, step: int = 1, fps: int = 10, size: int = _PICTURE_PIXELS
    ) -> _display.Animation:
        """A GIF of it running, with `step` generations from one frame to the next.

        Without `frames`, an oscillator or a spaceship with a period of up to 256 makes a seamless loop, and anything
        else gets 100 frames.
        """
        frames = None if frames is None else small_count(frames, "frames")
        gif = self._inner.to_gif(frames, count(step, "step"), small_count(fps, "fps"), small_count(size, "size"))
        return _display.Animation(data=gif, caption=self._caption())

    @overload
    def __getitem__(self, key: SupportsIndex) -> Pattern: ...
    @overload
    def __getitem__(self, key: tuple[int, int]) -> int: ...
    @overload
    def __getitem__(self, key: tuple[slice, slice | int] | tuple[int, slice]) -> Pattern: ...
    def __getitem__(self, key: Any) -> Pattern | int:
        if not isinstance(key, tuple | slice):
            return self.advance(key)
        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError("index a pattern as p[generations], p[x, y] or p[x0:x1, y0:y1]")
        x, y = key
        if not isinstance(x, slice) and not isinstance(y, slice):
            return self._inner.state(x, y)
        left, top, width, height = self.bounds or (0, 0, 0, 0)
        left, width = _span(x, left, width)
        top, height = _span(y, top, height)
        return wrap(self._inner.cropped((left, top, width, height)))

    def __or__(self, other: Pattern) -> Pattern:
        """The cells of either. Where both have one, it takes the other's state."""
        return self._blended(other, "|")

    def __and__(self, other: Pattern) -> Pattern:
        """The cells that lie under the other's."""
        return self._blended(other, "&")

    def __xor__(self, other: Pattern) -> Pattern:
        """As `|`, except that two cells in the same state cancel."""
        return self._blended(other, "^")

    def __sub__(self, other: Pattern) -> Pattern:
        """The cells that do not lie under the other's."""
        return self._blended(other, "-")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._inner.equals(other._inner)

    def __hash__(self) -> int:
        return self._inner.digest()

    def __bool__(self) -> bool:
        return not self._inner.is_empty()

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return iter(self.cells())

    def __contains__(self, cell: tuple[int, int]) -> bool:
        if isinstance(cell, Pattern):
            raise TypeError("`in` looks for a cell (x, y); use find to look for a pattern")
        x, y = cell
        return self._inner.rule().is_live_state(self._inner.state(x, y))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a pattern is no array, so it has to be copied into one")
        return np.asarray(self.to_numpy(), dtype)

    def __copy__(self) -> Pattern:
        return self

    def __deepcopy__(self, memo: object) -> Pattern:
        return self

    def __getstate__(self) -> tuple[Any, ...]:
        # The cells are stored apart from their rule, since reading would drop any that lie off a bounded grid.
        rule = self._inner.rule()
        heading = _core.Pattern.from_cells([], rule).with_generation(self.generation)
        cells = self._inner.with_rule(_LIFE if rule.states() == 2 else _MOST_STATES).with_description(None, None, [])
        return _pickles.VERSION, heading.to_text("mc", True), cells.to_text("mc", False), *self._inner.description()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        heading_text, cells_text, *description = _pickles.contents(state)
        heading, _ = _core.read(heading_text.encode(), None, [])
        cells, _ = _core.read(cells_text.encode(), None, [])
        self._inner = (
            cells.with_rule(heading.rule()).with_generation(heading.generation()).with_description(*description)
        )

    def __repr__(self) -> str:
        return f"<Pattern {self._caption()}>"

    def _repr_png_(self) -> bytes:
        return self.to_png()

    def _repr_html_(self) -> str:
        return _display.figure(self.to_png(), "png", self._caption(), self.comments)

    def _caption(self) -> str:
        population = self.population
        cells = "1 cell" if population == 1 else f"{population:,} cells"
        facts = f"{cells}, generation {self.generation:,}, {self.rule}"
        return f"{_display.shortened(self.name)}: {facts}" if self.name else facts

    def _transformed(self, matrix: _Matrix) -> Pattern:
        return wrap(self._inner.transformed(matrix))

    def _blended(self, other: Pattern, operator: str) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return wrap(self._inner.blended(other._inner, operator))

    def _distinct_orientations(self) -> Iterable[_Matrix]:
        matrix_by_shape: dict[Pattern, _Matrix] = {}
        for matrix in _ORIENTATIONS:
            matrix_by_shape.setdefault(self._transformed(matrix).at_origin(), matrix)
        return matrix_by_shape.values()

    def _copies_at(self, offsets: list[tuple[int, int]]) -> Pattern:
        cells = self._inner.cells()
        copies = ((x + dx, y + dy, state) for dx, dy in offsets for x, y, state in cells)
        return wrap(_core.Pattern.from_cells(copies, self._inner.rule()).with_generation(self.generation))

    def _live_states(self) -> set[int]:
        rule = self._inner.rule()
        return set(filter(rule.is_live_state, range(rule.states())))


def load(name: Path, rule: str | None = None, *, rule_folders: Path | Iterable[Path] = ()) -> Pattern:
    """Loads a pattern as the `lifescope` command does, with all of its states.

    Args:
        name: A file in any format that Lifescope reads, a built-in pattern such as "acorn", an apgcode, a random soup
            such as "soup:64x64:7", or a search's soup such as "seed:C1:k_abc17".
        rule: Replaces the pattern's own rule.
        rule_folders: Where to look for `.rule` files first. The pattern's own folder comes next.
    """
    pattern, messages = _core.load(name, rule, folders(rule_folders))
    warn(messages)
    return wrap(pattern)


def wrap(core: _core.Pattern) -> Pattern:
    pattern = object.__new__(Pattern)
    pattern._inner = core
    return pattern


def core_of(pattern: Pattern) -> _core.Pattern:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a Pattern, not {type(pattern).__name__}")
    return pattern._inner


def _rule_of(rule: str | Pattern | None) -> _core.Rule:
    if rule is None:
        return _LIFE
    return rule._inner.rule() if isinstance(rule, Pattern) else _core.Rule(rule, [])


def _with_state(cell: Sequence[int]) -> tuple[int, int, int]:
    if not hasattr(cell, "__len__") or len(cell) not in (2, 3):
        raise ValueError(f"a cell is (x, y) or (x, y, state), not {cell!r}")
    x, y, state = cell if len(cell) == 3 else (*cell, 1)
    if not 0 <= state <= 255:
        raise ValueError(f"states are from 0 to 255, not {state}")
    return x, y, state


def _with_state_column(cells: NDArray[Any]) -> NDArray[np.int64]:
    columns = cells.shape[1]
    if columns not in (2, 3):
        raise ValueError(f"a cell is (x, y) or (x, y, state), but the array has {columns} columns; see from_numpy")
    rows = np.ones((len(cells), 3), np.int64)
    rows[:, :columns] = cells
    _as_states(rows[:, 2])
    return rows


def _as_states(array: NDArray[Any]) -> NDArray[np.uint8]:
    if array.dtype.kind not in "biuf":
        raise TypeError(f"states are whole numbers, not {array.dtype}")
    with np.errstate(invalid="ignore"):
        states = array.astype(np.uint8, copy=False)
    if not np.can_cast(array.dtype, np.uint8) and not np.array_equal(states, array):
        raise ValueError(f"states are whole numbers from 0 to 255, not {array[states != array][0]}")
    return states


def _span(index: slice | SupportsIndex, first: int, length: int) -> tuple[int, int]:
    """The start and length that an index picks along one axis. An open end reaches as far as the cells do."""
    if not isinstance(index, slice):
        return operator.index(index), 1
    if index.step not in (None, 1):
        raise ValueError("a slice of a pattern takes no step")
    start = first if index.start is None else operator.index(index.start)
    stop = first + length if index.stop is None else operator.index(index.stop)
    return start, stop - start
