"""Every screen of the main pane. A new one needs a line here, a name in `Screen`, and a key."""

from importlib import import_module
from typing import NamedTuple

from incmap_tui.views.navigation import Place, Screen
from incmap_tui.views.rows import Listing
from incmap_tui.views.session import Session


class Answer(NamedTuple):
    title: str
    builder: str  # in `views.answers`; imported on first use, to keep it out of the launch
    has_detail: bool = True

    def build(self, session: Session, place: Place, width: int) -> Listing:
        module, _, function = self.builder.partition(".")
        build = getattr(import_module(f"incmap_tui.views.answers.{module}"), function)
        listing: Listing = build(session, place, width)
        return listing


ANSWERS: dict[Screen, Answer] = {
    "why": Answer("Why", "why.build"),
    "summary": Answer("Summary", "summary.build"),
    "top": Answer("Heaviest", "top.build"),
    "cuts": Answer("Cuts", "cuts.build"),
    "cycles": Answer("Cycles", "cycles.build"),
    "dirs": Answer("Folders", "dirs.build"),
    "changes": Answer("Changes", "changes.build"),
    "holders": Answer("Maps", "lookups.holders"),
    "find": Answer("Jump", "lookups.find"),
    "sources": Answer("Sources", "sources.build", has_detail=False),
    "help": Answer("Help", "help.build", has_detail=False),
}
