"""The palette: every action, by name."""

import re
from collections.abc import Sequence

from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import Row, RowKey, note
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.requests import Picker

_KEY_WIDTH = 10


def _rank(key: Key, query: str) -> int | None:
    """An action's own name counts for more than words in its description."""
    name = f"{key.label} {key.action}".lower()
    if name.startswith(query):
        return 0
    for rank, text in enumerate((name, f"{name} {key.meaning.lower()}"), 1):
        if all(word in text for word in query.split()):
            return rank
    scattered = "".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in query)
    return 3 if re.match(scattered, key.label) else None


def pick_action(keys: Sequence[Key]) -> Picker:
    def build(query: str) -> Listing:
        wanted = query.strip().lower()
        ranks = {key: rank for key in keys if (rank := _rank(key, wanted)) is not None}
        rows = [
            Row(
                [(str(key).ljust(_KEY_WIDTH), "key"), (key.meaning, "")],
                key=RowKey(key.action),
                link=RunAction(key.action),
            )
            for key in sorted(ranks, key=ranks.__getitem__)
        ]
        return Listing(rows or [note("Nothing matches.")], Caption())

    return Picker("Run an action", build)
