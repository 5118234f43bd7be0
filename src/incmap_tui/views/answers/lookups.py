"""Two lists that lead to a file or a map: the fuzzy jump, and the maps that hold a file."""

from collections.abc import Hashable

from incmap_tui.analysis.search import MAX_MATCHES
from incmap_tui.model.text import folder_of
from incmap_tui.views.cells import tail
from incmap_tui.views.links import holder_kind, in_maps, name_span, node_kind
from incmap_tui.views.navigation import Place
from incmap_tui.views.rows import Listing, Row, Run, note
from incmap_tui.views.session import Session


def find(session: Session, place: Place, width: int) -> Listing:
    graph = session.base
    search, nodes = session.search()
    found = [nodes[index] for index in search.find(place.args[0])]

    def draw(node: int, key: Hashable) -> Row:
        folder = tail(folder_of(graph.paths[node]), width // 2)
        return Row([name_span(graph, node)], [(folder, "dim")], key, node=node)

    count = (
        f"the best {MAX_MATCHES}"
        if len(found) == MAX_MATCHES
        else f"{len(found):,} of {len(nodes):,}"
    )
    return Listing(
        [Run(found, node_kind(graph, "found", draw)) if found else note("Nothing matches.")],
        "Jump to a file",
        count,
    )


def holders(session: Session, place: Place, width: int) -> Listing:
    node = session.node(place.subject)
    if node is None:
        return Listing([note("This file is not in the docs now.")], "Maps")
    found = session.holders(node, insist=True) or []
    title = f"{session.base.labels[node]} is {in_maps(session.site, found)}"
    return Listing(
        [
            Run(found, holder_kind(session.site, node))
            if found
            else note("No map has a box for it.")
        ],
        title,
    )
