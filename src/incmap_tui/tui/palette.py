"""Every action by name, for Textual's command palette."""

from collections.abc import Callable
from functools import partial

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from incmap_tui.explorer.actions.table import KEYS
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.keys import Key

_KEY_WIDTH = 14


class ActionProvider(Provider):
    def _display(self, key: Key, meaning: Content) -> Content:
        return Content.assemble((key.spelled.ljust(_KEY_WIDTH), "bold"), meaning)

    def _command(self, key: Key) -> Callable[[], object]:
        return partial(self.app.run_action, f"run({key.action!r})", self.screen)

    async def discover(self) -> Hits:
        for key in KEYS.values():
            if key != keys.PALETTE:
                yield DiscoveryHit(self._display(key, Content(key.meaning)), self._command(key))

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for key in KEYS.values():
            # An action's own name counts for more than words in its description.
            score = max(2 * matcher.match(key.label), matcher.match(key.meaning))
            if score and key != keys.PALETTE:
                yield Hit(score, self._display(key, Content(key.meaning)), self._command(key))


class ActionPalette(CommandPalette):
    CSS_PATH = "dialogs.tcss"

    def __init__(self) -> None:
        super().__init__([ActionProvider], placeholder="Action…")
