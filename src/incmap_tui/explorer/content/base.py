"""What every kind of pane content must do, and a pane's view of it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

from incmap_tui.explorer.content.lines import Line, Span
from incmap_tui.explorer.content.rows import Link, Row, RowKey

GUTTER = 1  # cells at the start of each line, for the cursor's mark


class Caption(NamedTuple):
    """The text in a pane's border."""

    title: str = ""
    title_end: str = ""  # stays in view when the title is too long
    footnote: Span = ("", "dim")
    remark: str = ""  # follows the title where there is room
    footnote_is_path: bool = False  # so it comes before the position, and keeps its end
    legend: tuple[tuple[str, str], ...] = ()  # marks with their words, the most needed first


class CursorState(NamedTuple):
    """A pane as the user left it."""

    key: RowKey | None = None
    line: int = 0  # where to look first, and where to stay if that row is gone
    scroll: int = 0
    filter: str = ""
    scrolled_away: bool = False  # on purpose, so the cursor need not be in view


class Cursor(NamedTuple):
    line: int
    row: Row
    cell: int = 0  # where a line has several


class Content(ABC):
    """Work for a key follows the visible lines, never the size of the content."""

    caption = Caption()
    opened_by_filter: frozenset[RowKey] = frozenset()  # folds, so that it could search them
    pinned_lines = 0  # at the top, whatever the scroll

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def locate(self, state: CursorState) -> Cursor | None:
        """None if nothing here can hold the cursor."""

    @abstractmethod
    def move(self, cursor: Cursor, lines: int) -> Cursor: ...

    @abstractmethod
    def cursor_at(self, x: int, line: int, width: int, cursor: Cursor | None) -> Cursor | None: ...

    @abstractmethod
    def draw(self, line: int, width: int, cursor: Cursor | None, *, focused: bool) -> Line:
        """Exactly `width` cells."""

    @abstractmethod
    def filtered(self, query: str) -> Content: ...

    def move_sideways(self, cursor: Cursor, step: int) -> Cursor | Link | None:
        """None leaves Left and Right to open folds and to change panes."""
        return None

    def position(self, cursor: Cursor) -> str:
        return ""


class PaneView(NamedTuple):
    """Content seen through a pane of some height. Its methods return the state after a move."""

    content: Content
    state: CursorState
    cursor: Cursor | None
    scroll: int
    height: int

    @classmethod
    def of(cls, content: Content, state: CursorState, height: int) -> PaneView:
        cursor, scroll = content.locate(state), state.scroll
        if cursor and not state.scrolled_away:
            scroll = _scroll_to_show(content, cursor.line, scroll, height)
        scroll = max(0, min(scroll, len(content) - height))
        return cls(content, state, cursor, scroll, height)

    @property
    def row(self) -> Row | None:
        return self.cursor.row if self.cursor else None

    def line_at(self, y: int) -> int:
        return y if y < self.content.pinned_lines else self.scroll + y

    def draw(self, y: int, width: int, *, focused: bool) -> Line:
        line = self.line_at(y)
        if line >= len(self.content):
            return [(" " * width, "")]
        return self.content.draw(line, width, self.cursor, focused=focused)

    def with_cursor(self, cursor: Cursor) -> CursorState:
        scroll = _scroll_to_show(self.content, cursor.line, self.scroll, self.height)
        scroll = max(0, min(scroll, len(self.content) - self.height))
        return CursorState(cursor.row.key, cursor.line, scroll, self.state.filter)

    def with_scroll(self, scroll: int) -> CursorState:
        state = self.with_cursor(self.cursor) if self.cursor else self.state
        return state._replace(scroll=max(0, scroll), scrolled_away=True)

    def with_move(self, lines: int) -> CursorState:
        if self.cursor is None:
            if len(self.content) <= self.height:
                return self.state  # or rows that arrive later would start out scrolled
            return self.with_scroll(self.scroll + lines)
        target = self.content.move(self.cursor, lines)
        has_more = self.scroll + self.height < len(self.content) if lines > 0 else self.scroll > 0
        if target.row.key == self.cursor.row.key and has_more:
            # Text above the first row, or below the last, is still within reach.
            return self.with_scroll(self.scroll + lines)
        if abs(lines) > len(self.content):  # to an end: show the text there too
            at_end = self._replace(scroll=max(0, min(lines, len(self.content) - self.height)))
            return at_end.with_cursor(target)
        return self.with_cursor(target)


def _scroll_to_show(content: Content, line: int, scroll: int, height: int) -> int:
    """Half-page jumps send a tenth of the bytes that steps of one row do."""
    if scroll + content.pinned_lines <= line < scroll + height:
        return scroll
    return line - (height + content.pinned_lines) // 2
