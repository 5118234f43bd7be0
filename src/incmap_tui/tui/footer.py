"""Textual's footer. Building one takes longer than a repaint, so the last few are kept."""

from collections.abc import Sequence
from typing import Any

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer
from textual.widgets._footer import FooterKey

from incmap_tui.explorer.interface.keys import Key
from incmap_tui.tui.bindings import binding_for

FOOTERS_KEPT = 4


class _FixedFooter(Footer):
    def __init__(self, keys: tuple[Key, ...]) -> None:
        super().__init__(compact=True)
        self._keys = keys
        self.display = False

    def compose(self) -> ComposeResult:
        for key in self._keys:
            binding = binding_for(key, key.shortest)
            yield FooterKey(binding.key, str(key), key.label, binding.action, classes="-compact")

    def bindings_changed(self, screen: Screen[Any]) -> None:
        """Textual would build it again with each move of the focus."""


class FooterSwitcher(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.wanted: tuple[Key, ...] = ()
        self._footers: dict[tuple[Key, ...], Footer] = {}  # least recently shown first

    def show(self, keys: Sequence[Key]) -> None:
        if tuple(keys) == self.wanted:
            return
        self.wanted = tuple(keys)
        if self.wanted in self._footers:
            self._switch()
        else:
            self.call_after_refresh(self._build)  # the panes go first

    async def _build(self) -> None:
        keys = self.wanted
        if keys not in self._footers:
            footer = _FixedFooter(keys)
            await self.mount(footer)
            self._footers[keys] = footer
        if keys == self.wanted:  # a key may have come meanwhile
            self._switch()

    def _switch(self) -> None:
        self._footers[self.wanted] = self._footers.pop(self.wanted)
        for keys, footer in self._footers.items():
            footer.display = keys == self.wanted
        for keys in list(self._footers)[:-FOOTERS_KEPT]:
            self._footers.pop(keys).remove()
