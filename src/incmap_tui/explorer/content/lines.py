"""Styled text, and fitting it to terminal cells, wide characters included."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import Literal

from rich.cells import cell_len, chop_cells, set_cell_size

from incmap_tui.model.file_types import is_vendor_folder
from incmap_tui.model.text import clean

Style = Literal[
    "", "bold", "dim", "heading", "key", "external", "likely", "warning", "good", "cut", "cursor",
    "chain", "includer", "included", "keyword", "directive", "literal", "path",
    "link",
]  # fmt: skip
Span = tuple[str, Style]
Line = Sequence[Span]

_MAX_WRAPPED = 4000  # characters
USUAL_FOLDERS = ("src", "source", "include", "lib", "libs", "usr")
_SHORTEST_NAME, _SHORTEST_FOLDER = 10, 6
_LEAD_IN = 3  # letters shown before the first that differs


class Name(str):
    """In a span: a file's name, which loses its middle where the line is too long."""

    __slots__ = ()


class FolderPrefix(str):
    """In a span: the folders before a name, which give way before any name does."""

    __slots__ = ()


def text_of(line: Line) -> str:
    return "".join(text for text, _ in line)


def width_of(line: Line) -> int:
    width = 0
    for text, _ in line:
        width += len(text) if text.isascii() else cell_len(text)
    return width


def keep_end(text: str, width: int) -> str:
    """The end of a path is its telling part."""
    if cell_len(text) <= width:
        return text
    text = text[-max(width, 1) :]
    while text and cell_len(text) > width - 1:
        text = text[1:]
    return "…" + text if width > 0 else ""


def keep_start(text: str, width: int) -> str:
    return text_of(crop([(text, "")], width))


def shorten_name(name: str, width: int) -> str:
    """Loses the middle, so that `Foo.h` and `Foo.cpp` still differ."""
    if cell_len(name) <= width or width < _SHORTEST_NAME:
        return keep_start(name, width)
    end = keep_end(name, min(9, width // 2))
    return set_cell_size(name, width - cell_len(end)) + end


def shorten_apart(name: str, other: str, width: int) -> str:
    """Shortens a name so that what tells it from another in its row stays in view."""
    short = shorten_name(name, width)
    if short == name or name == other:
        return short
    start, _, end = short.partition("…")
    if not (other.startswith(start) and other.endswith(end)):
        return short
    shared = len(commonprefix([name, other]))  # noqa: RUF071
    return "…" + keep_start(
        name[max(0, min(shared - _LEAD_IN, len(name) - width + 1)) :], width - 1
    )


def _shorten_folders(folders: str, width: int) -> str:
    """It keeps the one that says most: `third_party`, or else the first with a name of its own."""
    if cell_len(folders) <= width:
        return folders
    parts = folders.strip("/").split("/")
    kept = max(parts, key=lambda part: (is_vendor_folder(part), part not in USUAL_FOLDERS))
    before, after = "…/" * (kept != parts[0]), "…/" * (kept != parts[-1])
    for text in (f"{before}{kept}/{after}", f"{kept}/{after}", f"{kept}…/"):
        if cell_len(text) <= width:
            return text
    return set_cell_size(kept, width - 2) + "…/" if width >= _SHORTEST_FOLDER else ""


def squeeze(line: Line, width: int) -> list[Span]:
    """Nearer to `width` cells: at the cost of its folders, and then of its longest names."""
    spans = list(line)
    for place, (text, style) in enumerate(spans):
        if isinstance(text, FolderPrefix) and (excess := width_of(spans) - width) > 0:
            spans[place] = _shorten_folders(text, cell_len(text) - excess), style
    names = [place for place, (text, _) in enumerate(spans) if isinstance(text, Name)]
    names.sort(key=lambda place: cell_len(spans[place][0]))
    room = width - width_of(spans) + width_of([spans[place] for place in names])
    for done, place in enumerate(names):
        text, style = spans[place]
        other = line[names[done - 1]][0]  # a lone name meets itself
        text = shorten_apart(text, other, max(room // (len(names) - done), _SHORTEST_NAME))
        spans[place] = str(text), style
        room -= cell_len(text)
    return spans


def pad_names(line: Line, width: int) -> list[Span]:
    """A column of exactly `width` cells."""
    return fit(squeeze(line, width), (), width)


def pad(text: str, width: int) -> str:
    return set_cell_size(text, max(width, 0))


def crop(line: Line, width: int) -> list[Span]:
    """At most `width` cells. Whatever reaches the screen passes through here and is cleaned."""
    spans: list[Span] = [(clean(text), style) for text, style in line if text]
    if width_of(spans) <= width:
        return spans
    kept: list[Span] = []
    if width <= 0:
        return kept
    room = width - 1
    for text, style in spans:
        if cell_len(text) > room:
            return [*kept, (set_cell_size(text, room) + "…", style)]
        kept.append((text, style))
        room -= cell_len(text)
    return kept


def fit(left: Line, right: Line, width: int, filler: Span = (" ", "")) -> list[Span]:
    """Exactly `width` cells, with `right` against the right edge."""
    right = crop(right, width * 2 // 3) if right else ()
    right_width = width_of(right)
    left = crop(left, width - right_width - bool(right_width))
    return [*left, (filler[0] * (width - width_of(left) - right_width), filler[1]), *right]


def wrap_text(text: str, width: int, separator: str = " ") -> list[str]:
    """Lines of running text; with a separator of "/", of a long path."""
    width = max(width, 8)
    lines = [""]
    *words, last = text[:_MAX_WRAPPED].split(separator)
    for word in (*(word + separator for word in words), last):
        if lines[-1] and cell_len(lines[-1] + word.rstrip(" ")) > width:
            lines.append("")
        if cell_len(word.rstrip(" ")) > width:
            is_path = separator == " " and "/" in word
            lines[-1:] = wrap_text(word, width, "/") if is_path else chop_cells(word, width)
            lines[-1] += " " if is_path and word.endswith(" ") else ""
        else:
            lines[-1] += word
    lines[-1] += "…" if len(text) > _MAX_WRAPPED else ""
    return [line.rstrip() for line in lines]
