"""Rows that stand for a file, an include or a map, and the places that they lead to."""

from collections.abc import Callable, Hashable

from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.model.site import Site
from incmap_tui.views.navigation import Place, Spot
from incmap_tui.views.rows import Line, Row, RunKind, Span
from incmap_tui.views.session import Session

LIKELY: Span = (" ~likely", "likely")
SCENE = "scene"  # tags the keys of the node list's rows


def drawing_key(site: Site, index: int) -> str:
    ref = site.drawings[index]
    return f"map:{ref.folder}:{ref.file}:{ref.part}"


def place_of_node(graph: Graph, node: int, direction: Direction = Direction.INCLUDES) -> Place:
    """An external includes nothing, so it opens on its includers."""
    return Place(
        "map", graph.keys[node], Direction.INCLUDED_BY if graph.is_external(node) else direction
    )


def place_of_edge(graph: Graph, edge: Edge) -> Place:
    return Place("map", graph.keys[edge[0]], main=Spot((SCENE, graph.keys[edge[1]])))


def place_of_drawing(site: Site, index: int, cursor: int | None = None) -> Place:
    ref = site.drawings[index]
    direction = Direction(ref.direction)
    is_own = ref.root >= 0 and site.own_drawing(ref.root, direction) == index
    subject = site.graph.keys[ref.root] if is_own else drawing_key(site, index)
    key = None if cursor is None else (SCENE, site.graph.keys[cursor])
    return Place("map", subject, direction, main=Spot(key))


def name_span(graph: Graph, node: int) -> Span:
    return graph.labels[node], "external" if graph.is_external(node) else ""


def node_kind(graph: Graph, tag: str, draw: Callable[[int, Hashable], Row]) -> RunKind:
    """For a run of nodes. The tag keeps a node's rows in different sections apart."""

    def item_of(key: Hashable) -> int | None:
        return graph.by_key.get(key[1]) if isinstance(key, tuple) and key[0] == tag else None

    return RunKind(
        lambda node: draw(node, (tag, graph.keys[node])), graph.labels.__getitem__, item_of
    )


def plain_nodes(graph: Graph, tag: str) -> RunKind:
    def draw(node: int, key: Hashable) -> Row:
        return Row(
            [("  ", ""), name_span(graph, node)], key=key, node=node, aside=graph.briefs[node]
        )

    return node_kind(graph, tag, draw)


def edge_marks(session: Session, edge: Edge) -> list[Span]:
    marks = [LIKELY] if session.base.is_likely(edge) else []
    if edge in session.cuts:
        marks.append((" ✗ cut", "warning"))
    if edge in session.keeps:
        marks.append((" must keep", "good"))
    return marks


def edge_row(
    session: Session, edge: Edge, tag: str, lead: Line = (("  ", ""),), aside: str = ""
) -> Row:
    graph = session.base
    source, target = edge
    left = [*lead, name_span(graph, source), (" → ", "dim"), name_span(graph, target)]
    key = tag, graph.keys[source], graph.keys[target]
    return Row(left, edge_marks(session, edge), key, node=target, edge=edge, aside=aside)


def chain_rows(session: Session, chain: list[int], tag: str) -> list[Row]:
    graph = session.base
    rows = []
    for step, node in enumerate(chain):
        edge = (chain[step - 1], node) if step else None
        left: Line = [("  → " if edge else "  ", "dim"), name_span(graph, node)]
        marks = edge_marks(session, edge) if edge else []
        rows.append(Row(left, marks, (tag, step), node=node, edge=edge, aside=graph.briefs[node]))
    return rows


def neighbour_kind(session: Session, node: int, direction: Direction) -> RunKind:
    """A file's direct includes or includers, each with its evidence."""
    graph = session.base

    def draw(other: int, key: Hashable) -> Row:
        edge = direction.edge(node, other)
        evidence = graph.origin(edge).evidence
        marks = edge_marks(session, edge) or ([] if evidence == "stated" else [(evidence, "dim")])
        link = place_of_node(graph, other, direction)
        return Row([("  ", ""), name_span(graph, other)], marks, key, link, other, edge)

    return node_kind(graph, direction.words, draw)


def holder_kind(site: Site, node: int) -> RunKind:
    def draw(index: int) -> Row:
        ref = site.drawings[index]
        marks: Line = [
            ("stale " if ref.stale else "", "warning"),
            ("included by" if ref.direction else "", "dim"),
        ]
        link = place_of_drawing(site, index, node)
        return Row([("  " + site.drawing_title(index), "")], marks, ("holder", index), link, node)

    def item_of(key: Hashable) -> int | None:
        return key[1] if isinstance(key, tuple) and key[0] == "holder" else None

    return RunKind(draw, site.drawing_title, item_of)


def in_maps(site: Site, holders: list[int]) -> str:
    total = len(site.drawings)
    return f"in {len(holders):,} of {total:,} map{'' if total == 1 else 's'}"
