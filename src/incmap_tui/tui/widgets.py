"""Widgets that draw with the Line API, and repaint only the cells that changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from rich.segment import Segment, Segments
from rich.style import Style
from textual import events
from textual.containers import Container
from textual.geometry import Region, Size
from textual.message import Message
from textual.reactive import var
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBarRender
from textual.strip import Strip
from textual.widget import Widget

from incmap_tui.explorer.content.base import PaneView
from incmap_tui.explorer.content.borders import bottom_border, top_border
from incmap_tui.explorer.content.lines import Line, width_of
from incmap_tui.tui.theme import to_rich_text, to_strip

_BORDER_TEXT_MARGIN = 6  # corners, rules and padding


def _changed_cells(before: Line, after: Line, y: int) -> Region:
    same_start = 0
    while same_start < min(len(before), len(after)) and before[same_start] == after[same_start]:
        same_start += 1
    same_end = 0
    most = min(len(before), len(after)) - same_start
    while same_end < most and before[-1 - same_end] == after[-1 - same_end]:
        same_end += 1
    changed = after[same_start : len(after) - same_end]
    return Region(width_of(after[:same_start]), y, width_of(changed), 1)


class PaneGroup(Container):
    """It never scrolls. Textual would paint all of it a second time for a new virtual size."""

    virtual_size = var(Size())


class Bar(Widget):
    """One line."""

    ALLOW_SELECT = False
    _line: Line = ()

    def show(self, line: Line) -> None:
        before, self._line = self._line, line
        if width_of(before) != width_of(line):
            self.refresh()
        elif before != line:
            self.refresh(_changed_cells(before, line, 0))

    def render_line(self, y: int) -> Strip:
        return to_strip(self._line).adjust_cell_length(self.size.width)


class _ThinScrollBar(ScrollBarRender):
    """Half a cell wide, so that it stands clear of the text beside it."""

    VERTICAL_BARS: ClassVar[list[str]] = [" "]

    @classmethod
    def render_bar(cls, *arguments: Any, **options: Any) -> Segments:
        segments = []
        for segment in super().render_bar(*arguments, **options).segments:
            style = segment.style
            if style and style.reverse:
                segment = Segment("▐", Style(color=style.color, meta=style.meta))
            segments.append(segment)
        return Segments(segments, new_lines=True)


class PaneWidget(ScrollView, can_focus=True, inherit_bindings=False):
    ALLOW_SELECT = False
    # A new length changes only the scrollbar. Textual would lay out the whole screen again.
    virtual_size = var(Size())
    _keeps_paint = False

    @dataclass
    class Clicked(Message):
        pane: PaneWidget
        x: int
        y: int
        is_double: bool

    @dataclass
    class Scrolled(Message):
        """By the wheel or the scrollbar."""

        pane: PaneWidget
        scroll: int

    @dataclass
    class Resized(Message):
        pane: PaneWidget

    def __init__(self, id: str, before_first_paint: Callable[[], None] = lambda: None) -> None:
        super().__init__(id=id)
        self._before_first_paint = before_first_paint
        self.auto_links = False
        self._view: PaneView | None = None
        self._is_active = False
        self._remark = ""
        self._lines: dict[int, Line] = {}  # as last drawn
        self._drawn_size = Size()
        self._title: Line = ()
        self._subtitle: Line = ()

    def watch_show_vertical_scrollbar(self) -> None:
        self.vertical_scrollbar.renderer = _ThinScrollBar  # type: ignore[misc]

    def watch_virtual_size(self, size: Size) -> None:
        if self.show_vertical_scrollbar:
            self.vertical_scrollbar.window_virtual_size = size.height

    @property
    def text_size(self) -> Size:
        """Less the scrollbar's column."""
        return Size(max(self.size.width - 1, 1), self.size.height)

    def show(self, view: PaneView, *, active: bool, remark: str = "") -> None:
        self._view, self._is_active, self._remark = view, active, remark
        self.virtual_size = Size(0, max(len(view.content), view.height))
        self._follow_scroll()
        changed = []
        for y, before in self._lines.items():
            after = self._lines[y] = self._draw(y)
            if after != before:
                changed.append(_changed_cells(before, after, y))
        if changed:
            self.refresh(*changed)
        self._show_border_text()

    def forget_content(self) -> None:
        """While it is hidden, so that it keeps no project alive."""
        self._view = None

    def _follow_scroll(self) -> None:
        if self._view and round(self.scroll_y) != self._view.scroll:
            self.scroll_to(y=self._view.scroll, animate=False, force=True)

    def _draw(self, y: int) -> Line:
        if self._view is None:
            return ()
        return self._view.draw(y, max(self._drawn_size.width - 1, 1), focused=self._is_active)

    def render_line(self, y: int) -> Strip:
        if y not in self._lines:
            self._lines[y] = self._draw(y)
        return to_strip(self._lines[y]).adjust_cell_length(self._drawn_size.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        if not self._drawn_size:
            self._before_first_paint()
        if self._drawn_size != self.size:
            self._lines, self._drawn_size = {}, self.size
        return super().render_lines(crop)

    def _show_border_text(self) -> None:
        if self._view is None:
            return
        view, room = self._view, self.outer_size.width - _BORDER_TEXT_MARGIN
        title = top_border(view, room, active=self._is_active)
        width = self.text_size.width
        subtitle = bottom_border(view, width, room, self._remark, active=self._is_active)
        borders = []
        if title != self._title:
            self._title = title
            with self._keeping_paint():
                self.border_title = to_rich_text(title) if title else None
            borders.append(Region(0, -1, self.size.width, 1))
        if subtitle != self._subtitle:
            reach = max(width_of(subtitle), width_of(self._subtitle)) + 3
            self._subtitle = subtitle
            with self._keeping_paint():
                self.border_subtitle = to_rich_text(subtitle) if subtitle else None
            borders.append(Region(0, self.size.height, min(reach, self.size.width), 1))
        if borders:
            self.refresh(*borders)

    @contextmanager
    def _keeping_paint(self) -> Iterator[None]:
        """Textual would repaint the whole widget for a new title."""
        self._keeps_paint = True
        yield
        self._keeps_paint = False

    def refresh(
        self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False
    ) -> Self:
        repaint = repaint and not self._keeps_paint
        return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        if self.show_vertical_scrollbar:
            self.vertical_scrollbar.position = new_value
        # The lines follow the explorer's view, which this message brings up to date.
        if self._view and round(new_value) != min(self._view.scroll, self.max_scroll_y):
            self.post_message(self.Scrolled(self, round(new_value)))

    def on_resize(self) -> None:
        self._follow_scroll()
        self._show_border_text()
        self.post_message(self.Resized(self))

    def on_click(self, event: events.Click) -> None:
        x, y = event.offset - self.content_offset
        self.post_message(self.Clicked(self, x, y, is_double=event.chain == 2))
