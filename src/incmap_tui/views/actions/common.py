"""Steps that several keys share."""

from dataclasses import replace

from incmap_tui.loading.discovery import map_beside
from incmap_tui.views.effects import Effect, Reload
from incmap_tui.views.explorer import Explorer
from incmap_tui.views.navigation import Place


def open_place(explorer: Explorer, place: Place) -> Effect | None:
    current = explorer.place
    if place.screen == "map" and current.screen == "map":
        place = replace(place, variant=current.variant)
    explorer.visit(place)
    return load_map_beside(explorer)


def load_map_beside(explorer: Explorer) -> Effect | None:
    """Where single maps were named, the one that is wanted now may lie next to them."""
    place = explorer.place
    site, node = explorer.session.site, explorer.session.node(place.subject)
    if place.screen != "map" or node is None or site.graph.is_external(node):
        return None
    folder = site.folders[site.folder_index(node)]
    if folder.browsed or site.own_drawing(node, place.direction) is not None:
        return None
    beside = map_beside(folder.path, site.graph.stems[node], included_by=bool(place.direction))
    return Reload(beside) if beside else None


def node_under_cursor(explorer: Explorer) -> int | None:
    row = explorer.row
    node = row.node if row else None
    if node is None:
        explorer.say("Put the cursor on a named file first.", "dim")
    return node


def leave_help(explorer: Explorer) -> None:
    if explorer.place.screen == "help":
        explorer.history = explorer.history.close()
