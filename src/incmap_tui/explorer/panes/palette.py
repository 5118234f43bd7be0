"""The palette: the actions, by name."""

import re
from collections.abc import Sequence

from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Style
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import Row, RowKey, note
from incmap_tui.explorer.interface.keys import Key, spell
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.requests import Picker

_KEY_WIDTH = 4
_OTHER_WORDS = {  # by action: what people type for it, besides the words that it shows
    "cuts": "unneeded unnecessary remove split forward declare iwyu",
    "unincluded": "orphans dead",
    "names": "symbols declarations users",
    "heaviest": "added size largest biggest expensive slow cost",
    "folders": "layers directories modules architecture matrix dsm rules structure",
    "cycles": "modules circular loops",
    "changes": "affected tests impact rebuild branch diff compare since git",
    "includers": "dependents users reverse rdeps impact",
    "sources": "warnings errors problems incomplete",
    "why": "path reason",
    "find": "search jump goto",
    "save": "export",
    "exclude": "ignore vendored",
    "reload": "refresh",
    "quit": "exit",
}


def _rank(key: Key, query: str) -> int | None:
    """An action's own name counts for more than words in its description."""
    name = f"{key.label} {key.action}".lower()
    if name.startswith(query):
        return 0
    others = _OTHER_WORDS.get(key.action, "")
    for rank, text in enumerate((name, f"{name} {others}", f"{name} {others} {key.meaning}"), 1):
        if all(word in text.lower() for word in query.split()):
            return rank
    scattered = "".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in query)
    return 4 if re.match(scattered, key.label) else None


def _rows(keys: Sequence[Key], query: str, style: Style) -> list[Row]:
    ranks = {key: rank for key in keys if (rank := _rank(key, query)) is not None}
    return [
        Row(
            [(spell(key.shortest).ljust(_KEY_WIDTH), "key"), (key.meaning, style)],
            key=RowKey(key.action),
            link=RunAction(key.action),
        )
        for key in sorted(ranks, key=ranks.__getitem__)
    ]


def pick_action(offered: Sequence[Key], others: Sequence[Key]) -> Picker:
    """The `others` cannot work on this input. A search shows them, and running one says why."""

    def build(query: str) -> Listing:
        wanted = query.strip().lower()
        rows = _rows(offered, wanted, "")
        if wanted and (more := _rows(others, wanted, "dim")):
            rows += [note("Not for this input:"), *more]
        return Listing(rows or [note("Nothing matches.")], Caption())

    return Picker("Run an action", build)
