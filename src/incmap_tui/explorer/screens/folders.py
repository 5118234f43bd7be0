"""Which folder includes which, as a matrix, and the includes behind one of its cells."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from incmap_tui.analysis.folders import FolderGraph
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption, Content
from incmap_tui.explorer.content.lines import Line, keep_end
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.matrix import Matrix, Table
from incmap_tui.explorer.content.rows import Row, RowKey, note
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import Pane, PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import capped, edge_row
from incmap_tui.model.text import base_name, count_of
from incmap_tui.queries.structure import group_by_folder

_MIN_NAMED_COLUMN = 7
_CORNER = "↓ includes →"


def _has_links(folders: FolderGraph) -> bool:
    known = set(folders.with_paths())
    return any(known.intersection(folders.links[source]) for source in known)


@dataclass(frozen=True)
class FolderPairScreen(Screen):
    depth: int
    source: str
    target: str

    shows_source = True
    footer = ("follow", "back", "cut", "text", "edit", "graph", "filter")

    def title(self, workspace: Workspace) -> str:
        return f"{self.source} → {self.target}"

    def build(self, page: PaneContext) -> Listing:
        workspace = page.workspace
        folders = workspace.require(group_by_folder, workspace.plan.graph, self.depth).graph
        edges = folders.includes_between(self.source, self.target)
        rows = (edge_row(workspace, edge, "behind") for edge in edges)
        parts = capped(rows, len(edges), "dirs --includes") or [note("None are left.", "good")]
        return Listing(parts, Caption(self.title(workspace), count_of(len(edges), "include")))


def _cell(folders: FolderGraph, source: int, target: int) -> Row:
    if source == target:
        files = count_of(folders.file_counts[source], "file")
        return Row([("╲", "dim")], status=f"{folders.title(source)}: {files}")
    pair = f"{folders.title(source)} → {folders.title(target)}"
    count = len(folders.links[source].get(target, ()))
    if not count:
        return Row([("·", "dim")], status=f"{pair}: no includes")
    link = FolderPairScreen(folders.depth, folders.folders[source], folders.folders[target])
    if folders.is_upward(source, target):
        status = f"{pair}: {count_of(count, 'upward include')}"
        return Row([(f"{count:,}!", "warning")], link=link, status=status)
    return Row([(f"{count:,}", "")], link=link, status=f"{pair}: {count_of(count, 'include')}")


def _matrix(folders: FolderGraph, width: int) -> Matrix:
    shown = folders.with_paths()
    names = [folders.folders[folder] for folder in shown]
    titles = [folders.title(folder) for folder in shown]
    counts = {(a, b): len(edges) for a in shown for b, edges in folders.links[a].items()}
    digits = len(str(len(shown)))
    title_width = max(min(max(map(len, titles)) + digits + 2, max(width // 3, 16)), len(_CORNER))
    column_width = min((width - title_width - 2) // len(shown), 12)
    is_named = column_width >= _MIN_NAMED_COLUMN
    column_width = max(column_width, len(f"{max(counts.values()):,}") + 2, digits + 1)

    def row_title(row: int) -> Line:
        number = "" if is_named else f"{row + 1:>{digits}} "
        return [(number, "key"), (keep_end(titles[row], title_width - len(number) - 1), "")]

    table = Table(
        row_keys=names,
        column_keys=names,
        corner=_CORNER,
        column_titles=[base_name(t) if is_named else str(n) for n, t in enumerate(titles, 1)],
        row_title=row_title,
        title_width=title_width,
        column_width=column_width,
        cell=lambda row, column: _cell(folders, shown[row], shown[column]),
    )
    pairs = [pair for pair in counts if pair[1] in shown]
    upward = [pair for pair in pairs if folders.is_upward(*pair)]
    first = (upward or pairs)[0]
    total = sum(counts[pair] for pair in upward)
    footnote = f"leaves first · ! {count_of(total, 'upward include')}" if total else "leaves first"
    caption = Caption("Folders", f"· depth {folders.depth} of {folders.deepest}", (footnote, "dim"))
    return Matrix(table, caption, RowKey(*(folders.folders[folder] for folder in first)))


@dataclass(frozen=True)
class FoldersScreen(Screen):
    steps_deeper: int = 0  # than the usual depth; past the deepest it starts again at 1

    key = Key("folders", "d", "folders", "Which folder includes which, as a matrix")
    is_tab = True
    meanings: ClassVar = {
        "follow": "List the includes behind this count",
        "left": "To the column before",
        "right": "To the next column",
        "vary": "Go one folder deeper",
    }
    panes = (Pane.MAIN,)
    footer = ("follow:list includes", "back", "left:left", "right:right", "vary:depth", "filter")

    @classmethod
    def why_empty(cls, workspace: Workspace) -> str:
        found = (
            workspace.if_ready(group_by_folder, workspace.graph, None)
            if workspace.is_small
            else None
        )
        if found is None or _has_links(found.graph):
            return ""
        return "No include is known to cross folders: too few paths are known."

    def next_mode(self, workspace: Workspace) -> FoldersScreen:
        return FoldersScreen(self.steps_deeper + 1)

    def build(self, page: PaneContext) -> Content:
        workspace, graph = page.workspace, page.workspace.plan.graph
        folders = workspace.require(group_by_folder, graph, None).graph
        if self.steps_deeper % folders.deepest:
            depth = (folders.depth - 1 + self.steps_deeper) % folders.deepest + 1
            folders = workspace.require(group_by_folder, graph, depth).graph
        if not _has_links(folders):
            text = f"No include crosses folders at depth {folders.depth}."
            return Listing([note(text)], Caption("Folders"))
        return _matrix(folders, page.width)
