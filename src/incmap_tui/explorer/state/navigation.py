"""Where the user is and has been: plain values with pure transitions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from incmap_tui.explorer.content.base import CursorState
from incmap_tui.explorer.content.rows import RowKey
from incmap_tui.explorer.interface.screen import Pane, Screen, Subject

_MAX_HISTORY = 500


class Place(NamedTuple):
    """One screen as the user left it."""

    screen: Screen
    focus: Pane = Pane.MAIN
    toggled: frozenset[RowKey] = frozenset()  # folds that are not as they began
    tree: CursorState = CursorState()
    main: CursorState = CursorState()
    detail: CursorState = CursorState()

    def state_of(self, pane: Pane) -> CursorState:
        state: CursorState = getattr(self, pane)
        return state

    def with_state(self, pane: Pane, state: CursorState) -> Place:
        if pane == Pane.TREE:
            return self._replace(tree=state)
        return self._replace(main=state) if pane == Pane.MAIN else self._replace(detail=state)

    @property
    def has_tree(self) -> bool:
        return Pane.TREE in self.screen.panes


class History(NamedTuple):
    current: Place
    behind: tuple[Place, ...] = ()
    ahead: tuple[Place, ...] = ()

    def with_current(self, place: Place) -> History:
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

    def latest_first(self) -> Iterator[Place]:
        yield self.current
        yield from reversed(self.behind)

    def subjects(self) -> Iterator[Subject]:
        return (place.screen.subject for place in self.latest_first() if place.screen.subject)
