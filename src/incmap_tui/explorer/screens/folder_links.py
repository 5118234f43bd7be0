"""What lies behind one cell of the folder matrix: its includes, and why one reaches the other."""

from dataclasses import dataclass

from incmap_tui.analysis.folders import FolderGraph
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import note, wrap
from incmap_tui.explorer.interface.screen import PaneContext, Screen
from incmap_tui.explorer.panes.names import add_purposes
from incmap_tui.explorer.panes.row_builders import capped, edge_row
from incmap_tui.explorer.screens.why import why_listing
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import count_of
from incmap_tui.queries.structure import group_by_folder
from incmap_tui.queries.why import explain_between

LAYERS = 0  # in the place of a depth, this stands for the declared layers


def folders_at(workspace: Workspace, graph: Graph, depth: int) -> FolderGraph:
    if depth != LAYERS:
        return workspace.require(group_by_folder, graph, depth).graph
    if not (workspace.rules and workspace.rules.layers):
        raise UserError("The project declares no layers now.")
    from incmap_tui.rules.checking import group_by_layer  # only a project with rules needs them

    return workspace.require(group_by_layer, graph, workspace.rules)


@dataclass(frozen=True)
class _CellScreen(Screen):
    depth: int
    source: str
    target: str

    shows_source = True
    footer = ("follow", "back", "cut", "text", "edit", "graph", "filter")


@dataclass(frozen=True)
class FolderPairScreen(_CellScreen):
    def title(self, workspace: Workspace) -> str:
        return f"{self.source} → {self.target}"

    def build(self, page: PaneContext) -> Listing:
        workspace = page.workspace
        folders = folders_at(workspace, workspace.graph, self.depth)
        edges = folders.includes_between(self.source, self.target)
        rows = (edge_row(workspace, edge, "behind") for edge in edges)
        parts = capped(rows, len(edges), "dirs --includes") or [note("None are left.", "good")]
        add_purposes(page, parts)
        return Listing(parts, Caption(self.title(workspace), count_of(len(edges), "include")))


@dataclass(frozen=True)
class FolderWhyScreen(_CellScreen):
    def title(self, workspace: Workspace) -> str:
        return "Why"

    def build(self, page: PaneContext) -> Listing:
        workspace, plan = page.workspace, page.workspace.plan
        folders = folders_at(workspace, workspace.graph, self.depth)
        if not {self.source, self.target} <= set(folders.folders):
            raise UserError("These folders are not in the project now.")
        source, target = map(folders.folders.index, (self.source, self.target))
        a, b = folders.title(source), folders.title(target)
        caption = Caption(f"Why {a}", f"includes {b}")
        ends = folders.files_in(source), folders.files_in(target)
        chain, cut = workspace.require(explain_between, plan.graph, *ends, plan.keeps)
        if not chain.nodes:
            text = chain.not_reached(a, b) + (" after the cuts." if plan.cuts else ".")
            return Listing(wrap(text, page.width, "good"), caption)
        return why_listing(page, chain, cut, caption)
