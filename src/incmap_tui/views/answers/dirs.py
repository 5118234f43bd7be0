"""Which folder includes which."""

from dataclasses import replace

from incmap_tui.analysis.folders import FolderGraph, folder_graph
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.text import count_of
from incmap_tui.views.answers.common import capped, caveat_rows
from incmap_tui.views.cells import wrap
from incmap_tui.views.links import edge_row
from incmap_tui.views.navigation import Place, Spot
from incmap_tui.views.rows import BLANK, Listing, Part, Row, heading, note
from incmap_tui.views.session import Session


def _folders(session: Session, steps: int) -> FolderGraph:
    graph = session.graph

    def at(depth: int | None) -> FolderGraph:
        return session.site_wide(("folders", graph, depth), lambda p: folder_graph(graph, depth, p))

    usual = at(None)
    return at((usual.depth - 1 + steps) % usual.deepest + 1) if steps % usual.deepest else usual


def _includes_behind(session: Session, folders: FolderGraph, source: str, target: str) -> Listing:
    index_of = {name: index for index, name in enumerate(folders.folders)}
    edges = (
        folders.links[index_of[source]].get(index_of.get(target, -1), [])
        if source in index_of
        else []
    )
    rows = capped((edge_row(session, edge, "behind") for edge in edges), edges, "dirs --includes")
    return Listing(
        [*rows] or [note("None are left.", "good")],
        f"{source} → {target}: {count_of(len(edges), 'include')}",
    )


def build(session: Session, place: Place, width: int) -> Listing:
    folders = _folders(session, place.variant)
    if place.args:
        return _includes_behind(session, folders, *place.args)
    under = f" under {folders.prefix}" if folders.prefix else ""
    text = f"Folders{under}, from the leaves up: each should include only those listed before it."
    parts: list[Part] = [
        *wrap(text, width),
        *caveat_rows(trust_in_whole(session.base), width),
        BLANK,
    ]
    start = None
    for source, name in enumerate(folders.folders):
        parts.append(heading(folders.title(source), count_of(folders.file_counts[source], "file")))
        for target, edges in folders.links[source].items():
            pair, against = (name, folders.folders[target]), folders.against_grain(source, target)
            line = (
                f"{'!' if against else ' '} {len(edges):5,} → "
                f"{folders.title(target)}{'  against the grain' if against else ''}"
            )
            link = replace(place, args=pair, main=Spot(), detail=Spot())
            parts.append(Row([(line, "warning" if against else "")], key=pair, link=link))
            start = start or (pair if against else None)
    if len(folders.folders) < 2:
        parts.append(note("The docs show only one folder."))
    return Listing(parts, f"Folders at depth {folders.depth} of {folders.deepest}", start=start)
