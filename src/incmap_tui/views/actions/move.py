"""The keys that move the cursor, follow links and walk the history."""

import os
from dataclasses import replace

from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Direction
from incmap_tui.views.actions.common import (
    open_place,
)
from incmap_tui.views.effects import Effect, StopIndexing
from incmap_tui.views.explorer import Action, Explorer, Prompt
from incmap_tui.views.layout import pane_order
from incmap_tui.views.links import place_of_edge, place_of_node
from incmap_tui.views.navigation import ASK_FOR_PATH, SITE, Place, Spot
from incmap_tui.views.rows import Row

_FAR = 10**9


def _page(explorer: Explorer, fraction: float) -> None:
    area = explorer.areas()[explorer.place.focus]
    rows = max(1, int((area.height - 2) * abs(fraction)))
    explorer.move_cursor(rows if fraction > 0 else -rows)


def _switch_pane(explorer: Explorer, step: int, *, wrap: bool = True) -> None:
    order = pane_order(explorer.place)
    index = order.index(explorer.place.focus) + step
    if wrap or 0 <= index < len(order):
        explorer.amend(focus=order[index % len(order)])


def fold(explorer: Explorer) -> None:
    row, place = explorer.row, explorer.place
    if row is None or row.fold is None:
        return
    if place.focus == "tree":
        explorer.panes.folds[str(row.fold)] = row.folded
    else:
        explorer.amend(toggled=place.toggled ^ {row.fold})


def _sideways(explorer: Explorer, step: int) -> None:
    row, place = explorer.row, explorer.place
    if (
        row
        and row.fold is not None
        and row.folded == (step > 0)
        and not place.spot(place.focus).filter
    ):
        fold(explorer)
    elif place.focus == "tree" and step < 0 and row:
        above = [] if row.node is None else explorer.panes.tree.folds_above(row.node)
        path = str(row.fold or "").rstrip("/")
        above += [path[: cut + 1] for cut in range(len(path) - 1, 0, -1) if path[cut] == "/"]
        found = (explorer.cursor("tree").listing.find(("folder", folder)) for folder in above)
        if (index := next((index for index in found if index is not None), None)) is not None:
            explorer.put_cursor("tree", index)
    else:
        _switch_pane(explorer, step, wrap=False)


def _destination(explorer: Explorer, row: Row) -> Place | None:
    graph, place = explorer.session.base, explorer.place
    if row.link:
        wants_old_site = row.link.screen == "changes" and not row.link.args and explorer.against
        return (
            replace(row.link, args=(SITE, explorer.against or "")) if wants_old_site else row.link
        )
    if row.edge and row.item is None:
        return place_of_edge(graph, row.edge)
    if row.node is None or (
        place.screen == "map" and row.item is not None and graph.keys[row.node] == place.subject
    ):
        return None
    if place.screen == "map":
        return place_of_node(graph, row.node, place.direction)
    return (
        place_of_node(graph, row.node)
        if graph.is_external(row.node)
        else explorer.panes.tree.place_for(row.node, Direction.INCLUDES)
    )


def follow(explorer: Explorer) -> Effect | None:
    row, place = explorer.row, explorer.place
    if row is None:
        return None
    if row.fold is not None and row.item is None:
        fold(explorer)
    elif row.key == ASK_FOR_PATH:
        _ask_for_old_site(explorer)
    elif place.focus == "tree":
        explorer.cursor_moved("tree")
        explorer.amend(focus="main")
    elif destination := _destination(explorer, row):
        if place.screen == "find":
            explorer.history = explorer.history.close()
        return open_place(explorer, destination)
    elif row.item is not None:
        explorer.greeting = False
        explorer.amend(focus="detail")
        if row.node is None:
            explorer.say("This box leads to no file; the detail pane has what includes it.")
    return None


def _ask_for_old_site(explorer: Explorer) -> None:
    def compare(path: str) -> None:
        path = os.path.expanduser(path.strip())
        if not os.path.exists(path):
            raise InputError(path, "no such file or directory")
        explorer.against = path
        explorer.amend(args=(SITE, path), main=Spot())

    explorer.prompt = Prompt("Older site", on_accept=compare)


def _step(explorer: Explorer, *, forward: bool) -> None:
    history = explorer.history
    explorer.history = history.forward() if forward else history.back()
    if explorer.history is history:
        explorer.say("Nothing further on." if forward else "This is where you started.", "dim")


def escape(explorer: Explorer) -> Effect | None:
    place = explorer.place
    filtered = [pane for pane in (place.focus, *pane_order(place)) if place.spot(pane).filter]
    if filtered:
        explorer.set_filter(filtered[0], "")
    elif place.screen in ("help", "find"):
        explorer.history = explorer.history.close()
    elif place.screen != "map":
        while explorer.place.screen != "map" and explorer.history.behind:
            explorer.history = explorer.history.back()
    elif explorer.indexing:
        return StopIndexing()
    else:
        explorer.greeting = False
    return None


def start_filter(explorer: Explorer) -> None:
    before, pane = explorer.place, explorer.place.focus

    def cancel() -> None:
        explorer.history = explorer.history.amend(before)
        explorer.set_filter(pane, "")

    explorer.prompt = Prompt(
        "Filter",
        explorer.place.spot(pane).filter,
        "Enter keeps it · Esc clears it · arrows move",
        on_edit=lambda text: explorer.set_filter(pane, text),
        on_cancel=cancel,
    )


def find(explorer: Explorer) -> None:
    def close() -> None:
        explorer.history = explorer.history.close()

    explorer.visit(Place("find", args=("",)))
    explorer.prompt = Prompt(
        "Jump to",
        hint="Enter opens · Esc cancels · arrows move",
        on_edit=lambda text: explorer.amend(args=(text,), main=Spot()),
        on_accept=lambda _: follow(explorer) if explorer.row else close(),
        on_cancel=close,
    )


ACTIONS: dict[str, Action] = {
    "down": lambda explorer: explorer.move_cursor(1),
    "up": lambda explorer: explorer.move_cursor(-1),
    "first": lambda explorer: explorer.move_cursor(-_FAR),
    "last": lambda explorer: explorer.move_cursor(_FAR),
    "page_down": lambda explorer: _page(explorer, 1),
    "page_up": lambda explorer: _page(explorer, -1),
    "half_down": lambda explorer: _page(explorer, 0.5),
    "half_up": lambda explorer: _page(explorer, -0.5),
    "left": lambda explorer: _sideways(explorer, -1),
    "right": lambda explorer: _sideways(explorer, 1),
    "next_pane": lambda explorer: _switch_pane(explorer, 1),
    "previous_pane": lambda explorer: _switch_pane(explorer, -1),
    "back": lambda explorer: _step(explorer, forward=False),
    "forward": lambda explorer: _step(explorer, forward=True),
    "filter": start_filter,
    "follow": follow,
    "escape": escape,
    "find": find,
    "fold": fold,
}
