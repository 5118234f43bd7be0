"""The Textual app: it fulfils the explorer's requests, and keeps keys in order."""

import asyncio
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

from textual import events
from textual.app import App, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.message import Message
from textual.widgets import Input

from incmap_tui.analysis.why import import_networkx_ahead
from incmap_tui.explorer.actions.plan import offer_unsaved_plan
from incmap_tui.explorer.actions.table import carry_out
from incmap_tui.explorer.bars.help_text import Help
from incmap_tui.explorer.interface.requests import (
    ActionResult,
    ChoiceRequest,
    Control,
    Copy,
    OpenEditor,
    Picker,
    Prompt,
    Request,
)
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.errors import UserError
from incmap_tui.tui.driver import TolerantDriver
from incmap_tui.tui.editor import editor_command
from incmap_tui.tui.main_screen import HEIGHT_CLASSES, WIDTH_CLASSES, MainScreen
from incmap_tui.tui.theme import THEME, AsciiFilter

_UPDATE_DELAY = 0.05  # seconds; enough for a key's repaint
_NETWORKX_DELAY = 0.15  # seconds; enough for the first screen to be complete


class ExplorerApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "incmap-tui"
    ENABLE_COMMAND_PALETTE = False  # Textual's loses keys that are typed ahead
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = WIDTH_CLASSES
    VERTICAL_BREAKPOINTS = HEIGHT_CLASSES
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+l", "repaint", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", show=False, priority=True),
    ]

    class BackgroundUpdate(Message):
        """From background work. Posting a message is safe from any thread."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, ExplorerApp.BackgroundUpdate)

    def __init__(self, explorer: Explorer, ascii_filter: AsciiFilter | None = None) -> None:
        self._ascii_filter = ascii_filter
        super().__init__(driver_class=TolerantDriver, ansi_color=True)
        self.register_theme(THEME)
        self.set_reactive(App.theme, THEME.name)
        self.stylesheet.set_variables(self.get_css_variables())
        self.animation_level = "none"
        self.explorer = explorer
        self.failure: UserError | None = None  # why nothing could be loaded
        self.is_leaving = False  # from then on Textual can mount nothing, so keys are dropped
        self.has_crashed = False
        self._editor: subprocess.Popen[bytes] | None = None
        self._key_is_waiting = False

    def get_default_screen(self) -> MainScreen:
        self.main_screen = MainScreen(self.explorer, self._fulfil)
        return self.main_screen

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = super().get_line_filters()
        return [*filters, self._ascii_filter] if self._ascii_filter else filters

    def on_mount(self) -> None:
        if not self.is_headless:
            loop = asyncio.get_running_loop()
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                signal.signal(number, lambda number, _: self._on_signal(loop, number))
        self.app_resume_signal.subscribe(self, lambda _: self.action_repaint())
        self.call_after_refresh(self._start_background_work)

    def _start_background_work(self) -> None:
        if not self.is_headless:
            self.set_timer(_NETWORKX_DELAY, self._preload_networkx)
        self.explorer.pacer.on_change = self._post_update
        self.explorer.loader.listen()
        self._post_update()

    def _preload_networkx(self) -> None:
        """The user looks at the first screen for a moment before pressing a key."""
        threading.Thread(target=import_networkx_ahead, daemon=True).start()

    def note_key_read(self) -> None:
        """On the reader's thread, so that nothing else gets in ahead of the key."""
        self._key_is_waiting = True
        self.explorer.pacer.note_key()

    def note_hang_up(self) -> None:
        self.call_later(self.exit, return_code=128 + signal.SIGHUP)

    def exit(self, result: None = None, return_code: int = 0, message: Any = None) -> None:
        self.is_leaving = True
        super().exit(result, return_code, message)

    def post_display_hook(self) -> None:
        self.explorer.pacer.note_repaint()

    def _post_update(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self.post_message(self.BackgroundUpdate())

    async def on_explorer_app_background_update(self) -> None:
        if self._key_is_waiting:
            self.set_timer(_UPDATE_DELAY, self._post_update)
            return
        self.explorer.pacer.expect_repaint()
        try:
            self.explorer.loader.catch_up()
        except UserError as error:
            self.failure = error
            self.exit(return_code=2)
        try:
            self.explorer.workspace.proof_queue.catch_up()
        except UserError as error:
            self.explorer.show_message(str(error), "warning")
        if self.is_leaving:
            return
        self.main_screen.show_update()
        if question := offer_unsaved_plan(self.explorer):
            await self._open_dialog(question)

    def _on_signal(self, loop: asyncio.AbstractEventLoop, number: int) -> None:
        if self._editor:
            if number == signal.SIGINT:
                return  # Ctrl-C belongs to the editor
            self._editor.terminate()
        loop.call_soon_threadsafe(lambda: self.exit(return_code=128 + number))

    def panic(self, *renderables: Any) -> None:
        super().panic(*renderables)
        self.has_crashed = True  # Textual leaves the exit code at 0 when its input thread fails

    async def on_event(self, event: events.Event) -> None:
        if self.is_leaving and isinstance(event, events.InputEvent | events.Paste):
            return
        is_typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if is_typed:
            self._key_is_waiting = False
        if is_typed and isinstance(event, events.Key) and event.key == "ctrl+j":
            # Until the explorer has the terminal, that turns each Enter into a line feed.
            event = events.Key("enter", "\r")
        await super().on_event(event)
        if is_typed and isinstance(self.focused, Input):
            # Keys typed ahead must find the input, and whatever follows it, up to date.
            for node in self.focused.ancestors_with_self[:-1]:
                handled = asyncio.Event()
                if node.call_later(handled.set):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(handled.wait(), 1)

    def action_repaint(self) -> None:
        self.screen.refresh(layout=True)

    async def _fulfil(self, request: Request) -> None:
        if self.is_leaving:
            return
        match request:
            case Control.QUIT:
                self.exit()
            case Control.SUSPEND:
                self.action_suspend_process()
            case Control.REPAINT:
                self.action_repaint()
            case Control.FILTER:
                await self.main_screen.start_filter()
            case Copy(text):
                self.copy_to_clipboard(text)
            case OpenEditor(file, line):
                self._edit(file, line)
            case _:
                await self._open_dialog(request)

    async def _open_dialog(self, request: Request) -> None:
        from incmap_tui.tui import dialogs  # the first paint needs none

        close = self._close_dialog
        match request:
            case Prompt():
                await self.push_screen(dialogs.PromptDialog(request, close))
            case ChoiceRequest():
                await self.push_screen(dialogs.ChoiceDialog(request, close))
            case Picker():
                await self.push_screen(dialogs.PickerDialog(request, close))
            case Control.HELP:
                screen, workspace = self.explorer.place.screen, self.explorer.workspace
                await self.push_screen(dialogs.HelpDialog(Help(screen, workspace), close))
        if self.screen.AUTO_FOCUS != "" and (inputs := self.screen.query(Input)):
            self.screen.set_focus(inputs.first())

    async def _close_dialog(self, outcome: ActionResult) -> None:
        self.pop_screen()
        message = self.explorer.message

        def act() -> ActionResult:
            self.explorer.message = message  # a prompt's own word stands
            return carry_out(self.explorer, outcome)

        await self.main_screen.act(act)

    def _edit(self, file: str, line: int) -> None:
        try:
            command = editor_command(file, line)
            with self.suspend():
                try:
                    with subprocess.Popen(command) as self._editor:
                        self._editor.wait()
                except OSError as error:  # caught in here so that the screen is taken back
                    text = f"Cannot start {command[0]}: {error.strerror}. Set $EDITOR."
                    self.explorer.show_message(text, "warning")
                self._editor = None
        except (UserError, SuspendNotSupported) as error:
            self.explorer.show_message(str(error), "warning")
        self.main_screen.update_frame()
