"""The size of the box that Doxygen and Graphviz draw round a label."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import product
from operator import add
from typing import NamedTuple

from incmap_tui.model.drawing import Rect

FONT_TABLE = os.path.join(os.path.dirname(__file__), "fonts.json")  # from scripts/font_table.py
LIGATURES = {"ffi": "\ufb03", "ffl": "\ufb04", "ff": "\ufb00", "fi": "\ufb01", "fl": "\ufb02"}

_FIRST_FOLD = 17  # letters
_STARTS_A_LINE = frozenset("\\_/<({[: =-+@%#~?$")
_ENDS_A_LINE = frozenset(">]),:;|")
_PIXELS_A_POINT = 4 / 3
_FONT_PIXELS = 10 * _PIXELS_A_POINT
_PADDING, _LEAST_WIDTH = 16, 29  # points
_LINE_PITCH, _HEIGHT_OF_PADDING = 15, 12  # pixels, roughly
_ROUNDING = 0.99  # pixels; each side of a box is rounded on its own


@lru_cache(maxsize=1 << 14)
def wrap_label(label: str) -> tuple[str, ...]:
    """Its lines. Each break moves the wanted length halfway to that of the line it ends."""
    lines, fold = [label[:_FIRST_FOLD]], _FIRST_FOLD
    for place, letter in enumerate(label[fold:], fold):
        length, left = len(lines[-1]), len(label) - place
        following = label[place + 1 : place + 2]
        may_break = length > fold and left > fold // 3
        is_overdue = length > fold + fold // 3 and left > 1 + fold // 4
        if may_break and letter in _STARTS_A_LINE:
            lines.append(letter)
        elif (is_overdue and following.isupper() and not letter.isupper()) or (
            may_break and letter in _ENDS_A_LINE
        ):
            lines[-1] += letter
            lines.append("")
        else:
            lines[-1] += letter
            continue
        fold = (fold + length + 1) // 2
    return tuple(lines)


def line_count(rect: Rect) -> int:
    return max(1, round((rect[3] - rect[1] - _HEIGHT_OF_PADDING) / _LINE_PITCH))


@dataclass(frozen=True, eq=False)
class Font:
    units: int
    advances: dict[str, int]
    kerning: dict[str, int]

    def step(self, rounds_kerning_apart: bool, pair: str) -> int:
        """From a letter to the next, in pixels. Raises `KeyError` for one that the table lacks."""
        scale = _FONT_PIXELS / self.units
        advance, kerning = self.advances[pair[0]] * scale, self.kerning.get(pair, 0) * scale
        return round(advance) + round(kerning) if rounds_kerning_apart else round(advance + kerning)


@cache
def _steps_of(font: Font, rounds_kerning_apart: bool) -> Callable[[str], int]:
    return cache(partial(font.step, rounds_kerning_apart))


@lru_cache(maxsize=1 << 12)
def _pairs(font: Font, line: str) -> list[str]:
    """Each letter with the next. A ligature is one letter."""
    for letters, ligature in LIGATURES.items() if "f" in line else ():
        if ligature in font.advances:
            line = line.replace(letters, ligature)
    return list(map(add, line, [*line[1:], ""]))


@lru_cache(maxsize=1 << 14)  # paths in one folder wrap to the same first lines
def _line_width(font: Font, rounds_kerning_apart: bool, line: str) -> int:
    return sum(map(_steps_of(font, rounds_kerning_apart), _pairs(font, line)))


class Typesetter(NamedTuple):
    """A font, as one version of Graphviz and its text library measures it."""

    font: Font
    drops_fraction: bool  # Graphviz 2.4x cuts a width down to whole points, and adds one
    rounds_kerning_apart: bool


@lru_cache(maxsize=1 << 16)
def _box_width(typesetter: Typesetter, label: str) -> float | None:
    """In a map's pixels. None if the table lacks one of its letters."""
    font, drops_fraction, rounds_kerning_apart = typesetter
    try:
        widest = max([_line_width(font, rounds_kerning_apart, line) for line in wrap_label(label)])
    except KeyError:
        return None
    points = widest / _PIXELS_A_POINT
    if drops_fraction:
        points = int(points) + 1
    return max(points + _PADDING, _LEAST_WIDTH) * _PIXELS_A_POINT


def _of_its_height(labels: Iterable[str], rect: Rect) -> list[str]:
    lines = line_count(rect)
    return [label for label in labels if len(wrap_label(label)) == lines]


def _of_its_width(typesetter: Typesetter, labels: Iterable[str], rect: Rect) -> Iterator[str]:
    drawn = rect[2] - rect[0]
    for label in labels:
        width = _box_width(typesetter, label)
        if width is not None and abs(width - drawn) < _ROUNDING:
            yield label


def labels_that_fit(
    typesetters: Iterable[Typesetter], labels: Iterable[str], rect: Rect
) -> list[str]:
    """In their own order."""
    labels = _of_its_height(labels, rect)
    fitting = {label for each in typesetters for label in _of_its_width(each, labels, rect)}
    return [label for label in labels if label in fitting]


@cache
def all_typesetters() -> list[Typesetter]:
    with open(FONT_TABLE, encoding="utf-8") as file:
        fonts = [Font(**fields) for fields in json.load(file).values()]
    return [Typesetter(*choice) for choice in product(fonts, (True, False), (False, True))]


class KnownBox(NamedTuple):
    rect: Rect
    labels: Sequence[str]  # one of which it probably has


def recognise_font(root: KnownBox | None, linked: Sequence[KnownBox]) -> list[Typesetter]:
    """Those that explain the known boxes best. Empty if chance would explain as many."""

    def explains(typesetter: Typesetter, box: KnownBox) -> bool:
        return any(_of_its_width(typesetter, box.labels, box.rect))

    root = root and KnownBox(root.rect, _of_its_height(root.labels, root.rect))
    linked = [KnownBox(rect, _of_its_height(labels, rect)) for rect, labels in linked]
    fits_root = {each: bool(root and explains(each, root)) for each in all_typesetters()}
    best = 0
    winners: list[Typesetter] = []
    # The likeliest first, so that the others can be given up after a few boxes.
    for typesetter in sorted(fits_root, key=fits_root.__getitem__, reverse=True):
        least = len(linked) // 4 + 1 if fits_root[typesetter] else max(4, len(linked) * 2 // 3)
        least, score = max(least, best), len(linked) + fits_root[typesetter]
        for box in linked:
            if score < least:
                break
            score -= not explains(typesetter, box)
        if score >= least:
            winners = [*winners, typesetter] if score == best else [typesetter]
            best = score
    return winners
