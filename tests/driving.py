"""The explorer as a user has it: keys in, the screen's text out."""

import asyncio
import time
from contextlib import AsyncExitStack

from textual import events
from textual.geometry import Region
from textual.keys import _character_to_key

from incmap_tui.explorer.background.tasks import Pacer
from incmap_tui.explorer.screens.changes import ChangesScreen
from incmap_tui.explorer.state.load_messages import report_load_problems
from incmap_tui.explorer.state.planner import Planner
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.settings import Settings
from incmap_tui.sources.load_all import load_all
from incmap_tui.tui.app import ExplorerApp

OPEN_USERS = []


def explorer_on(*paths, plan=None, against=None, blocking=True, **settings):
    """Loaded in this process; a reload goes through the real indexer."""
    explorer = Explorer(
        [str(path) for path in paths],
        Settings(**{"use_cache": False, **settings}),
        Planner(plan and str(plan)),
        Pacer(blocking=blocking),
        against and ChangesScreen(str(against)),
    )
    if paths:
        adopt(explorer, load_all(explorer.loader.paths, explorer.settings))
    return explorer


def adopt(explorer, project):
    explorer.adopt(explorer.prepare(project, explorer.settings))
    report_load_problems(explorer)


class User:
    def __init__(self, *paths, size=(120, 40), **options):
        self.explorer = explorer_on(*paths, **options)
        self.app = ExplorerApp(self.explorer)
        self._runner, self._stack = asyncio.Runner(), AsyncExitStack()
        OPEN_USERS.append(self)
        self.pilot = self.run(self._stack.enter_async_context(self.app.run_test(size=size)))
        self.settle()

    def run(self, coroutine):
        return self._runner.run(coroutine)

    def close(self):
        """Raises what crashed the app, if anything did."""
        try:
            self.run(self._stack.aclose())
        finally:
            self.explorer.close()
            self._runner.close()

    async def _settle(self):
        for _ in range(4):  # a layout resizes panes, whose new rows may need another
            if self.app.is_running and not self.has_quit:
                await self.pilot.pause(0)
        for _ in range(20):
            if self.app.is_running and not self.has_quit and self._footer_is_behind():
                await self.pilot.pause(0)

    def _footer_is_behind(self):
        """A new one is made in several steps."""
        screen = self.app.screen
        if screen is not self.app.main_screen:
            return False
        shown = [key.description for key in screen.query("FooterKey") if key.region]
        return shown != [key.label for key in screen.query_one("Footer").keys]

    def settle(self):
        self.run(self._settle())
        return self

    def refresh(self):
        """After a test has changed the explorer behind the app's back."""
        self.app.post_message(self.app.BackgroundUpdate())
        return self.settle()

    def _post(self, key):
        name = key if len(key) > 1 or key.isalnum() else _character_to_key(key)
        character = " " if key == "space" else key if len(key) == 1 else None
        self.app.post_message(events.Key(name, character))

    def burst(self, keys):
        """In one read. `inside` and `outside` are clicks in the middle and in a corner."""
        width, height = self.app.size
        places = {"inside": (width // 2, height // 2), "outside": (0, height - 2)}
        for key in keys.split():
            if key in places:
                for kind in (events.MouseDown, events.MouseUp):
                    self.app.post_message(kind(None, *places[key], 0, 0, 1, False, False, False))
            else:
                self._post(key)
        return self.settle().settle()

    def _send(self, keys):
        for key in keys:
            self._post(key)
            self.app.main_screen._last_move = 0.0  # so that no key counts as held
            self.settle()
        return self

    def press(self, keys):
        return self._send(keys.split())

    def type(self, text):
        """All at once, as a fast typist or a slow link delivers it."""
        for character in text:
            name = character if character.isalnum() else _character_to_key(character)
            self.app.post_message(events.Key(name, character))
        return self.settle()

    def answer(self, text):
        return self.press("ctrl+u").type(str(text)).press("enter")

    def run_action(self, name):
        return self.type(":" + name).press("enter")

    def jump(self, name):
        return self.type("f" + name).press("enter")

    def select(self, text):
        return self.type("/" + text).press("enter escape")

    def resize(self, width, height):
        self.run(self.pilot.resize_terminal(width, height))
        return self.settle()

    def click(self, selector, offset, times=1):
        self.run(self.pilot.click(selector, offset=offset, times=times))
        return self.settle()

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.screen
            self.run(asyncio.sleep(0.02))
        return self.settle()

    def wait_for(self, text):
        return self.wait_until(lambda: text in self.screen)

    def wait_for_load(self):
        return self.wait_until(lambda: self.explorer.loader.progress is None)

    @property
    def has_quit(self):
        return self.app._exit

    @property
    def lines(self):
        async def render():
            return [strip.text for strip in self.app.screen._compositor.render_strips()]

        return self.run(render())

    @property
    def screen(self):
        return "\n".join(line.rstrip() for line in self.lines)

    def pane_lines(self, name):
        widget = self.app.main_screen.query_one("#" + name)

        async def render():
            return [strip.text for strip in widget.render_lines(Region(0, 0, *widget.region.size))]

        return self.run(render())

    def pane(self, name):
        """Its text as one line, so that wrapping does not matter."""
        return " ".join(" ".join(line.strip("│") for line in self.pane_lines(name)).split())

    @property
    def cursor(self):
        """The name of the file under the cursor."""
        return self.explorer.workspace.graph.labels[self.explorer.row.node]
