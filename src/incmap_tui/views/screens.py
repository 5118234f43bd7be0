"""Every screen of the main pane. A new one needs a line here, a name in `Screen`, and a key."""

from collections.abc import Callable
from typing import NamedTuple

from incmap_tui.views.answers import (
    changes,
    cuts,
    cycles,
    dirs,
    help,
    lookups,
    sources,
    summary,
    top,
    why,
)
from incmap_tui.views.navigation import Place, Screen
from incmap_tui.views.rows import Listing
from incmap_tui.views.session import Session


class Answer(NamedTuple):
    title: str
    build: Callable[[Session, Place, int], Listing]
    has_detail: bool = True


ANSWERS: dict[Screen, Answer] = {
    "why": Answer("Why", why.build),
    "summary": Answer("Summary", summary.build),
    "top": Answer("Heaviest", top.build),
    "cuts": Answer("Cuts", cuts.build),
    "cycles": Answer("Cycles", cycles.build),
    "dirs": Answer("Folders", dirs.build),
    "changes": Answer("Changes", changes.build),
    "holders": Answer("Maps", lookups.holders),
    "find": Answer("Jump", lookups.find),
    "sources": Answer("Sources", sources.build, has_detail=False),
    "help": Answer("Help", help.build, has_detail=False),
}
