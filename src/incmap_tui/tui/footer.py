"""Textual's footer, built again only when its keys change."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.screen import Screen
from textual.widgets import Footer

from incmap_tui.explorer.interface.keys import Key
from incmap_tui.tui.bindings import binding_for


class KeysFooter(Footer):
    """Its screen must give `shown_bindings` as its `active_bindings`."""

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__(compact=True)
        super().bindings_changed(screen)  # or else it would be empty in the first paint
        self.keys: Sequence[Key] = ()
        self._has_new_keys = False

    def show(self, keys: Sequence[Key]) -> None:
        if keys != self.keys:
            self.keys, self._has_new_keys = keys, True
            self.refresh_bindings()

    def shown_bindings(self) -> dict[str, ActiveBinding]:
        shown = {}
        for key in self.keys:
            binding = replace(binding_for(key, key.shortest), show=True, key_display=str(key))
            shown[binding.key] = ActiveBinding(self.screen, binding, enabled=True)
        return shown

    def bindings_changed(self, screen: Screen[Any]) -> None:
        """Textual also calls this for each move of the focus."""
        if not self._has_new_keys:
            return
        self._has_new_keys = False
        super().bindings_changed(screen)
        if not self.app.app_focus:  # Textual would wait, though the window may have been resized
            self.call_after_refresh(self.recompose)

    def compose(self) -> ComposeResult:
        # Each key watches `compact`, and Textual lets go of removed watchers only when it changes.
        self.mutate_reactive(Footer.compact)
        self._has_new_keys = False
        yield from super().compose()
