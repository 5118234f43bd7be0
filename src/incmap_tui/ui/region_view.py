"""The one widget: it shows a region of the frame, and repaints only the lines that changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.geometry import Region as ScreenRegion
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from incmap_tui.ui.palette import Palette
from incmap_tui.views.cells import width_of
from incmap_tui.views.frame import Region
from incmap_tui.views.layout import Area
from incmap_tui.views.rows import Line


class RegionView(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        region: str
        y: int
        double: bool

    @dataclass
    class Wheeled(Message):
        region: str
        step: int

    def __init__(self, region: str, palette: Palette) -> None:
        super().__init__(id=region)
        self.auto_links = False
        self._palette = palette
        self._area: Area | None = None
        self._lines: Sequence[Line] = []
        self._strips: dict[int, Strip] = {}

    def show(self, region: Region | None) -> None:
        area, lines = region or (None, [])
        before, self._lines = self._lines, lines
        if area != self._area or len(lines) != len(before):
            self._area = area
            self._strips.clear()
            self.display = area is not None
            if area:
                self.styles.offset = area.x, area.y
                self.styles.width, self.styles.height = area.width, area.height
            self.refresh()
        elif area and (changed := [y for y, line in enumerate(lines) if line != before[y]]):
            for y in changed:
                self._strips.pop(y, None)
            self.refresh(*(ScreenRegion(0, y, area.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            line = self._lines[y] if y < len(self._lines) else ()
            self._strips[y] = self._palette.strip(line, width_of(line))
        return self._strips[y]

    def render_lines(self, crop: ScreenRegion) -> list[Strip]:
        """Skips Textual's borders, padding and colour blending, which these lines do not use."""
        lines = [self.render_line(y) for y in crop.line_range]
        lines = [line.adjust_cell_length(crop.right).crop(crop.x, crop.right) for line in lines]
        for line_filter in self.get_line_filters():
            if line_filter.enabled:
                lines = [line.apply_filter(line_filter, self.styles.background) for line in lines]
        return lines

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(self.id or "", event.y, event.chain == 2))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Wheeled(self.id or "", 1))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Wheeled(self.id or "", -1))
