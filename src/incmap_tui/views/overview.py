"""A small plan of the scene: a mark for each box, where the drawing has it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, islice

from incmap_tui.model.graph import Direction
from incmap_tui.views.rows import Line, Span
from incmap_tui.views.scene import Scene

_MAX_MARKS = 60
_CURRENT: Span = ("◆", "cursor")
_INCLUDER: Span = ("▲", "likely")
_INCLUDED: Span = ("▼", "good")
_ON_CHAIN: Span = ("●", "likely")
_FILE: Span = ("▪", "dim")
_OUTSIDER: Span = ("·", "dim")
_EMPTY: Span = (" ", "dim")

LEGEND: Line = [
    _CURRENT,
    (" here ", "dim"),
    _INCLUDER,
    (" includers ", "dim"),
    _INCLUDED,
    (" includes", "dim"),
]
CHAIN_LEGEND: Line = [_CURRENT, (" here ", "dim"), _ON_CHAIN, (" the chain", "dim")]


class _Plan:
    def __init__(self, scene: Scene, width: int, height: int) -> None:
        self._scene, self._width = scene, width
        self.height = min(height, len(scene.rows))
        drawing = scene.picture.drawing if scene.picture else None
        axis = int(bool(drawing and drawing.sideways))
        boxes = enumerate(drawing.boxes if drawing else ())
        self._centres = {i: box.rect[axis] + box.rect[axis + 2] for i, box in boxes if box.rect}
        self._left = min(self._centres.values(), default=0)
        self._span = max(self._centres.values(), default=0) - self._left
        self.cells = [[_EMPTY] * width for _ in range(self.height)]
        # More boxes than cells cannot be told apart, so a sample draws the same plan.
        for row in scene.rows[:: len(scene.rows) // (4 * self.height) + 1]:
            for place in range(0, len(row), 1 if drawing else len(row) // width + 1):
                item = row[place]
                y, x = self.cell_of(item, place)
                if self.cells[y][x] != _FILE:
                    self.cells[y][x] = _OUTSIDER if scene.is_outsider(item) else _FILE

    def cell_of(self, item: int, place: int | None = None) -> tuple[int, int]:
        rows = self._scene.rows
        row = self._scene.row_of[item]
        if item in self._centres and self._span:
            across = (self._centres[item] - self._left) / self._span
        else:
            across = ((rows[row].index(item) if place is None else place) + 0.5) / len(rows[row])
        # Rows may share a line, but never with the root.
        line = row and 1 + (row - 1) * (self.height - 1) // (len(rows) - 1)
        return line, round(across * (self._width - 1))


_plan_of = lru_cache(maxsize=4)(_Plan)


def overview(
    scene: Scene, current: int | None, chain: Sequence[int], width: int, height: int
) -> list[Line]:
    """With a chain, that is marked; otherwise the current item's neighbours are."""
    plan = _plan_of(scene, width, height)
    cells = [list(line) for line in plan.cells]
    marks = [(item, _ON_CHAIN) for item in chain]
    if current is not None:
        below, above = (
            (_INCLUDED, _INCLUDER)
            if scene.direction == Direction.INCLUDES
            else (_INCLUDER, _INCLUDED)
        )
        for neighbours, mark in () if chain else ((scene.below, below), (scene.above, above)):
            marks += [(item, mark) for item in islice(neighbours[current], _MAX_MARKS)]
        marks.append((current, _CURRENT))
    for item, mark in marks:
        if item in scene.row_of:
            y, x = plan.cell_of(item)
            cells[y][x] = mark
    return [
        [
            ("".join(text for text, _ in run), style)
            for style, run in groupby(line, lambda cell: cell[1])
        ]
        for line in cells
    ]
