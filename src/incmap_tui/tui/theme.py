"""The terminal's own colours, so that light and dark backgrounds both work; and ASCII."""

from functools import cache
from itertools import groupby

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style as RichStyle
from rich.text import Text
from textual.color import Color
from textual.filter import LineFilter
from textual.strip import Strip
from textual.theme import Theme

from incmap_tui.explorer.content.lines import Line, Span, Style
from incmap_tui.model.glyphs import to_ascii

_DEFAULT = "ansi_default"
THEME = Theme(
    name="terminal",
    ansi=True,
    primary="ansi_cyan",
    foreground=_DEFAULT,
    background=_DEFAULT,
    surface=_DEFAULT,
    panel=_DEFAULT,
    boost=_DEFAULT,
    variables={
        "ansi-background": _DEFAULT,
        "ansi-foreground": _DEFAULT,
        "block-cursor-foreground": _DEFAULT,
        "block-cursor-background": _DEFAULT,
        "block-cursor-text-style": "reverse",
        "footer-key-foreground": "ansi_cyan",
    },
)

# Only ANSI colours that read on both light and dark backgrounds. None carries meaning alone.
_STYLES: dict[Style, str] = {
    "": "none",
    "bold": "bold",
    "dim": "dim",
    "heading": "bold cyan",
    "key": "cyan",
    "external": "green",
    "likely": "magenta",
    "warning": "red",
    "good": "green",
    "cut": "dim strike",
    "cursor": "reverse",
    "chain": "bold",
    "includer": "magenta",
    "included": "cyan",
    "keyword": "cyan",
    "directive": "magenta",
    "literal": "green",
    "path": "green",
    "link": "underline cyan",
}


@cache
def _rich_style(name: Style) -> RichStyle:
    return RichStyle.parse(_STYLES[name])


def _visible_style(span: Span) -> Style:
    """A colour on blanks would only cost bytes."""
    text, style = span
    return "" if style != "cursor" and text.isspace() else style


def to_strip(line: Line) -> Strip:
    """Text goes in as segments, never as markup, so `a[/b].h` shows as it is."""
    runs = groupby((span for span in line if span[0]), _visible_style)
    return Strip(
        [Segment("".join(text for text, _ in run), _rich_style(name)) for name, run in runs]
    )


def to_rich_text(line: Line) -> Text:
    return Text.assemble(*((text, _rich_style(style)) for text, style in line))


class AsciiFilter(LineFilter):
    """For all that is drawn, Textual's borders and scrollbars too."""

    def __init__(self, *, names_too: bool) -> None:
        super().__init__()
        self._names_too = names_too

    def _convert(self, text: str) -> str:
        text = to_ascii(text)
        if self._names_too and not text.isascii():
            return "".join(c if c.isascii() else "?" * cell_len(c) for c in text)
        return text

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [segment._replace(text=self._convert(segment.text)) for segment in segments]
