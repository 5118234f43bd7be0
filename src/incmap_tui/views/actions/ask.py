"""The keys that open an answer, or change how the node list shows its graph."""

from functools import partial

from incmap_tui.analysis.why import chain_to_any
from incmap_tui.model.graph import Direction
from incmap_tui.views.actions.common import (
    leave_help,
    load_map_beside,
    node_under_cursor,
    open_place,
)
from incmap_tui.views.effects import Effect
from incmap_tui.views.explorer import Action, Explorer
from incmap_tui.views.keys import ANSWER_TABS, key_for
from incmap_tui.views.links import SCENE, place_of_node
from incmap_tui.views.navigation import GROUPINGS, SITE, Place, Screen, Spot
from incmap_tui.views.scene import Subject
from incmap_tui.views.session import if_ready

_TRAIL = 4  # places back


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


def why(explorer: Explorer) -> None:
    leave_help(explorer)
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
        node_under_cursor(explorer)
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
    _why_from_elsewhere(explorer, node)


def _why_from_elsewhere(explorer: Explorer, node: int) -> None:
    """With the cursor on the root itself: from a file on the trail, else from the nearest root."""
    session, graph = explorer.session, explorer.session.graph
    trail = (session.node(place.subject) for place in reversed(explorer.history.behind[-_TRAIL:]))
    chain = None
    for start in dict.fromkeys(start for start in trail if start is not None and start != node):
        if chain := chain_to_any(graph.includes, start, node.__eq__):
            break
    if chain is None:
        roots = (if_ready(session.roots) or frozenset()) - {node}
        chain = (chain_to_any(graph.included_by, node, roots.__contains__) or [])[::-1]
        explorer.say("This is the nearest root. For another, open it and put the cursor here.")
    if chain:
        start_key = graph.keys[chain[0]]
        explorer.visit(Place("why", start_key, args=(start_key, graph.keys[node])))
    elif graph.included_by[node] or session.base.included_by[node]:
        explorer.say(
            f"No root reaches {graph.labels[node]}{' after the cuts' if session.cuts else ''}."
        )
    elif explorer.place.focus == "tree":
        explorer.amend(focus="main")
        explorer.say(
            f"Pick a file here (/ filters), then {key_for('why')} says why it is included."
        )
    else:
        explorer.say(
            f"Move to a file below the root; {key_for('why')} then says why it is included."
        )


def flip(explorer: Explorer) -> Effect | None:
    leave_help(explorer)
    place, graph = explorer.place, explorer.session.base
    if place.screen != "map":
        node = node_under_cursor(explorer)
        return (
            None
            if node is None
            else open_place(explorer, place_of_node(graph, node, Direction.INCLUDED_BY))
        )
    node = Subject(explorer.session, place).node
    if node is None:
        explorer.say("This map's root is not a file of the site.", "dim")
        return None
    explorer.greeting = False
    explorer.amend(subject=graph.keys[node], direction=place.direction.flipped, full=False)
    explorer.amend(toggled=frozenset(), main=Spot(), detail=Spot())
    return load_map_beside(explorer)


def holders(explorer: Explorer) -> None:
    leave_help(explorer)
    if (node := node_under_cursor(explorer)) is not None:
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
    elif place.screen in ("top", "dirs", "cuts") and not place.args:
        _keep_cursor(explorer, variant=place.variant + 1)


def full(explorer: Explorer) -> None:
    place = explorer.place
    if place.screen == "map" and Subject(explorer.session, place).drawing is not None:
        _keep_cursor(explorer, full=not place.full)
    elif place.screen == "map":
        explorer.say("This is the full graph already: Doxygen drew none for this file.", "dim")


def hide(explorer: Explorer) -> None:
    explorer.hide_outsiders = not explorer.hide_outsiders


ACTIONS: dict[str, Action] = {
    "why": why,
    "flip": flip,
    "holders": holders,
    "vary": vary,
    "full": full,
    "hide": hide,
    **{screen: partial(_show, screen=screen) for screen in (*ANSWER_TABS, "sources", "help")},
}
