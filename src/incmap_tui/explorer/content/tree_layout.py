"""A tree drawn from left to right, or mirrored: each branch owns the lines below its name."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from incmap_tui.explorer.content.canvas import Canvas
from incmap_tui.explorer.content.lines import Span, width_of
from incmap_tui.explorer.content.rows import Row

GAP = 5  # cells from the end of a name to the start of its children's: " ─┬─ "
STACKED_INDENT = 4


@dataclass(eq=False)
class TreeNode:
    row: Row
    heavy: bool = False  # the line that leads to it
    mark: Span | None = None  # on that line
    children: list[TreeNode] = field(default_factory=list)
    x: int = 0  # from the tree's own start, before any mirroring
    y: int = 0

    @property
    def name_width(self) -> int:
        return width_of(self.row.left)

    @property
    def width(self) -> int:
        return self.name_width + max((GAP + child.width for child in self.children), default=0)

    @property
    def height(self) -> int:
        return sum(child.height for child in self.children) or 1

    def walk(self) -> Iterator[TreeNode]:
        yield self
        for child in self.children:
            yield from child.walk()


def arrange(branches: list[TreeNode], x: int, y: int, limit: int) -> None:
    """Siblings' children line up where that fits within `limit`."""
    aligned = x + GAP + max((b.name_width for b in branches if b.children), default=0)
    for branch in branches:
        branch.x, branch.y = x, y
        needed = max((child.width for child in branch.children), default=0)
        start = aligned if aligned + needed <= limit else x + branch.name_width + GAP
        arrange(branch.children, start, y, limit)
        y += branch.height


def arrange_stacked(branch: TreeNode, x: int, y: int) -> int:
    """A name to a line, as `tree` prints, for where `arrange` is too wide. Returns the next y."""
    branch.x, branch.y = x, y
    below = y + 1
    for child in branch.children:
        if child.name_width:
            below = arrange_stacked(child, x + STACKED_INDENT, below)
        else:
            child.x, child.y = x + branch.name_width + 3, y
    return below


class Painter:
    """Turns a tree's own x into the canvas's."""

    def __init__(self, canvas: Canvas, origin: int, *, mirrored: bool = False) -> None:
        self._canvas, self._origin, self._step = canvas, origin, -1 if mirrored else 1

    def _x(self, x: int) -> int:
        return self._origin + self._step * x

    def name_x(self, branch: TreeNode) -> int:
        return min(self._x(branch.x), self._x(branch.x + branch.name_width - 1))

    def connect(self, x: int, y: int, children: list[TreeNode]) -> None:
        """From the end of a name at x and y, to its children and on to theirs."""
        for child in children:
            fork, end = self._x(child.x - 3), self._x(child.x - 2)
            corners = [(self._x(x + 1), y), (fork, y), (fork, child.y), (end, child.y)]
            self._canvas.connect(corners, heavy=child.heavy)
            if child.mark:
                self._canvas.write((end, child.y), child.mark)
            self.connect(child.x + child.name_width, child.y, child.children)

    def connect_stacked(self, branch: TreeNode) -> None:
        for child in branch.children:
            if child.name_width:
                fork, end = self._x(child.x - 3), self._x(child.x - 2)
                corners = [(fork, branch.y), (fork, child.y), (end, child.y)]
                self._canvas.connect(corners, heavy=child.heavy)
                if child.mark:
                    self._canvas.write((end, child.y), child.mark)
                self.connect_stacked(child)
