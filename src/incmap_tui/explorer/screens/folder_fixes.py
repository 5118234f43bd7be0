"""A view of the folder matrix: the moves and cuts that remove upward includes."""

from dataclasses import dataclass

from incmap_tui.analysis.folder_fixes import FEW_INCLUDES, FolderCut, Move
from incmap_tui.analysis.folders import FolderGraph
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, Name
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, column_titles, heading, wrap
from incmap_tui.explorer.interface.screen import PaneContext, Screen
from incmap_tui.explorer.panes.names import add_purposes
from incmap_tui.explorer.panes.row_builders import capped, edge_row
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.text import count_of, first_few
from incmap_tui.queries.structure import find_fixes

_KeyedEdges = tuple[tuple[str, str], ...]


def _keyed(graph: Graph, edges: list[Edge]) -> _KeyedEdges:
    return tuple((graph.keys[source], graph.keys[target]) for source, target in edges)


@dataclass(frozen=True)
class FixScreen(Screen):
    """It lists the includes that one move or cut concerns."""

    name: str
    sections: tuple[tuple[str, _KeyedEdges], ...]  # each under its heading

    shows_source = True
    footer = ("follow", "back", "cut", "text", "edit", "graph", "filter")

    def title(self, workspace: Workspace) -> str:
        return self.name

    def build(self, page: PaneContext) -> Listing:
        workspace = page.workspace
        parts: list[Part] = []
        for title, keyed in self.sections:
            ends = ((workspace.node(source), workspace.node(target)) for source, target in keyed)
            edges = [(a, b) for a, b in ends if a is not None and b is not None]
            rows = (edge_row(workspace, edge, title) for edge in edges)
            if edges:
                parts.append(heading(title, len(edges)))
                parts += [*capped(rows, len(edges), "dirs --fixes --includes"), BLANK]
        add_purposes(page, parts)
        return Listing(parts, Caption(self.name))


def _move_row(graph: Graph, folders: FolderGraph, move: Move) -> Row:
    target = folders.title(move.target)
    left: Line = [(f"{move.removes:7,}  ", ""), (Name(move.name), ""), (" → ", "dim"), (target, "")]
    sections = (
        ("These stop leading upward", _keyed(graph, move.mended)),
        ("These start to lead upward", _keyed(graph, move.broken)),
    )
    files = first_few(move.files, 3, graph.names.__getitem__)
    return Row(
        left,
        [(f"{len(move.mended):,} go, {len(move.broken):,} new" if move.broken else "", "dim")],
        key=RowKey("move", (move.name, folders.folders[move.source])),
        link=FixScreen(f"Move {move.name} to {target}", sections),
        node=move.files[0],
        status=f"Move {files} from {folders.title(move.source)} to {target}",
    )


def _cut_row(graph: Graph, folders: FolderGraph, cut: FolderCut) -> Row:
    pair = f"{folders.title(cut.source)} → {folders.title(cut.target)}"
    headers = list(dict.fromkeys(graph.labels[target] for _, target in cut.includes))
    aside = "of " + first_few(headers, FEW_INCLUDES)
    if len(cut.includes) == 1:
        aside = " → ".join(graph.labels[node] for node in cut.includes[0])
    return Row(
        [(f"{len(cut.includes):7,}  {pair}", "")],
        key=RowKey("cut", pair),
        link=FixScreen(pair, (("The includes to cut", _keyed(graph, cut.includes)),)),
        includes=cut.includes,
        aside=aside,
        status=f"{pair}: {count_of(len(cut.includes), 'upward include')}",
    )


def fixes_listing(page: PaneContext, folders: FolderGraph, caption: Caption) -> Listing:
    workspace, graph = page.workspace, page.workspace.graph
    fixes = workspace.require(find_fixes, workspace.plan.graph, folders)
    parts: list[Part] = [*wrap(fixes.headline, page.width, "bold")]
    if fixes.moves:
        parts.append(column_titles("removes  move, each after those above"))
        parts += [*(_move_row(graph, folders, move) for move in fixes.moves), BLANK]
    if fixes.cuts:
        parts.append(column_titles("removes  cut, so that one no longer uses the other"))
        parts += [_cut_row(graph, folders, cut) for cut in fixes.cuts]
    return Listing(parts, caption)
