"""The edge areas of Doxygen 1.9.7 and later: which boxes they join, and which way they point."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from incmap_tui.model.drawing import Drawing, Rect
from incmap_tui.model.graph import Direction

Point = tuple[float, float]
_REACH = 24  # pixels: an outline stops about 13 short of the box that has the arrowhead
_CELL = 128
_MAX_CELLS_A_SIDE = 16
_MAX_BOXES_A_CELL = 64


class Outline(NamedTuple):
    """A polygon round an edge: out along one side from the parent, and back along the other."""

    numbers: tuple[int, int] | None  # from its id, which maps inlined in pages lack
    coordinates: list[int]

    def ends(self) -> tuple[Point, Point] | None:
        values = self.coordinates
        if len(values) < 8 or len(values) % 2 or max(map(abs, values)) > 1 << 30:
            return None
        middle = len(values) // 4 * 2
        return (
            ((values[0] + values[-2]) / 2, (values[1] + values[-1]) / 2),
            (
                (values[middle - 2] + values[middle]) / 2,
                (values[middle - 1] + values[middle + 1]) / 2,
            ),
        )


def gap(point: Point, rect: Rect | None) -> float:
    if rect is None:
        return 0.0
    across = max(rect[0] - point[0], point[0] - rect[2], 0)
    down = max(rect[1] - point[1], point[1] - rect[3], 0)
    return float((across**2 + down**2) ** 0.5)


class _Grid:
    """Finds the box at a point without trying every box."""

    def __init__(self, drawing: Drawing) -> None:
        self._rects = [box.rect for box in drawing.boxes]
        self._cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, rect in enumerate(self._rects):
            if rect:
                for x in self._span(rect[0], rect[2]):
                    for y in self._span(rect[1], rect[3]):
                        self._cells[x, y].append(index)

    @staticmethod
    def _span(low: int, high: int) -> Iterable[int]:
        return range((low - _REACH) // _CELL, (high + _REACH) // _CELL + 1)[:_MAX_CELLS_A_SIDE]

    def box_at(self, point: Point) -> int | None:
        near = self._cells.get((int(point[0] // _CELL), int(point[1] // _CELL)), [])
        gaps = [(gap(point, self._rects[index]), index) for index in near[:_MAX_BOXES_A_CELL]]
        return min(gaps)[1] if gaps and min(gaps)[0] <= _REACH else None


def join_outlines(drawing: Drawing, outlines: list[Outline]) -> None:
    """Set the drawing's arrows and, from the gap that each arrowhead leaves, its direction."""
    by_number = {box.number: index for index, box in enumerate(drawing.boxes)}
    grid = _Grid(drawing) if any(outline.numbers is None for outline in outlines) else None
    arrows: dict[tuple[int, int], None] = {}
    lean = 0.0
    for outline in outlines:
        ends = outline.ends()
        parent = child = None
        if outline.numbers:
            parent, child = map(by_number.get, outline.numbers)
        elif grid and ends:
            parent, child = map(grid.box_at, ends)
        if parent is None or child is None:
            continue
        arrows[parent, child] = None
        if ends:
            at_child = gap(ends[1], drawing.boxes[child].rect)
            at_parent = gap(ends[0], drawing.boxes[parent].rect)
            if max(at_child, at_parent) <= _REACH:
                lean += at_child - at_parent
    drawing.arrows = list(arrows)
    if abs(lean) > 3 * max(len(arrows), 1):
        drawing.direction = Direction.INCLUDES if lean > 0 else Direction.INCLUDED_BY
