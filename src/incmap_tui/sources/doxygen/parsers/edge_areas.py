"""The edge areas of Doxygen 1.9.7 and later: which boxes they join, and which way they point."""

from collections import defaultdict
from collections.abc import Iterable
from math import dist
from typing import NamedTuple

from incmap_tui.model.drawing import Rect
from incmap_tui.model.graph import Direction
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedGraph

Point = tuple[float, float]
_ARROWHEAD, _TOUCHING, _CLEAR, _REACH = 14, 6, 4, 24  # pixels
_THICKEST_EDGE = 14
_CELL = 128
_MAX_CELLS_A_SIDE = 16
_MAX_BOXES_A_CELL = 64


class Outline(NamedTuple):
    """A polygon round an edge: out along one side from the parent, and back along the other."""

    numbers: tuple[int, int] | None  # from its id, which maps inlined in pages lack
    coordinates: list[int]

    def centre_line(self) -> list[Point]:
        values = self.coordinates
        if len(values) < 8 or len(values) % 2 or max(map(abs, values)) > 1 << 30:
            return []
        points = list(zip(values[::2], values[1::2], strict=True))
        pairs = zip(points[: len(points) // 2], reversed(points), strict=False)
        return [((out[0] + back[0]) / 2, (out[1] + back[1]) / 2) for out, back in pairs]


def is_edge_shaped(coordinates: list[int]) -> bool:
    """For a polygon with no id: a node's has an inside, and an edge's two sides stay close."""
    if len(coordinates) < 8 or len(coordinates) % 4:
        return False
    points = list(zip(coordinates[::2], coordinates[1::2], strict=True))
    return all(
        max(abs(out[0] - back[0]), abs(out[1] - back[1])) <= _THICKEST_EDGE
        for out, back in zip(points, reversed(points), strict=True)
    )


def _arrow_tip(line: list[Point]) -> Point:
    """Where an arrowhead at the line's first point would end."""
    end = line[0]
    behind = next((point for point in line if dist(point, end) >= 4), line[-1])
    stretch = _ARROWHEAD / (dist(behind, end) or 1)
    return end[0] + (end[0] - behind[0]) * stretch, end[1] + (end[1] - behind[1]) * stretch


def gap_to_box(point: Point, rect: Rect | None) -> float:
    if rect is None:
        return 0.0
    across = max(rect[0] - point[0], point[0] - rect[2], 0)
    down = max(rect[1] - point[1], point[1] - rect[3], 0)
    return float((across**2 + down**2) ** 0.5)


class _Grid:
    """Finds the box at a point without trying every box."""

    def __init__(self, parsed: ParsedGraph) -> None:
        self._rects = [box.rect for box in parsed.boxes]
        self._cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, rect in enumerate(self._rects):
            if rect:
                for x in self._span(rect[0], rect[2]):
                    for y in self._span(rect[1], rect[3]):
                        self._cells[x, y].append(index)

    @staticmethod
    def _span(low: int, high: int) -> Iterable[int]:
        return range((low - _REACH) // _CELL, (high + _REACH) // _CELL + 1)[:_MAX_CELLS_A_SIDE]

    def box_at(self, point: Point) -> tuple[float, int | None]:
        """The gap to the nearest box, and that box unless another is about as near."""
        near = self._cells.get((int(point[0] // _CELL), int(point[1] // _CELL)), [])
        gaps = sorted((gap_to_box(point, self._rects[i]), i) for i in near[:_MAX_BOXES_A_CELL])
        if not gaps or gaps[0][0] > _TOUCHING:
            return _REACH, None
        return gaps[0][0], None if gaps[1:] and gaps[1][0] - gaps[0][0] < _CLEAR else gaps[0][1]


def _by_geometry(
    parsed: ParsedGraph, lines: list[list[Point]]
) -> list[tuple[int | None, int | None]]:
    """One end of each line touches its box, and the other stops an arrowhead short of it."""
    grid = _Grid(parsed)
    readings = [
        [(grid.box_at(line[0]), grid.box_at(_arrow_tip(line[::-1]))) for line in lines],
        [(grid.box_at(_arrow_tip(line)), grid.box_at(line[-1])) for line in lines],
    ]
    best = min(readings, key=lambda reading: sum(start[0] + end[0] for start, end in reading))
    return [(start[1], end[1]) for start, end in best]


def join_outlines(parsed: ParsedGraph, outlines: list[Outline]) -> None:
    """Set the drawing's arrows and, from the gap that each arrowhead leaves, its direction."""
    by_number = {box.number: index for index, box in enumerate(parsed.boxes)}
    joined = [
        (
            outline.centre_line(),
            (by_number.get(outline.numbers[0]), by_number.get(outline.numbers[1])),
        )
        for outline in outlines
        if outline.numbers
    ]
    if lines := [line for o in outlines if not o.numbers and (line := o.centre_line())]:
        joined += zip(lines, _by_geometry(parsed, lines), strict=True)
    arrows: dict[tuple[int, int], None] = {}
    lean = 0.0
    for line, (parent, child) in joined:
        if parent is None or child is None:
            parsed.arrows_missing = True
            parsed.unjoined_areas += 1
            continue
        arrows[parent, child] = None
        if line:
            at_child = gap_to_box(line[-1], parsed.boxes[child].rect)
            at_parent = gap_to_box(line[0], parsed.boxes[parent].rect)
            if max(at_child, at_parent) <= _REACH:
                lean += at_child - at_parent
    parsed.arrows = list(arrows)
    if abs(lean) > 3 * max(len(arrows), 1):
        parsed.direction = Direction.INCLUDES if lean > 0 else Direction.INCLUDED_BY
