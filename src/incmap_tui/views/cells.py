"""Fitting styled text to terminal cells, wide characters included."""

from rich.cells import cell_len, chop_cells, set_cell_size

from incmap_tui.model.text import clean
from incmap_tui.views.rows import Line, Row, Span, Style

_MIN_ASIDE = 12


def width_of(line: Line) -> int:
    width = 0
    for text, _ in line:
        width += len(text) if text.isascii() else cell_len(text)
    return width


def tail(text: str, width: int) -> str:
    """The end of a path is its telling part."""
    if cell_len(text) <= width:
        return text
    text = text[-max(width, 1) :]
    while text and cell_len(text) > width - 1:
        text = text[1:]
    return "…" + text if width > 0 else ""


def crop(line: Line, width: int) -> list[Span]:
    """At most `width` cells. Whatever reaches the screen passes through here and is cleaned."""
    spans: list[Span] = [(clean(text), style) for text, style in line if text]
    if width_of(spans) <= width:
        return spans
    kept: list[Span] = []
    room = width - 1
    for text, style in spans if width > 0 else ():
        if cell_len(text) > room:
            return [*kept, (set_cell_size(text, room) + "…", style)]
        kept.append((text, style))
        room -= cell_len(text)
    return kept


def fit(left: Line, right: Line, width: int, filler: Span = (" ", "")) -> list[Span]:
    """Exactly `width` cells, with `right` against the right edge."""
    right = crop(right, width // 2) if right else ()
    right_width = width_of(right)
    left = crop(left, width - right_width - bool(right_width))
    return [*left, (filler[0] * (width - width_of(left) - right_width), filler[1]), *right]


def fit_row(row: Row, width: int) -> list[Span]:
    room = width - width_of(row.left) - width_of(row.right) - 3 if row.aside else 0
    aside: Line = crop([("  " + row.aside, "dim")], room + 2) if room >= _MIN_ASIDE else ()
    return fit([*row.left, *aside], row.right, width)


def wrap(text: str, width: int, style: Style = "dim", separator: str = " ") -> list[Row]:
    """Rows of running text; with a separator of "/", of a long path."""
    width = max(width, 8)
    lines = [""]
    *words, last = text[:4000].split(separator)
    for word in (*(word + separator for word in words), last):
        if lines[-1] and cell_len(lines[-1] + word.rstrip(" ")) > width:
            lines.append("")
        if cell_len(word.rstrip(" ")) > width:
            lines[-1:] = chop_cells(word, width)
        else:
            lines[-1] += word
    return [Row([(line.rstrip(), style)]) for line in lines]
