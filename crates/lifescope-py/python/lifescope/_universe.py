"""A pattern that stays in its engine."""

from . import _core
from ._arguments import clipping, count, memory_bytes, thread_count, warn
from ._pattern import Bounds, Pattern, core_of, wrap


class Universe:
    """A pattern loaded into an engine, which keeps its cache from one step to the next.

    Use it for many steps through one pattern, since `Pattern.advance` starts an engine each time. The arguments are
    as for that method.
    """

    def __init__(
        self, pattern: Pattern, engine: str = "auto", *, threads: int | None = None, memory: int | None = None
    ) -> None:
        self._inner = _core.Universe(core_of(pattern), engine, thread_count(threads), memory_bytes(memory))
        self._engine = engine

    def advance(self, generations: int = 1) -> None:
        """Advances by so many generations.

        After Ctrl+C or a MemoryError, it holds the last whole generation that it reached, and can carry on.
        """
        warn(clipping(self._inner.advance(count(generations, "generations"))))

    @property
    def pattern(self) -> Pattern:
        """The present generation. Setting it swaps in another pattern, and keeps the cache where the engine can."""
        return wrap(self._inner.pattern())

    @pattern.setter
    def pattern(self, pattern: Pattern) -> None:
        self._inner.load(core_of(pattern))

    @property
    def generation(self) -> int:
        """The number of the present generation."""
        return self._inner.generation()

    @property
    def population(self) -> int:
        """As `pattern.population`, without making the pattern."""
        return self._inner.population()

    @property
    def bounds(self) -> Bounds | None:
        """As `pattern.bounds`, without making the pattern."""
        return self._inner.bounds()

    def __repr__(self) -> str:
        return f"<Universe in {self._engine}, at generation {self.generation:,}>"

    def _repr_html_(self) -> str:
        return self.pattern._repr_html_()
