"""A drawing whose names can hold the cursor."""

from __future__ import annotations

from dataclasses import dataclass

from incmap_tui.analysis.search import fold_case
from incmap_tui.explorer.content.base import Caption, Content, Cursor, CursorState
from incmap_tui.explorer.content.canvas import Canvas
from incmap_tui.explorer.content.lines import Line, width_of
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import Link, Row, RowKey


@dataclass(kw_only=True)
class Label:
    x: int
    y: int
    row: Row  # its text is what is drawn
    group: int = 0  # Up and Down stay within a group
    to_left: RowKey | Link | None = None
    to_right: RowKey | Link | None = None


class Diagram(Content):
    def __init__(
        self, canvas: Canvas, labels: list[Label], caption: Caption, start: RowKey | None
    ) -> None:
        self.caption = caption
        self._canvas = canvas
        self._labels = labels
        self._start = start
        self._index_of = {label.row.key: index for index, label in enumerate(labels)}
        for label in labels:
            x = label.x
            for span in label.row.left:
                if span[0]:
                    canvas.write((x, label.y), span)
                x += width_of([span])
        self._height = canvas.height

    def __len__(self) -> int:
        return self._height

    def _cursor(self, index: int) -> Cursor:
        return Cursor(self._labels[index].y, self._labels[index].row, index)

    def locate(self, state: CursorState) -> Cursor | None:
        if not self._labels:
            return None
        if state.key in self._index_of:
            return self._cursor(self._index_of[state.key])
        # A fold that has opened leaves the cursor on what took its place.
        siblings = {
            index: abs(label.y - state.line)
            for index, label in enumerate(self._labels)
            if state.key and label.row.key and label.row.key.section == state.key.section
        }
        start = self._index_of.get(self._start, 0)
        return self._cursor(min(siblings, key=siblings.__getitem__, default=start))

    def _group_of(self, cursor: Cursor) -> list[int]:
        group = self._labels[cursor.cell].group
        return [index for index, label in enumerate(self._labels) if label.group == group]

    def move(self, cursor: Cursor, lines: int) -> Cursor:
        group = self._group_of(cursor)
        if len(group) > 1:
            place = max(0, min(group.index(cursor.cell) + lines, len(group) - 1))
            return self._cursor(group[place])
        # From a label that is alone in its group, to the nearest one that way.
        here = self._labels[cursor.cell]
        distances = {
            index: (abs(label.group - here.group), -label.group, abs(label.y - here.y))
            for index, label in enumerate(self._labels)
            if (label.y - here.y) * lines > 0
        }
        return self._cursor(min(distances, key=distances.__getitem__, default=cursor.cell))

    def move_sideways(self, cursor: Cursor, step: int) -> Cursor | Link | None:
        label = self._labels[cursor.cell]
        target = label.to_right if step > 0 else label.to_left
        return self._cursor(self._index_of[target]) if isinstance(target, RowKey) else target

    def cursor_at(self, x: int, line: int, width: int, cursor: Cursor | None) -> Cursor | None:
        for index, label in enumerate(self._labels):
            if label.y == line and label.x <= x < label.x + width_of(label.row.left):
                return self._cursor(index)
        return None

    def position(self, cursor: Cursor) -> str:
        group = self._group_of(cursor)
        return f"{group.index(cursor.cell) + 1:,} of {len(group):,}" if len(group) > 1 else ""

    def draw(self, line: int, width: int, cursor: Cursor | None, *, focused: bool) -> Line:
        if cursor is None or cursor.line != line:
            return self._canvas.line(line, width)
        x = self._labels[cursor.cell].x
        return self._canvas.line(
            line, width, (x, (cursor.row.text, "cursor" if focused else "key"))
        )

    def filtered(self, query: str) -> Content:
        rows = [label.row for label in self._labels if query in fold_case(query, label.row.text)]
        return Listing(rows, self.caption).filtered(query)
