"""Changing how a screen shows what it has."""

from dataclasses import replace

from incmap_tui.explorer.actions import Action
from incmap_tui.explorer.content.base import CursorState
from incmap_tui.explorer.content.rows import RowKey
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.requests import Hint
from incmap_tui.explorer.interface.screen import Pane, Screen
from incmap_tui.explorer.panes.node_rows import NODES
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.explorer.screens.nodes import NodesScreen
from incmap_tui.explorer.state.session import Explorer


def _show_instead(explorer: Explorer, screen: Screen) -> None:
    """In the node list the cursor stays on its file; a re-sorted answer starts at its top."""
    place, row = explorer.place, explorer.panes[Pane.MAIN].row
    key = RowKey(NODES, row.key.subject) if row and row.key and row.item is not None else None
    explorer.place = place._replace(screen=screen, main=CursorState(key, filter=place.main.filter))
    explorer.last_visited[type(screen)] = screen


def vary(explorer: Explorer) -> None:
    if screen := explorer.place.screen.next_mode(explorer.workspace):
        _show_instead(explorer, screen)


def sort(explorer: Explorer) -> None:
    if (screen := explorer.place.screen.next_order(explorer.workspace)) is None:
        raise Hint("This screen has one order.")
    _show_instead(explorer, screen)


def toggle_full_graph(explorer: Explorer) -> None:
    screen, workspace = explorer.place.screen, explorer.workspace
    if not isinstance(screen, NodesScreen):
        return
    has_drawing = ResolvedSubject(workspace, screen.root).drawing is not None
    is_drawn, can_unfold = screen.shows_drawing(workspace), workspace.graph.has_system_headers
    if not (has_drawing or can_unfold):
        raise Hint("This is the full graph already.")
    if can_unfold and not is_drawn:
        # After Doxygen's drawing and the build's graph comes that graph unfolded.
        screen = replace(screen, full=not screen.unfolded, unfolded=not screen.unfolded)
    else:
        screen = replace(screen, full=is_drawn)
    _show_instead(explorer, screen)


def toggle_foreign(explorer: Explorer) -> None:
    explorer.hide_foreign = not explorer.hide_foreign


ACTIONS: dict[keys.Key, Action] = {
    keys.VARY: vary,
    keys.SORT: sort,
    keys.FULL: toggle_full_graph,
    keys.HIDE: toggle_foreign,
}
