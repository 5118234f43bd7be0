"""A table whose cells can hold the cursor. Its columns are paged to fit."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from incmap_tui.explorer.content.base import Caption, Content, Cursor, CursorState
from incmap_tui.explorer.content.lines import Line, Span, fit, keep_start, pad, width_of
from incmap_tui.explorer.content.listing import Listing, matching_items
from incmap_tui.explorer.content.rows import Row, RowKey, note


class Table(NamedTuple):
    row_keys: Sequence[Hashable]
    column_keys: Sequence[Hashable]
    corner: str
    column_titles: Sequence[str]
    row_title: Callable[[int], Line]
    title_width: int
    column_width: int
    cell: Callable[[int, int], Row]  # for a row and a column; it needs no key
    title_lines: int = 1  # with more, the columns' titles take turns, and reach past their columns


class Matrix(Content):
    def __init__(
        self,
        table: Table,
        caption: Caption,
        start: RowKey | None = None,
        rows: Sequence[int] | None = None,
    ) -> None:
        """A cell's key is its row's key and its column's. `rows` are those to show."""
        self.caption = caption
        self.pinned_lines = table.title_lines
        self._table = table
        self._start = start
        self._rows = range(len(table.row_keys)) if rows is None else rows
        self._place_of_row = {table.row_keys[row]: place for place, row in enumerate(self._rows)}
        self._place_of_column = {key: place for place, key in enumerate(table.column_keys)}

    def __len__(self) -> int:
        return len(self._rows) + self.pinned_lines

    def _cursor(self, place: int, column: int) -> Cursor:
        table = self._table
        place = max(0, min(place, len(self._rows) - 1))
        column = max(0, min(column, len(table.column_keys) - 1))
        row = table.cell(self._rows[place], column)
        row.key = RowKey(table.row_keys[self._rows[place]], table.column_keys[column])
        return Cursor(place + self.pinned_lines, row, column)

    def locate(self, state: CursorState) -> Cursor | None:
        row_key, column_key = state.key or self._start or (None, None)
        place = self._place_of_row.get(row_key, state.line - self.pinned_lines)
        return self._cursor(place, self._place_of_column.get(column_key, 0))

    def move(self, cursor: Cursor, lines: int) -> Cursor:
        return self._cursor(cursor.line - self.pinned_lines + lines, cursor.cell)

    def move_sideways(self, cursor: Cursor, step: int) -> Cursor:
        return self._cursor(cursor.line - self.pinned_lines, cursor.cell + step)

    def position(self, cursor: Cursor) -> str:
        return f"{cursor.line - self.pinned_lines + 1:,} of {len(self._rows):,}"

    def _columns_in_view(self, width: int, cursor: Cursor | None) -> range:
        table = self._table
        fitting = max(1, (width - table.title_width - 3) // table.column_width)
        page = (cursor.cell if cursor else 0) // fitting
        stop = min((page + 1) * fitting, len(table.column_keys))
        return range(max(stop - fitting, 0), stop)  # the last page overlaps, so that it is full

    def cursor_at(self, x: int, line: int, width: int, cursor: Cursor | None) -> Cursor | None:
        if not self.pinned_lines <= line < len(self):
            return None
        columns = self._columns_in_view(width, cursor)
        place = max(0, (x - self._table.title_width - 2) // self._table.column_width)
        return self._cursor(line - self.pinned_lines, columns[min(place, len(columns) - 1)])

    def _centred(self, text: str) -> str:
        width = self._table.column_width
        text = keep_start(text, width - 1)
        return pad(" " * ((width - width_of([(text, "")])) // 2) + text, width)

    def _aligned(self, text: str) -> str:
        table = self._table
        return text.rjust(table.column_width) if table.title_lines > 1 else self._centred(text)

    def _title(self, column: int, room: int) -> str:
        """A title that is wider than its column ends in an arrow above that column's digits."""
        title = self._table.column_titles[column]
        if self._table.title_lines == 1:
            return self._centred(title)
        title = keep_start(title, room - 2) + "↓"
        return " " * (room - width_of([(title, "")])) + title

    def _draw_titles(self, line: int, width: int, columns: range, cursor: Cursor | None) -> Line:
        table = self._table
        is_last = line == table.title_lines - 1
        spans: list[Span] = []
        if is_last:
            spans.append((" " + pad(table.corner, table.title_width), "dim"))
            spans.append(("◂" if columns.start else " ", "key"))
        for column in columns[line :: table.title_lines]:
            is_current = cursor is not None and cursor.cell == column
            last_digit = table.title_width + 1 + (column - columns.start + 1) * table.column_width
            title = self._title(column, last_digit - width_of(spans))
            spans.append((title, "heading" if is_current else "key"))
        goes_on = is_last and columns.stop < len(table.column_keys)
        return fit(spans, [("▸", "key")] if goes_on else (), width)

    def draw(self, line: int, width: int, cursor: Cursor | None, *, focused: bool) -> Line:
        table, columns = self._table, self._columns_in_view(width, cursor)
        if line < self.pinned_lines:
            return self._draw_titles(line, width, columns, cursor)
        row = self._rows[line - self.pinned_lines]
        current = cursor.cell if cursor and cursor.line == line else None
        spans: list[Span] = [(" " if current is None else "›", "key")]
        spans += [*fit(table.row_title(row), (), table.title_width), (" ", "")]
        for column in columns:
            ((text, style),) = table.cell(row, column).left
            spans.append((self._aligned(text), "cursor" if column == current else style))
        return fit(spans, (), width)

    def filtered(self, query: str) -> Content:
        def title(row: int) -> str:
            return "".join(text for text, _ in self._table.row_title(row))

        if rows := matching_items(self._rows, title, query):
            return Matrix(self._table, self.caption, self._start, rows)
        return Listing([note("Nothing matches. Escape clears the filter.")], self.caption)
