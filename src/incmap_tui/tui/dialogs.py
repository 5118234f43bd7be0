"""Modal screens: a prompt, a question, a picker and help. None is a step in the history."""

from collections.abc import Awaitable, Callable
from string import ascii_letters
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content as Text
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from incmap_tui.explorer.actions.table import KEYS
from incmap_tui.explorer.bars.help_text import Help
from incmap_tui.explorer.content.base import GUTTER, Content, CursorState, PaneView
from incmap_tui.explorer.content.lines import Span
from incmap_tui.explorer.content.rows import RowKey
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.requests import (
    ActionResult,
    ChoiceRequest,
    Control,
    Picker,
    Prompt,
)
from incmap_tui.model.errors import UserError
from incmap_tui.model.text import clean
from incmap_tui.tui.bindings import bindings_for
from incmap_tui.tui.text_input import TextInput
from incmap_tui.tui.theme import to_rich_text
from incmap_tui.tui.widgets import PaneWidget

OnClose = Callable[[ActionResult], Awaitable[None]]
_FAR = 10**9
_MOVES = {keys.DOWN: 1, keys.UP: -1, keys.FIRST: -_FAR, keys.LAST: _FAR}
_PAGE_MOVES = {keys.PAGE_DOWN: 1, keys.PAGE_UP: -1, keys.HALF_DOWN: 0.5, keys.HALF_UP: -0.5}


class Dialog(ModalScreen[None], inherit_bindings=False):
    CSS_PATH = "dialogs.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+c", "close", priority=True)]

    def __init__(self, on_close: OnClose) -> None:
        super().__init__()
        self._on_close = on_close

    async def close_with(self, outcome: ActionResult) -> None:
        if self.is_active:  # of events that came in one read, an earlier one may have closed it
            await self._on_close(outcome)

    async def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            await self.close_with(None)

    async def action_close(self) -> None:
        await self.close_with(None)


class PromptDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", priority=True)]

    def __init__(self, prompt: Prompt, on_close: OnClose) -> None:
        super().__init__(on_close)
        self._prompt = prompt
        self._input = TextInput(prompt.text, is_path=prompt.is_path)
        self._hint = Static(Text(prompt.hint), classes="hint")
        self._hint.display = bool(prompt.hint)

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = Text(self._prompt.title)
            completes = "Tab completes · " if self._prompt.is_path else ""
            box.border_subtitle = Text(f"Enter accepts · {completes}Esc cancels")
            yield self._input
            yield self._hint

    async def action_accept(self) -> None:
        try:
            outcome = self._prompt.on_accept(self._input.value)
        except UserError as error:  # it stays open, so that the text can be mended
            self._hint.update(to_rich_text([(clean(str(error)), "warning")]))
            self._hint.display = True
        else:
            await self.close_with(outcome)


class ChoiceDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,q,exclamation_mark", "close", priority=True),
        *(Binding(key, f"choose({key!r})", priority=True) for key in ascii_letters if key != "q"),
        Binding("ctrl+c", "interrupt", priority=True),
    ]

    def __init__(self, question: ChoiceRequest, on_close: OnClose) -> None:
        super().__init__(on_close)
        self._question = question

    def compose(self) -> ComposeResult:
        choices: list[Span] = []
        for choice in self._question.choices:
            choices += [(choice.key, "key"), (f" {choice.label}  ", "")]
        with Vertical(classes="box") as box:
            box.border_title = Text(self._question.title)
            yield Static(Text("\n\n".join(map(clean, self._question.paragraphs)) + "\n"))
            yield Static(to_rich_text([*choices, ("Esc", "key"), (" close", "")]))

    async def action_choose(self, key: str) -> None:
        for choice in self._question.choices:
            if key in (choice.key, choice.key.upper()):
                await self.close_with(choice.choose())

    async def action_interrupt(self) -> None:
        """Ctrl-C twice always ends the program."""
        await self.close_with(Control.QUIT if self._question.is_before_quitting else None)


class ListDialog(Dialog):
    """A list with a line of input that narrows it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", priority=True),
        Binding("down,ctrl+n", "move(1)", priority=True),
        Binding("up,ctrl+p", "move(-1)", priority=True),
        Binding("pagedown", "move_by_pages(1)", priority=True),
        Binding("pageup", "move_by_pages(-1)", priority=True),
    ]

    def __init__(self, on_close: OnClose) -> None:
        super().__init__(on_close)
        self._input = TextInput()
        self._list = PaneWidget("choices")
        self._list.can_focus = False
        self._state = CursorState()
        self._content = self.build("", 70)

    def build(self, query: str, width: int) -> Content:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(classes="list"):
            yield self._list
            yield self._input

    def on_mount(self) -> None:
        self._show(self._state)

    @property
    def _view(self) -> PaneView:
        return PaneView.of(self._content, self._state, self._list.size.height or 1)

    def _show(self, state: CursorState) -> None:
        self._state = state
        self._list.show(self._view, active=True)

    def _rebuild(self) -> None:
        self._content = self.build(self._input.value, (self._list.size.width or 72) - 1 - GUTTER)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._rebuild()
        self._show(CursorState())

    def on_pane_widget_resized(self) -> None:
        self._rebuild()
        self._show(self._state)

    def on_pane_widget_scrolled(self, event: PaneWidget.Scrolled) -> None:
        self._show(self._view.with_scroll(event.scroll))

    async def on_pane_widget_clicked(self, event: PaneWidget.Clicked) -> None:
        view = self._view
        cursor = self._content.cursor_at(event.x, view.line_at(max(event.y, 0)), 0, view.cursor)
        if cursor:
            self._show(view.with_cursor(cursor))
        if cursor and event.is_double:
            await self.action_accept()

    def action_move(self, lines: int) -> None:
        self._show(self._view.with_move(lines))

    def action_move_by_pages(self, pages: float) -> None:
        self.action_move(int(pages * self._view.height))

    async def action_accept(self) -> None:
        row = self._view.row
        await self.close_with(row.link if row else None)


class PickerDialog(ListDialog):
    def __init__(self, picker: Picker, on_close: OnClose) -> None:
        self._picker = picker
        super().__init__(on_close)
        self._input.border_title = Text(clean(picker.title))
        self._input.border_subtitle = Text("Enter accepts · Esc cancels")

    def build(self, query: str, width: int) -> Content:
        return self._picker.build(query)


class HelpDialog(ListDialog):
    """Any key that it lists works here too, and closes it."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings_for(key for key in KEYS.values() if key not in (keys.FOLLOW, keys.ESCAPE))
    ]

    def __init__(self, pages: Help, on_close: OnClose) -> None:
        self._pages = pages
        self._opened: frozenset[RowKey] = frozenset()
        super().__init__(on_close)
        self._input.display = False

    def build(self, query: str, width: int) -> Content:
        return self._pages.build(query, width, self._opened)

    def _toggle_fold(self) -> bool:
        """Returns whether the cursor is on one."""
        view = self._view
        if view.cursor is None or view.cursor.row.fold is None:
            return False
        self._opened ^= {view.cursor.row.fold}
        self._rebuild()
        self._show(view.with_cursor(view.cursor)._replace(scroll=view.cursor.line))
        return True

    async def action_accept(self) -> None:
        if not self._toggle_fold():
            await super().action_accept()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the filter is typed, only the arrows and pages are the list's."""
        is_move = parameters[:1] in [(key.action,) for key in (keys.UP, keys.DOWN)]
        return action != "run" or not self._input.display or is_move

    async def action_run(self, action: str) -> None:
        key = KEYS[action]
        if key in _MOVES:
            self.action_move(_MOVES[key])
        elif key in _PAGE_MOVES:
            self.action_move_by_pages(_PAGE_MOVES[key])
        elif key == keys.FILTER:
            self._input.display = True
            self.set_focus(self._input)
        elif key in (keys.HELP, keys.BACK, keys.QUIT):
            await self.close_with(None)
        elif key in (keys.LEFT, keys.RIGHT, keys.FOLD):
            self._toggle_fold()
        else:
            await self.close_with(RunAction(action))
