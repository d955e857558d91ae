"""Conway's Game of Life, and other cellular automata of up to 256 states, exact and fast.

>>> import lifescope
>>> glider = lifescope.Pattern("bo$2bo$3o!")
>>> glider[4] == glider.shift(1, 1)
True
>>> lifescope.load("acorn").identify().lifespan
5206

A `Pattern` is a value, a `Universe` keeps one in its engine from step to step, and `search` counts what random soups
leave, on this machine or on many.
"""

from ._arguments import PatternWarning
from ._core import VERSION as _VERSION
from ._core import LimitError, UnsupportedError
from ._display import Animation
from ._haul import Haul
from ._identity import Growth, Identity, Motion
from ._pattern import Pattern, load
from ._search import search
from ._universe import Universe

__version__ = _VERSION
__all__ = [
    "Animation",
    "Growth",
    "Haul",
    "Identity",
    "LimitError",
    "Motion",
    "Pattern",
    "PatternWarning",
    "Universe",
    "UnsupportedError",
    "load",
    "search",
]

# Pickles name a class by its module, and must outlast the private ones.
for _public in (Animation, Growth, Haul, Identity, Motion, Pattern, PatternWarning, Universe):
    _public.__module__ = __name__
