"""The right pane: all that is known about the file or box under the cursor."""

from collections.abc import Iterator
from functools import partial

from incmap_tui.analysis.reach import knows_all_neighbours
from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.model.text import count_of
from incmap_tui.views.cells import tail, wrap
from incmap_tui.views.keys import key_for
from incmap_tui.views.links import holder_kind, in_maps, neighbour_kind, place_of_node
from incmap_tui.views.navigation import Place
from incmap_tui.views.rows import BLANK, Listing, Part, Row, Run, heading, note
from incmap_tui.views.scene import Scene, Subject
from incmap_tui.views.session import Session, Tally, if_ready

_BRIEF_LINES = 3


def _identity(session: Session, node: int, width: int) -> Iterator[Row]:
    graph = session.base
    yield from wrap(graph.labels[node], width, "root", "/")
    if graph.is_external(node):
        yield note("external: not a file of these docs")
    elif graph.paths[node]:
        yield from wrap(tail(graph.paths[node], 2 * width - 12), width, "", "/")
    else:
        yield note("path not known" if session.site.indexed else "path pending…")
    if graph.briefs[node]:
        yield from wrap(graph.briefs[node], width, "")[:_BRIEF_LINES]


def _position(subject: Subject, scene: Scene, item: int, width: int) -> Iterator[Row]:
    box = scene.picture.drawing.boxes[item] if scene.picture else None
    if box and box.href:
        yield note(f"href {box.href.removeprefix('$')}")
    node, reach = scene.node(item), subject.reach()
    depth, exact = scene.depth_of.get(item), False
    if reach and node is not None and not (scene.ref and scene.ref.stale):
        depth = reach.depth_of.get(node, None if subject.session.cuts else depth)
        exact = reach.trust.complete and not subject.session.graph.likely_edges
    text = f"Row {scene.row_of[item] + 1}"
    if depth is not None:
        text += f" · include depth {'' if exact or depth < 2 else 'at most '}{depth}"
    yield from wrap(text, width, "")
    parent = scene.parent(item)
    if parent is not None:
        origin = scene.origin(parent, item)
        style = "likely" if origin.evidence == "likely" else "dim"
        yield from wrap(f"Via {scene.label(parent)}: {origin.explanation}", width, style)  # type: ignore[arg-type]


def _was(before: int, after: int) -> str:
    return "" if before == after else f" (was {before:,})"


def _counts(graph: Graph, node: int, direction: Direction, in_all: str, complete: bool) -> str:
    label, direct = direction.words.capitalize(), len(graph.neighbours(direction)[node])
    exact = knows_all_neighbours(graph, node, direction)
    if not direct and in_all == "0":
        return f"{label} nothing" if exact else f"{label} nothing known"
    if not exact:
        return f"{label} at least {direct:,}, {in_all} in all"
    return f"{label} {direct:,}, {'' if complete else 'at least '}{in_all} in all"


def _impact(session: Session, before: Tally, after: Tally) -> str:
    at_least = "" if after.trust.complete else "at least "
    files = f"it and {at_least}{count_of(after.others, 'file')}: " if after.others else at_least
    roots = f"{after.roots:,} of {count_of(len(session.roots()), 'root')}"
    return f"A change rebuilds {files}{roots}{_was(before.roots, after.roots)}"


def _totals(session: Session, node: int, width: int) -> Iterator[Row]:
    graph, rests_on_likely = session.graph, False
    for direction in [Direction.INCLUDED_BY] if graph.is_external(node) else Direction:
        after = if_ready(partial(session.tally, graph, node, direction))
        before = if_ready(partial(session.tally, session.base, node, direction))
        if not session.site.indexed:
            yield note(f"{direction.words.capitalize()}: pending…")
        elif after is None or before is None:
            yield from wrap(_counts(graph, node, direction, "pending…", True), width, "")
            yield from [note("A change rebuilds: pending…")] if direction else []
        else:
            in_all, was = f"{after.others:,}", _was(before.others, after.others)
            yield from wrap(
                _counts(graph, node, direction, in_all, after.trust.complete) + was, width, ""
            )
            yield from wrap(_impact(session, before, after), width, "") if direction else []
            rests_on_likely |= after.trust.likely
    if rests_on_likely:
        yield note("~ The totals use likely edges", "likely")


def _lists(session: Session, node: int) -> Iterator[Part]:
    for direction in Direction:
        if neighbours := session.base.neighbours(direction)[node]:
            yield heading(direction.words.capitalize())
            yield Run(neighbours, neighbour_kind(session, node, direction))


def _holders(session: Session, node: int) -> tuple[list[Part], list[Part]]:
    """A line for the top of the pane, and the list for its end."""
    site = session.site
    if session.base.is_external(node) or not site.drawings or not site.indexed:
        return [], []
    holders = if_ready(lambda: (session.holders(node),))
    if holders is None:
        return [note("Held in maps: pending…")], []
    if holders[0] is None:
        return [note(f"{key_for('holders')} lists the maps that hold it")], []
    text = in_maps(site, holders[0])
    return [note(f"Held {text}", "")], [
        heading("Maps"),
        Run(holders[0], holder_kind(site, node)),
    ] if holders[0] else []


def _about_edge(session: Session, edge: Edge, width: int) -> Iterator[Row]:
    graph = session.base
    if graph.has_edge(edge):
        yield from wrap(
            f"Included by {graph.labels[edge[0]]}: {graph.origin(edge).explanation}", width
        )
        if words := if_ready(lambda: session.other_way(edge)):
            yield from wrap(words[0].upper() + words[1:], width)


def _nameless(scene: Scene, item: int, subject: Subject, width: int) -> list[Part]:
    assert scene.picture is not None
    parts: list[Part] = [note(scene.label(item), "root")]
    if scene.picture.names[item] is None:
        text = "The map does not give this box's name."
        if not scene.picture.drawing.boxes[item].href and item != scene.root:
            text += " Doxygen had no page for it: usually a system or third-party header."
        parts += wrap(text, width)
    parts += _position(subject, scene, item, width)
    for title, others in (
        (scene.direction.flipped.words, scene.above[item]),
        (scene.direction.words, scene.below[item]),
    ):
        nodes = [node for other in others if (node := scene.node(other)) is not None]
        parts += [heading(title.capitalize())] if nodes else []
        parts += [
            Row(
                [("  " + scene.graph.labels[node], "")],
                key=(title, node),
                link=place_of_node(scene.graph, node),
                node=node,
            )
            for node in nodes
        ]
    return parts


def detail(session: Session, place: Place, row: Row | None, width: int) -> Listing:
    subject = Subject(session, place)
    on_map = place.screen == "map"
    scene = if_ready(subject.scene) if on_map else None
    node = row.node if row else subject.node if on_map else None
    item = row.item if row and scene and row.item in scene.row_of else None
    if node is None:
        parts = _nameless(scene, item, subject, width) if scene and item is not None else []
        return Listing(
            parts or [*wrap("Put the cursor on a file to see it here.", width)], "Detail"
        )
    parts = list(_identity(session, node, width))
    if scene and item is not None:
        parts += _position(subject, scene, item, width)
    elif row and row.edge and row.edge[1] == node:
        parts += _about_edge(session, row.edge, width)
    parts += _totals(session, node, width)
    held, maps = _holders(session, node)
    return Listing([*parts, *held, BLANK, *_lists(session, node), *maps], "Detail")
