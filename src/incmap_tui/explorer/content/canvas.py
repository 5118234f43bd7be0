"""A grid to draw names and the lines between them on."""

import unicodedata
from collections import defaultdict
from functools import cache
from itertools import pairwise

from incmap_tui.explorer.content.lines import Line, Span, crop, width_of

Point = tuple[int, int]
_Arms = tuple[int, int, int, int]  # up, right, down, left: 0 none, 1 light, 2 heavy
_ARMS_OF_WORD = {
    "UP": [0],
    "RIGHT": [1],
    "DOWN": [2],
    "LEFT": [3],
    "VERTICAL": [0, 2],
    "HORIZONTAL": [1, 3],
}


@cache
def _glyphs() -> dict[_Arms, str]:
    """From names such as BOX DRAWINGS DOWN LIGHT AND RIGHT HEAVY."""
    glyphs: dict[_Arms, str] = {}
    for glyph in map(chr, (*range(0x2500, 0x2504), *range(0x250C, 0x254C))):
        arms, weight = [0, 0, 0, 0], 1
        for phrase in unicodedata.name(glyph).split(" AND "):
            if "LIGHT" in phrase or "HEAVY" in phrase:
                weight = 2 if "HEAVY" in phrase else 1
            for word in phrase.split():
                for arm in _ARMS_OF_WORD.get(word, ()):
                    arms[arm] = weight
        glyphs[arms[0], arms[1], arms[2], arms[3]] = glyph
    return glyphs


def _junction(arms: list[int]) -> Span:
    up, right, down, left = arms
    if not (up or down):  # the end of a line fills its cell, and a change of weight waits
        right = left = min(right, left) or max(right, left)
    glyph = _glyphs().get((up, right, down, left), "│")
    return glyph, "chain" if 2 in (up, right, down, left) else "dim"


class Canvas:
    def __init__(self) -> None:
        self._arms: dict[int, dict[int, list[int]]] = defaultdict(dict)  # by y, then x
        self._texts: dict[int, dict[int, Span]] = defaultdict(dict)

    @property
    def height(self) -> int:
        return max((*self._arms, *self._texts), default=-1) + 1

    def write(self, point: Point, span: Span) -> None:
        """Text covers any line beneath it."""
        self._texts[point[1]][point[0]] = span

    def connect(self, corners: list[Point], *, heavy: bool = False) -> None:
        """A line through the corners, each level with the one before or straight above or below."""
        weight = 2 if heavy else 1
        for start, end in pairwise(corners):
            (left, right), (top, bottom) = sorted((start[0], end[0])), sorted((start[1], end[1]))
            for x in range(left, right):
                self._add_arm(x, top, 1, weight)
                self._add_arm(x + 1, top, 3, weight)
            for y in range(top, bottom):
                self._add_arm(left, y, 2, weight)
                self._add_arm(left, y + 1, 0, weight)

    def _add_arm(self, x: int, y: int, arm: int, weight: int) -> None:
        arms = self._arms[y].setdefault(x, [0, 0, 0, 0])
        arms[arm] = max(arms[arm], weight)

    def line(self, y: int, width: int, over: tuple[int, Span] | None = None) -> Line:
        """`over` is a span to show at some x in place of what is there."""
        pieces = {x: _junction(arms) for x, arms in self._arms.get(y, {}).items()}
        pieces |= self._texts.get(y, {})
        if over:
            pieces[over[0]] = over[1]
        spans: list[Span] = []
        used = 0
        for x in sorted(pieces):
            if x >= used:
                spans += [(" " * (x - used), ""), pieces[x]]
                used = x + width_of([pieces[x]])
        return crop([*spans, (" " * (width - used), "")], width)
