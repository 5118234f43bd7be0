"""A small plan of the whole drawing: a mark for each box, where the drawing has it."""

from itertools import groupby, islice
from weakref import WeakKeyDictionary

from incmap_tui.explorer.content.lines import Span
from incmap_tui.explorer.content.rows import BLANK, Row
from incmap_tui.model.graph import Direction
from incmap_tui.queries.graph_view import GraphView

_MAX_MARKS = 60
_MIN_HEIGHT, _MAX_HEIGHT = 6, 12
_MIN_BOXES = 12
_CURRENT: Span = ("●", "heading")
_INCLUDER: Span = ("↑", "includer")
_INCLUDED: Span = ("↓", "included")
_FILE: Span = ("▪", "dim")
_FOREIGN: Span = ("·", "dim")
_EMPTY: Span = (" ", "dim")


class _OverviewGrid:
    def __init__(self, view: GraphView, width: int, height: int) -> None:
        self.size = width, height
        self._rows, self._row_of = view.rows, view.row_of
        axis = int(bool(view.drawing and view.drawing.sideways))
        boxes = enumerate(view.drawing.boxes if view.drawing else ())
        self._centres = {i: box.rect[axis] + box.rect[axis + 2] for i, box in boxes if box.rect}
        self._left = min(self._centres.values(), default=0)
        self._span = max(self._centres.values(), default=0) - self._left
        self.cells = [[_EMPTY] * width for _ in range(height)]
        # More boxes than cells cannot be told apart, so a sample draws the same plan.
        for row in view.rows[:: len(view.rows) // (4 * height) + 1]:
            for place in range(0, len(row), 1 if view.drawing else len(row) // width + 1):
                y, x = self.cell_of(row[place], place)
                if self.cells[y][x] != _FILE:
                    self.cells[y][x] = _FOREIGN if view.is_foreign(row[place]) else _FILE

    def cell_of(self, item: int, place: int | None = None) -> tuple[int, int]:
        width, height = self.size
        row = self._row_of[item]
        if item in self._centres and self._span:
            across = (self._centres[item] - self._left) / self._span
        else:
            place = self._rows[row].index(item) if place is None else place
            across = (place + 0.5) / len(self._rows[row])
        # Rows may share a line, but never with the root.
        line = 1 + (row - 1) * (height - 1) // (len(self._rows) - 1) if row else 0
        return line, round(across * (width - 1))


_grids: WeakKeyDictionary[GraphView, _OverviewGrid] = WeakKeyDictionary()


def overview_rows(view: GraphView, current: int, width: int, room: int) -> list[Row]:
    """Rows that fill the room and end with the overview; none if it would not fit whole."""
    height = min(len(view.rows), _MAX_HEIGHT)
    if len(view.row_of) < _MIN_BOXES or room < max(height, _MIN_HEIGHT) + 2 or width < 8:
        return []
    if view not in _grids or _grids[view].size != (width, height):
        _grids[view] = _OverviewGrid(view, width, height)
    grid = _grids[view]
    cells = [list(line) for line in grid.cells]
    below, above = _INCLUDED, _INCLUDER
    if view.direction == Direction.INCLUDED_BY:
        below, above = above, below
    marks = [(item, below) for item in islice(view.below[current], _MAX_MARKS)]
    marks += [(item, above) for item in islice(view.above[current], _MAX_MARKS)]
    for item, mark in (*marks, (current, _CURRENT)):
        if item in view.row_of:
            y, x = grid.cell_of(item)
            cells[y][x] = mark
    rows = [BLANK] * (room - height - 1)
    rows.append(Row([("Its place (●) in the rows", "dim")], ruled=True))
    for line in cells:
        runs = groupby(line, lambda cell: cell[1])
        rows.append(Row([("".join(text for text, _ in run), style) for style, run in runs]))
    return rows
