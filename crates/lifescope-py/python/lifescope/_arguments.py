"""Checking what callers pass, and telling them what was lost on the way."""

import operator
import os
import warnings
from collections.abc import Iterable
from typing import SupportsIndex, TypeAlias

Path: TypeAlias = str | os.PathLike[str]

# The core has lower limits of its own, and names them. Its parameters only have to hold the number.
MOST_32_BITS = 2**32 - 1
MOST_64_BITS = 2**64 - 1


class PatternWarning(UserWarning):
    """Something in a pattern was ignored, looked wrong, or could not be kept."""


def warn(messages: Iterable[str]) -> None:
    """Blames the line that called the caller."""
    for message in messages:
        warnings.warn(message, PatternWarning, stacklevel=3)


def clipping(generation: int | None) -> list[str]:
    """The warning, if any, for a run that met the edge of a finite engine's board at that generation."""
    if generation is None:
        return []
    return [f"the engine's board has clipped the pattern since generation {generation}; use another engine"]


def count(value: SupportsIndex, name: str, least: int = 0) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if number < least:
        raise ValueError(f"{name} cannot be negative" if least == 0 else f"{name} must be at least {least}")
    return number


def small_count(value: SupportsIndex, name: str, least: int = 0) -> int:
    return min(count(value, name, least), MOST_32_BITS)


def thread_count(threads: SupportsIndex | None) -> int | None:
    return None if threads is None else small_count(threads, "threads", least=1)


def memory_bytes(memory: SupportsIndex | None) -> int | None:
    return None if memory is None else min(count(memory, "memory", least=1), MOST_64_BITS)


def folders(given: Path | Iterable[Path]) -> list[Path]:
    listed = [given] if isinstance(given, str | os.PathLike) else list(given)
    for folder in listed:
        if not os.path.isdir(folder):
            raise NotADirectoryError(f"there is no rule folder {os.fspath(folder)}")
    return listed
