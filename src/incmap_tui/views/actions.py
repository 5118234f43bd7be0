"""What each key does."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from incmap_tui.analysis.why import chain_to_any
from incmap_tui.loading.discovery import map_beside
from incmap_tui.model.graph import Direction
from incmap_tui.views import plan_actions
from incmap_tui.views.effects import Copy, Edit, Effect, Reload, StopIndexing
from incmap_tui.views.explorer import Explorer, Prompt
from incmap_tui.views.keys import ANSWER_TABS
from incmap_tui.views.layout import pane_order
from incmap_tui.views.links import SCENE, place_of_edge, place_of_node
from incmap_tui.views.navigation import ASK_FOR_PATH, GROUPINGS, SITE, Place, Screen, Spot
from incmap_tui.views.rows import Row
from incmap_tui.views.scene import Subject
from incmap_tui.views.session import if_ready

Action = Callable[[Explorer], Effect | None]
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


def _open(explorer: Explorer, place: Place) -> Effect | None:
    current = explorer.place
    if place.screen == "map" and current.screen == "map":
        place = replace(place, variant=current.variant)
    explorer.visit(place)
    return _load_map_beside(explorer)


def _load_map_beside(explorer: Explorer) -> Effect | None:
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
        return _open(explorer, destination)
    elif row.item is not None:
        explorer.greeting = False
        explorer.amend(focus="detail")
        if row.node is None:
            explorer.say("This box leads to no file; the detail pane has what includes it.")
    return None


def _ask_for_old_site(explorer: Explorer) -> None:
    def compare(path: str) -> None:
        if path:
            explorer.visit(
                Place("changes", explorer.place.subject, args=(SITE, plan_actions.expand(path)))
            )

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
    pane = explorer.place.focus
    explorer.prompt = Prompt(
        "Filter",
        explorer.place.spot(pane).filter,
        "Enter keeps it · Esc clears it · arrows move",
        on_edit=lambda text: explorer.set_filter(pane, text),
        on_cancel=lambda: explorer.set_filter(pane, ""),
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


def _show(explorer: Explorer, screen: Screen) -> None:
    place, start = explorer.place, explorer.history.last_map()
    if place.screen == screen == "help":
        explorer.history = explorer.history.close()
        return
    # Going from answer to answer adds one step to the history, not one each.
    if place.screen == "help" or (screen != "help" and place.screen in (*ANSWER_TABS, "sources")):
        explorer.history = explorer.history.close()
    args = (SITE, explorer.against) if screen == "changes" and explorer.against else ()
    explorer.visit(Place(screen, start.subject, start.direction, args))


def _node_under_cursor(explorer: Explorer) -> int | None:
    row = explorer.row
    node = row.node if row else None
    if node is None:
        explorer.say("Put the cursor on a named file first.", "dim")
    return node


def _leave_help(explorer: Explorer) -> None:
    if explorer.place.screen == "help":
        explorer.history = explorer.history.close()


def why(explorer: Explorer) -> None:
    _leave_help(explorer)
    session, place, row = explorer.session, explorer.place, explorer.row
    graph, subject = session.graph, Subject(session, place)
    node = row.node if row else None
    if row and node is None and row.item is not None and (scene := if_ready(subject.scene)):
        parent = scene.parent(row.item)
        node = None if parent is None else scene.node(parent)
        if parent == scene.root:
            explorer.say(f"{scene.label(scene.root)} includes this unnamed box directly.")
            return
        explorer.say("That box has no name, so this is the chain to the file that includes it.")
    if node is None:
        _node_under_cursor(explorer)
        return
    root = subject.node if place.screen in ("map", "why") else None
    if root is not None and root != node:
        flipped = place.direction == Direction.INCLUDED_BY
        if (
            row
            and row.edge
            and row.item is None
            and row.edge == place.direction.flipped.edge(root, node)
        ):
            flipped = not flipped  # an entry from the list that points the other way
        ends = (node, root) if flipped else (root, node)
        explorer.visit(
            Place("why", place.subject, place.direction, tuple(graph.keys[end] for end in ends))
        )
        return
    roots = if_ready(session.roots) or frozenset()
    chain = chain_to_any(graph.included_by, node, lambda other: other in roots and other != node)
    if chain is None:
        explorer.say("Move to a file below the root, then ask why the root includes it.", "dim")
    else:
        explorer.visit(
            Place("why", graph.keys[chain[-1]], args=(graph.keys[chain[-1]], graph.keys[node]))
        )


def flip(explorer: Explorer) -> Effect | None:
    _leave_help(explorer)
    place, graph = explorer.place, explorer.session.base
    if place.screen != "map":
        node = _node_under_cursor(explorer)
        return (
            None
            if node is None
            else _open(explorer, place_of_node(graph, node, Direction.INCLUDED_BY))
        )
    node = Subject(explorer.session, place).node
    if node is None:
        explorer.say("This map's root is not a file of the site.", "dim")
        return None
    explorer.greeting = False
    explorer.amend(subject=graph.keys[node], direction=place.direction.flipped, full=False)
    explorer.amend(toggled=frozenset(), main=Spot(), detail=Spot())
    return _load_map_beside(explorer)


def holders(explorer: Explorer) -> None:
    _leave_help(explorer)
    if (node := _node_under_cursor(explorer)) is not None:
        graph = explorer.session.base
        is_external = graph.is_external(node)  # its boxes have no href to look for
        explorer.visit(
            place_of_node(graph, node) if is_external else Place("holders", graph.keys[node])
        )


def _keep_cursor(explorer: Explorer, **changes: object) -> None:
    row = explorer.cursor("main").row
    key = row.key[:2] if row and isinstance(row.key, tuple) and row.key[0] == SCENE else None
    explorer.amend(main=Spot(key, filter=explorer.place.main.filter), **changes)


def vary(explorer: Explorer) -> None:
    place = explorer.place
    if place.screen == "map":
        _keep_cursor(explorer, variant=(place.variant + 1) % len(GROUPINGS))
    elif place.screen in ("top", "dirs") and not place.args:
        _keep_cursor(explorer, variant=place.variant + 1)


def full(explorer: Explorer) -> None:
    place = explorer.place
    if place.screen == "map" and Subject(explorer.session, place).drawing is not None:
        _keep_cursor(explorer, full=not place.full)
    elif place.screen == "map":
        explorer.say("This is the full graph already: Doxygen drew none for this file.", "dim")


def hide(explorer: Explorer) -> None:
    explorer.hide_outsiders = not explorer.hide_outsiders


def copy(explorer: Explorer) -> Effect | None:
    row, graph = explorer.row, explorer.session.base
    if row and isinstance(row.fold, str) and explorer.place.focus == "tree":
        text = explorer.panes.tree.prefix + row.fold
    elif (node := _node_under_cursor(explorer)) is not None:
        text = graph.names[node] if graph.is_external(node) else graph.location(node)
    else:
        return None
    explorer.say(f"Sent to the terminal's clipboard: {text}")
    return Copy(text)


def edit(explorer: Explorer) -> Effect | None:
    from incmap_tui.loading.sources import Sources

    graph = explorer.session.base
    sources = Sources(explorer.session.site, explorer.settings.source)
    edge = explorer.edge_under_cursor()
    node = edge[0] if edge else _node_under_cursor(explorer)
    if node is None:
        return None
    spot = sources.find_include(edge) if edge else None
    file = spot.file if spot else sources.file_of(node)
    if file:
        if edge and not (spot and spot.line):
            explorer.say(
                f"{graph.labels[node]} has no such #include now; it was opened at the top.",
                "likely",
            )
        return Edit(file, spot.line.number if spot and spot.line else 1)
    if spot and spot.line:
        explorer.say(
            f"{graph.labels[node]}:{spot.line.number}: {spot.line.text.strip()}  (listing; "
            "--source DIR to edit)"
        )
    else:
        where = (
            "is not under --source"
            if explorer.settings.source
            else "was not found; start with --source DIR"
        )
        explorer.say(f"The source of {graph.labels[node]} {where}.", "likely")
    return None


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
    "reload": lambda explorer: Reload(),
    "filter": start_filter,
    **{
        action.__name__: action
        for action in (follow, escape, find, fold, why, flip, holders, vary, full, hide, copy, edit)
    },
    **{screen: partial(_show, screen=screen) for screen in (*ANSWER_TABS, "sources", "help")},
    **plan_actions.ACTIONS,
}
