"""The Textual app."""

import asyncio
import gc
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar, cast

from textual import events
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.binding import BindingType
from textual.message import Message

from incmap_tui.model.errors import UserError
from incmap_tui.ui.editor import editor_command
from incmap_tui.ui.palette import Palette
from incmap_tui.ui.region_view import RegionView
from incmap_tui.views import controls, effects, frame
from incmap_tui.views.explorer import Explorer
from incmap_tui.views.loader import Loader
from incmap_tui.views.navigation import Pane


class ExplorerApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "incmap-tui"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = []  # views/keys.py has them

    class Changed(Message):
        """Background work has news. Posting a message is safe from any thread."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, ExplorerApp.Changed)

    def __init__(
        self, explorer: Explorer, loader: Loader | None = None, palette: Palette | None = None
    ) -> None:
        super().__init__(ansi_color=True)
        self.explorer = explorer
        self.failure: UserError | None = None  # why nothing could be loaded
        self._loader = loader
        self._views = {name: RegionView(name, palette or Palette()) for name in frame.REGIONS}
        self._editor: subprocess.Popen[bytes] | None = None

    def compose(self) -> ComposeResult:
        self.explorer.size = self.size
        self.explorer.jobs.give_way()
        self._paint()  # before mounting, so that the first layout is the final one
        yield from self._views.values()

    def on_mount(self) -> None:
        if not self.is_headless:
            loop = asyncio.get_running_loop()
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                signal.signal(number, lambda number, _: self._on_signal(loop, number))
        self.call_after_refresh(self._after_first_paint)

    def _after_first_paint(self) -> None:
        gc.freeze()
        self.explorer.jobs.on_change = self._wake
        if self._loader:
            self._loader.listen(self._wake)
        self._wake()

    def _wake(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self.post_message(self.Changed())

    def _on_signal(self, loop: asyncio.AbstractEventLoop, number: int) -> None:
        if self._editor:
            if number == signal.SIGINT:
                return  # Ctrl-C belongs to the editor
            self._editor.terminate()
        loop.call_soon_threadsafe(lambda: self.exit(return_code=128 + number))

    def on_explorer_app_changed(self) -> None:
        try:
            if self._loader:
                self._loader.catch_up()
        except UserError as error:
            self.failure = error
            self.exit(return_code=2)
        self._paint()

    def on_resize(self, event: events.Resize) -> None:
        if event.size != self.explorer.size:
            self.explorer.size = event.size
            self._paint()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        key = event.character if event.is_printable and event.character else event.key
        if key == "ctrl+z" and not self.explorer.prompt:
            self.action_suspend_process()
        else:
            self._act(lambda: controls.press(self.explorer, key))

    def on_paste(self, event: events.Paste) -> None:
        self._act(lambda: controls.paste(self.explorer, event.text))

    def on_region_view_clicked(self, event: RegionView.Clicked) -> None:
        self._act(
            lambda: controls.click(
                self.explorer, cast(Pane, event.region), event.y, double=event.double
            )
        )

    def on_region_view_wheeled(self, event: RegionView.Wheeled) -> None:
        self._act(lambda: controls.wheel(self.explorer, cast(Pane, event.region), event.step))

    def _act(self, handle: Callable[[], effects.Effect | None]) -> None:
        match handle():
            case effects.Quit():
                self.exit()
                return
            case effects.Copy(text):
                self.copy_to_clipboard(text)
            case effects.Edit(file, line):
                self._edit(file, line)
            case effects.Reload(also) if self._loader:
                self._loader.reload(also)
            case effects.StopIndexing() if self._loader:
                self._loader.stop()
        self._paint()

    def _edit(self, file: str, line: int) -> None:
        try:
            command = editor_command(file, line)
            with self.suspend():
                try:
                    with subprocess.Popen(command) as self._editor:
                        self._editor.wait()
                except OSError as error:  # caught in here so that the screen is taken back
                    self.explorer.say(
                        f"Cannot start {command[0]}: {error.strerror}. Set $EDITOR.", "warning"
                    )
                self._editor = None
        except (UserError, SuspendNotSupported) as error:
            self.explorer.say(str(error), "warning")

    def _paint(self) -> None:
        regions = frame.draw(self.explorer)
        for name, view in self._views.items():
            view.show(regions.get(name))
