"""The screen that holds the panes. The stylesheet lays them out."""

import time
from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import ActiveBinding, BindingType
from textual.containers import Horizontal
from textual.reactive import Reactive
from textual.screen import Screen
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Input, Static

from incmap_tui.explorer.actions import cursor
from incmap_tui.explorer.actions.table import KEYS, respond
from incmap_tui.explorer.bars.bars import build_bars
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.requests import ActionResult, Request
from incmap_tui.explorer.interface.screen import Pane
from incmap_tui.explorer.state.frame import Frame, layout_hints, next_frame
from incmap_tui.explorer.state.navigation import Place
from incmap_tui.explorer.state.pane_builder import PaneSize
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.tui.bindings import bindings_for
from incmap_tui.tui.footer import KeysFooter
from incmap_tui.tui.text_input import TextInput
from incmap_tui.tui.widgets import Bar, PaneGroup, PaneWidget

# The stylesheet has a layout for each.
_MEDIUM, _WIDE = 70, 110
WIDTH_CLASSES = [(0, "tiny"), (30, "narrow"), (_MEDIUM, "medium"), (_WIDE, "wide")]
HEIGHT_CLASSES = [(0, "flat"), (9, "short"), (14, "tall")]
_MOVES = {key.action for key in (keys.DOWN, keys.UP, keys.PAGE_DOWN, keys.PAGE_UP)}
_FILTER_KEYS = [keys.FOLLOW._replace(label="keep"), keys.ESCAPE._replace(label="clear")]
_REPEAT_GAP = 0.09  # seconds; moves that come sooner than this are a held key
_REPEAT_PAINT_INTERVAL = 0.1
_PANE_MARGIN = 4  # borders, the cursor's mark and the scrollbar


class MainScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [*bindings_for(KEYS.values())]
    # The two panes repaint themselves. Textual would then paint the whole screen again.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    def __init__(self, explorer: Explorer, fulfil: Callable[[Request], Awaitable[None]]) -> None:
        super().__init__()
        self._explorer, self._fulfil = explorer, fulfil
        self._panes = {pane: PaneWidget(pane, self._fit_first_frame) for pane in Pane}
        self._header, self._status = Bar(id="header"), Bar(id="status")
        self._body = PaneGroup(id="body")
        self._list_column = PaneGroup(id="lists")
        self._footer = KeysFooter(self)
        self._filter: Input | None = None
        self._place_before_filter: Place | None = None
        self._last_move = self._last_repeat_paint = 0.0
        self._is_held = False
        self._sizes_by_layout: dict[object, dict[Pane, PaneSize]] = {}
        self._catch_up: Timer | None = None

    def compose(self) -> ComposeResult:
        # Textual would set these only after a first paint in the wrong layout.
        for classes, size in zip((WIDTH_CLASSES, HEIGHT_CLASSES), self.app.size, strict=True):
            self.add_class(max(entry for entry in classes if entry[0] <= size)[1])
        self.update_frame()
        yield Static("Window too small: needs 30x9. q quits.", id="too-small")
        yield self._header
        with self._body:
            with self._list_column:
                yield self._panes[Pane.TREE]
                yield self._panes[Pane.MAIN]
            yield self._panes[Pane.DETAIL]
        yield self._status
        yield self._footer

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """What Textual's footer lists. Every key stays bound, whether it is listed or not."""
        return self._footer.shown_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While a filter is typed, the keys that edit it are its own."""
        if action != "run" or self._filter is None:
            return True
        return parameters[0] in {*_MOVES, keys.FOLLOW.action, keys.ESCAPE.action, keys.QUIT.action}

    async def action_run(self, action: str) -> None:
        if self._filter and action not in _MOVES:
            await self._end_filter(keep=action == keys.FOLLOW.action)
            return
        now = time.monotonic()
        is_held = action in _MOVES and now - self._last_move < _REPEAT_GAP
        self._last_move = now if action in _MOVES else 0.0
        await self.act(lambda: RunAction(action), is_held=is_held)

    async def act(self, act: Callable[[], ActionResult], *, is_held: bool = False) -> None:
        request = respond(self._explorer, act)
        self.update_frame(is_held=is_held)
        if request is not None:
            await self._fulfil(request)

    def update_frame(self, *, is_held: bool = False) -> None:
        # A layout that has been seen before is built at its own size straight away.
        for key in self._layout_keys():
            self._explorer.pane_sizes.update(self._sizes_by_layout.get(key, {}))
        self._explorer.tree_is_above_list = _MEDIUM <= self.app.size.width < _WIDE
        frame = next_frame(self._explorer)
        if self._catch_up:
            self._catch_up.stop()
            self._catch_up = None
        self._is_held = is_held
        if is_held:
            self._show_while_held(frame)
            return
        self._show_bars()
        self._arrange(frame)
        self._show_panes(frame)

    def _fit_first_frame(self) -> None:
        """Textual tells of the panes' sizes only after it has painted them once."""
        if not self._sizes_by_layout:
            self._explorer.pane_sizes.update(self._note_sizes())
            self._show_panes(next_frame(self._explorer))

    def _show_panes(self, frame: Frame) -> None:
        for pane, widget in self._panes.items():
            if pane in frame.panes:
                self._show_pane(frame, pane)
            else:
                widget.forget_content()

    def _show_bars(self) -> None:
        bars = build_bars(self._explorer, self.app.size.width)
        self._header.show(bars.header)
        self._status.show(bars.status)
        self._footer.show(_FILTER_KEYS if self._filter else bars.footer)

    def show_update(self) -> None:
        """From background work. It does not interrupt a held key."""
        self.update_frame(
            is_held=time.monotonic() - self._last_move < _REPEAT_GAP and self._is_held
        )

    def _show_pane(self, frame: Frame, pane: Pane) -> None:
        remark = frame.remark if pane == Pane.MAIN else ""
        self._panes[pane].show(frame.panes[pane], active=pane == frame.focus, remark=remark)

    def _show_while_held(self, frame: Frame) -> None:
        """Only the cursor, and not for every key, so that a slow link never lags behind."""
        self._catch_up = self.set_timer(_REPEAT_GAP + 0.03, self.update_frame)
        if time.monotonic() - self._last_repeat_paint >= _REPEAT_PAINT_INTERVAL:
            self._last_repeat_paint = time.monotonic()
            self._panes[frame.focus].show(frame.panes[frame.focus], active=True)

    def _arrange(self, frame: Frame) -> None:
        classes = {f"with-{pane}" for pane in frame.panes} | {f"on-{frame.focus}"}
        classes |= layout_hints(self._explorer)
        if classes != self._body.classes:
            self._body.set_classes(classes)
        if Pane.TREE in frame.panes:
            # The tree takes no more than it needs; the stylesheet gives it limits.
            styles = self._panes[Pane.TREE].styles
            styles.width = frame.tree_width + _PANE_MARGIN
            # Each new height costs a layout, so those past the terminal's count as one.
            styles.height = min(len(frame.panes[Pane.TREE].content) + 2, self.app.size.height)
        if (
            self.is_mounted
            and self._filter is None
            and self.focused is not self._panes[frame.focus]
        ):
            self.set_focus(self._panes[frame.focus], scroll_visible=False)

    def _layout_keys(self) -> list[object]:
        """The exact one last. The focus changes the sizes only in a small terminal."""
        size, place = self.app.size, self._explorer.place
        layout = size, place.screen.panes, layout_hints(self._explorer)
        return [layout, (layout, place.focus)]

    def _note_sizes(self) -> dict[Pane, PaneSize]:
        sizes = {pane: PaneSize(*w.text_size) for pane, w in self._panes.items() if w.size}
        self._sizes_by_layout.update(dict.fromkeys(self._layout_keys(), sizes))
        return sizes

    def on_pane_widget_resized(self) -> None:
        sizes = self._note_sizes()
        if not sizes.items() <= self._explorer.pane_sizes.items() or self.focused is None:
            self.update_frame()

    def on_screen_suspend(self) -> None:
        self._footer.visible = False  # a dialog takes the keys

    def on_screen_resume(self) -> None:
        self._footer.visible = True

    def on_screen_resize(self) -> None:
        self.update_frame()

    def on_pane_widget_scrolled(self, event: PaneWidget.Scrolled) -> None:
        cursor.scroll_pane(self._explorer, Pane(event.pane.id or ""), event.scroll)
        self.update_frame()

    async def on_pane_widget_clicked(self, event: PaneWidget.Clicked) -> None:
        def click() -> None:
            on_row = cursor.click(self._explorer, Pane(event.pane.id or ""), event.x, event.y)
            if on_row and event.is_double:
                self.app.simulate_key(keys.FOLLOW.shortest)

        if self._filter:
            await self._end_filter(keep=True)
        await self.act(click)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._header:
            self.app.simulate_key("exclamation_mark")

    async def start_filter(self) -> None:
        place = self._place_before_filter = self._explorer.place
        self._filter = TextInput(place.state_of(place.focus).filter)
        self._status.display = False
        self._show_bars()
        line = Horizontal(Static(" Filter: "), self._filter, id="filter")
        await self.mount(line, after=self._status)
        self.set_focus(self._filter)

    def on_input_changed(self, event: Input.Changed) -> None:
        explorer = self._explorer
        if self._filter and event.value != explorer.focused.state.filter:
            explorer.pacer.note_key()
            cursor.set_filter(explorer, explorer.place.focus, event.value)
            self.update_frame()

    async def _end_filter(self, *, keep: bool) -> None:
        explorer, before = self._explorer, self._place_before_filter
        if not keep and before and before.screen.panes == explorer.place.screen.panes:
            explorer.place = before
            explorer.build_panes()
            cursor.set_filter(explorer, before.focus, "")
        self._filter = None
        self._status.display = True
        self.update_frame()
        self.query_one("#filter").remove()
