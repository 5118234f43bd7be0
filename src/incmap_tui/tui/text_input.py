"""Textual's `Input`, made to keep fast typing in order, and to complete paths."""

import os
from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.suggester import Suggester
from textual.widgets import Input

_MAX_LENGTH = 1024


def complete_path(text: str) -> str:
    """As far as all the names that start this way agree."""
    folder, start = os.path.split(os.path.expanduser(text))
    try:
        names = [name for name in os.listdir(folder or ".") if name.startswith(start)]
    except (OSError, ValueError):
        return text
    names = [name for name in names if name.isprintable() and (start or name[0] != ".")]
    completed = text + os.path.commonprefix(names)[len(start) :]  # noqa: RUF071
    is_folder = len(names) == 1 and os.path.isdir(os.path.join(folder, names[0]))
    return completed + "/" if is_folder else completed


class _PathSuggester(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        return complete_path(value)


class TextInput(Input, inherit_bindings=False):
    DEFAULT_CSS = """
    TextInput > .input--cursor, TextInput > .input--selection {
        background: ansi_default !important;
        color: ansi_default !important;
        text-style: reverse !important;
    }
    """
    # An ordinary binding runs after the letters that were typed later; one with priority, at once.
    BINDINGS: ClassVar[list[BindingType]] = [
        *(replace(binding, priority=True) for binding in Binding.make_bindings(Input.BINDINGS)),
        Binding("tab", "complete", show=False, priority=True),
    ]

    def __init__(self, text: str = "", *, is_path: bool = False) -> None:
        super().__init__(
            text,
            suggester=_PathSuggester(use_cache=False, case_sensitive=True) if is_path else None,
            max_length=_MAX_LENGTH,
            select_on_focus=False,
            compact=True,
        )
        self.cursor_blink = False  # it would send bytes while nothing happens

    def action_complete(self) -> None:
        if self.suggester:
            self.value = complete_path(self.value)
            self.action_end()
