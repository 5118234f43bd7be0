"""Where the user is and has been: plain values with pure transitions."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from incmap_tui.model.graph import Direction

Pane = Literal["tree", "main", "detail"]
Screen = Literal[
    "map", "why", "summary", "top", "cuts", "cycles", "dirs", "changes", "holders", "sources",
    "help", "find",
]  # fmt: skip
GROUPINGS = ("rows", "depth", "tree")
SITE, MAP = "site", "map"  # what the changes screen compares with: the first of its args
ASK_FOR_PATH = "ask for the old site"  # the key of its row that opens a prompt
_MAX_HISTORY = 500


class Spot(NamedTuple):
    """A pane's cursor. The key finds its row again when the list has changed."""

    key: Hashable = None
    row: int = 0
    scroll: int = 0
    filter: str = ""


_START = Spot()


@dataclass(frozen=True)
class Place:
    """One screen as the user left it: what it shows, and each pane's cursor."""

    screen: Screen = "map"
    subject: str = ""  # a node's key, or that of a drawing
    direction: Direction = Direction.INCLUDES
    args: tuple[str, ...] = ()  # what else the screen is about
    variant: int = 0  # the grouping, sort order or depth that `v` steps through
    full: bool = False  # the whole graph, not Doxygen's drawing
    toggled: frozenset[Hashable] = frozenset()  # folds that are not as they began
    focus: Pane = "main"
    tree: Spot = _START
    main: Spot = _START
    detail: Spot = _START

    def spot(self, pane: Pane) -> Spot:
        spot: Spot = getattr(self, pane)
        return spot

    @property
    def content(self) -> Hashable:
        """All that decides the main pane's rows."""
        return (
            self.screen,
            self.subject,
            self.direction,
            self.args,
            self.variant,
            self.full,
            self.toggled,
        )


class History(NamedTuple):
    current: Place
    behind: tuple[Place, ...] = ()
    ahead: tuple[Place, ...] = ()

    def amend(self, place: Place) -> History:
        return self._replace(current=place)

    def visit(self, place: Place) -> History:
        return History(place, (*self.behind[-_MAX_HISTORY:], self.current))

    def back(self) -> History:
        if not self.behind:
            return self
        return History(self.behind[-1], self.behind[:-1], (self.current, *self.ahead))

    def forward(self) -> History:
        if not self.ahead:
            return self
        return History(self.ahead[0], (*self.behind, self.current), self.ahead[1:])

    def overlay(self, place: Place) -> History:
        """For help and search, which leave the way forward as it is."""
        return self.visit(place)._replace(ahead=self.ahead)

    def close(self) -> History:
        """Back, and forget the place that was left."""
        return self.back()._replace(ahead=self.ahead)

    def last_map(self) -> Place:
        return next(
            (p for p in (self.current, *reversed(self.behind)) if p.screen == "map"), Place()
        )


def scroll_for(row: int, scroll: int, height: int, length: int) -> int:
    """Keep the row in view by half-page jumps, which send a tenth of what row steps do."""
    if not scroll <= row < scroll + height:
        scroll = row - height // 2
    return max(0, min(scroll, length - height))
