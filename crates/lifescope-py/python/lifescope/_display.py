"""Showing things in a notebook. Pictures are part of the page, and text from files stays text."""

import base64
import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from . import _core
from ._arguments import Path
from ._pickles import PickledByFields

_MOST_COMMENTS = 12
_LONGEST_LINE = 500
# Jupyter would otherwise typeset what lies between two dollar signs, of which RLE has many.
_PLAIN_TEXT = 'class="tex2jax_ignore mathjax_ignore"'


def shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..."


def figure(picture: bytes, kind: str, caption: str, comments: Sequence[str] = ()) -> str:
    lines = [caption, *comments[:_MOST_COMMENTS]]
    if len(comments) > _MOST_COMMENTS:
        lines.append("...")
    text = "<br>".join(html.escape(shortened(line)) for line in lines)
    source = f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
    image = f'<img src="{source}" alt="{html.escape(shortened(caption))}" style="image-rendering: pixelated">'
    return f'<figure {_PLAIN_TEXT} style="margin: 0">{image}<figcaption>{text}</figcaption></figure>'


def table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return f"<table {_PLAIN_TEXT}><caption>{html.escape(caption)}</caption>{row('th', headings)}{body}</table>"


@dataclass(frozen=True, kw_only=True, repr=False)
class Animation(PickledByFields):
    """A GIF from `Pattern.animate`, which plays when it is the value of a notebook's cell."""

    data: bytes
    """The bytes of the file."""
    caption: str

    def save(self, path: Path) -> None:
        """Writes the GIF to a file. If that fails, a file that was already there is unharmed."""
        _core.write_file(path, self.data)

    def __repr__(self) -> str:
        return f"<Animation of {self.caption}>"

    def _repr_html_(self) -> str:
        return figure(self.data, "gif", self.caption)
