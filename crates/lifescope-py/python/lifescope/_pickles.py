"""Every pickle starts with this version, and every later release reads it."""

from typing import Any

from ._core import UnsupportedError

VERSION = 1


def contents(state: tuple[Any, ...]) -> tuple[Any, ...]:
    """What follows the version."""
    if state[0] != VERSION:
        raise UnsupportedError(f"the pickle is of version {state[0]}, which needs a newer Lifescope")
    return state[1:]


class PickledByFields:
    """For a frozen dataclass. A field that an old pickle lacks keeps its default."""

    def __getstate__(self) -> tuple[Any, ...]:
        return VERSION, vars(self)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        (fields,) = contents(state)
        vars(self).update(fields)
