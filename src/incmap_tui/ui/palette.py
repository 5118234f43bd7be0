"""Turning styled text into what the terminal can show."""

from functools import cache
from itertools import groupby

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.strip import Strip

from incmap_tui.views.glyphs import to_ascii
from incmap_tui.views.rows import Line, Style

# Only ANSI colours that read on both light and dark backgrounds. None carries meaning alone.
_STYLES: dict[Style, str] = {
    "": "",
    "bold": "bold",
    "dim": "dim",
    "heading": "bold cyan",
    "key": "cyan",
    "root": "bold",
    "external": "green",
    "likely": "magenta",
    "warning": "red",
    "good": "green",
    "cut": "dim strike",
    "cursor": "reverse",
    "border": "dim",
    "focus": "cyan",
}


@cache
def _style(name: Style) -> RichStyle:
    return RichStyle.parse(_STYLES[name] or "none")


class Palette:
    def __init__(self, *, ascii_lines: bool = False, ascii_names: bool = False) -> None:
        self._ascii_lines, self._ascii_names = ascii_lines or ascii_names, ascii_names

    def _text(self, text: str) -> str:
        if self._ascii_lines:
            text = to_ascii(text)
        if self._ascii_names and not text.isascii():
            text = "".join(c if c.isascii() else "?" * cell_len(c) for c in text)
        return text

    def strip(self, line: Line, width: int) -> Strip:
        """Text goes in as segments, never as markup, so `a[/b].h` shows as it is."""
        runs = groupby((span for span in line if span[0]), lambda span: span[1])
        segments = (
            Segment(self._text("".join(text for text, _ in run)), _style(name))
            for name, run in runs
        )
        return Strip(segments, width)
