"""Which folder or declared layer includes which, as a matrix, and the fixes for its order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from incmap_tui.analysis.folders import FolderGraph
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption, Content
from incmap_tui.explorer.content.lines import Line, Style, keep_end, width_of
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.matrix import Matrix, Table
from incmap_tui.explorer.content.rows import Row, RowKey, note
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import Pane, PaneContext, Screen
from incmap_tui.explorer.screens.folder_fixes import fixes_listing
from incmap_tui.explorer.screens.folder_links import (
    LAYERS,
    FolderPairScreen,
    FolderWhyScreen,
    folders_at,
)
from incmap_tui.model.graph import Edge
from incmap_tui.model.text import count_of, distinct_suffixes
from incmap_tui.queries.structure import group_by_folder

_NARROW_COLUMN = 4
_WIDE_COLUMN = 14
_MOST_TITLE_LINES = 3
_CORNER = "↓ includes →"


def _has_links(folders: FolderGraph) -> bool:
    known = set(folders.with_paths())
    return any(known.intersection(folders.links[source]) for source in known)


def _upward_links(folders: FolderGraph) -> dict[tuple[int, int], list[Edge]]:
    shown = set(folders.with_paths())
    return {
        (source, target): edges
        for source in sorted(shown)
        for target, edges in folders.links[source].items()
        if target in shown and folders.is_upward(source, target)
    }


def _short_count(count: int, digits: int) -> str:
    """The status line has the exact count."""
    if len(f"{count:,}") <= digits:
        return f"{count:,}"
    return f"{count // 1000}k" if count < 100_000 else "99k"


@dataclass(frozen=True)
class _Cells:
    folders: FolderGraph
    depth: int
    digits: int
    allowed: frozenset[Edge]

    def row_for(self, source: int, target: int) -> Row:
        folders = self.folders
        if source == target:
            files = count_of(folders.file_counts[source], "file")
            return Row([("╲ ", "dim")], status=f"{folders.title(source)}: {files}")
        pair = f"{folders.title(source)} → {folders.title(target)}"
        ends = self.depth, folders.folders[source], folders.folders[target]
        edges = folders.links[source].get(target)
        if not edges:
            return Row([("· ", "dim")], why=FolderWhyScreen(*ends), status=f"{pair}: no includes")
        is_upward = folders.is_upward(source, target)
        status = f"{pair}: {count_of(len(edges), 'upward include' if is_upward else 'include')}"
        allowed = len(self.allowed.intersection(edges))
        if allowed:
            status += ", allowed" if allowed == len(edges) else f", {allowed:,} of them allowed"
        mark = " "
        style: Style = ""
        if is_upward:
            mark, style = ("✓", "likely") if allowed == len(edges) else ("!", "warning")
        return Row(
            [(_short_count(len(edges), self.digits) + mark, style)],
            link=FolderPairScreen(*ends),
            why=FolderWhyScreen(*ends),
            includes=edges,
            status=status,
        )


def _footnote(folders: FolderGraph, allowed: frozenset[Edge]) -> str:
    upward = [edge for edges in _upward_links(folders).values() for edge in edges]
    excepted = len(allowed.intersection(upward))
    parts = ["lowest first" if folders.ranks else "leaves first"]
    if len(upward) > excepted:
        parts.append(f"! {count_of(len(upward) - excepted, 'upward include')}")
    if excepted:
        parts.append(f"✓ {excepted:,} allowed")
    return " · ".join(parts)


def _matrix(page: PaneContext, folders: FolderGraph, depth: int, caption: Caption) -> Matrix:
    shown, allowed = folders.with_paths(), page.workspace.rule_marks.allowed
    names = [folders.folders[folder] for folder in shown]
    titles = [folders.title(folder) for folder in shown]
    short = distinct_suffixes([title.removesuffix("/*").removesuffix("/.") for title in titles])
    longest_title = max(width_of([(title, "")]) for title in titles)
    longest_name = max(width_of([(name, "")]) for name in short)
    title_width = max(min(longest_title, page.width // 4), len(_CORNER))
    column_width = min((page.width - title_width - 2) // len(shown), longest_name + 2, _WIDE_COLUMN)
    column_width = max(column_width, _NARROW_COLUMN)
    # Names that are wider than their columns take turns on several lines.
    title_lines = 1
    if longest_name >= column_width:
        title_lines = min(-(-(longest_name + 2) // column_width), _MOST_TITLE_LINES)
    cells = _Cells(folders, depth, column_width - 1, allowed)

    def row_title(row: int) -> Line:
        return [(keep_end(titles[row], title_width), "")]

    table = Table(
        row_keys=names,
        column_keys=names,
        corner=_CORNER,
        column_titles=short,
        row_title=row_title,
        title_width=title_width,
        column_width=column_width,
        cell=lambda row, column: cells.row_for(shown[row], shown[column]),
        title_lines=title_lines,
    )
    upward = _upward_links(folders)
    failing = [pair for pair, edges in upward.items() if not allowed.issuperset(edges)]
    linked = [(a, b) for a in shown for b in folders.links[a] if b in shown]
    first = (failing or list(upward) or linked)[0]
    caption = caption._replace(footnote=(_footnote(folders, allowed), "dim"))
    return Matrix(table, caption, RowKey(*(folders.folders[folder] for folder in first)))


@dataclass(frozen=True)
class FoldersScreen(Screen):
    steps: int = 0  # from the declared layers to the usual depth, then deeper, and round again
    shows_fixes: bool = False

    key = Key("folders", "d", "folders", "Which folder or layer includes which, and the fixes")
    is_tab = True
    meanings: ClassVar = {
        "follow": "List the includes behind this count",
        "left": "To the column before",
        "right": "To the next column",
        "vary": "The fixes for upward includes; then the matrix, one folder deeper",
        "cut": "What if all the includes behind this count were cut?",
    }
    panes = (Pane.MAIN,)
    footer = ("follow:list includes", "back", "vary:next view", "why", "cut", "right:more")

    @classmethod
    def why_empty(cls, workspace: Workspace) -> str:
        if not workspace.is_small or (workspace.rules and workspace.rules.layers):
            return ""
        found = workspace.if_ready(group_by_folder, workspace.graph, None)
        if found is None or _has_links(found.graph):
            return ""
        return "No include is known to cross folders: too few paths are known."

    def _depth(self, workspace: Workspace) -> int:
        usual = workspace.require(group_by_folder, workspace.graph, None).graph
        depths: list[int] = [*range(usual.depth, usual.deepest + 1), *range(1, usual.depth)]
        if workspace.rules and workspace.rules.layers:
            depths.insert(0, LAYERS)
        return depths[self.steps % len(depths)]

    def next_mode(self, workspace: Workspace) -> FoldersScreen:
        folders = folders_at(workspace, workspace.plan.graph, self._depth(workspace))
        if self.shows_fixes or not _upward_links(folders):
            return FoldersScreen(self.steps + 1)
        return FoldersScreen(self.steps, shows_fixes=True)

    def build(self, page: PaneContext) -> Content:
        workspace, depth = page.workspace, self._depth(page.workspace)
        folders = folders_at(workspace, workspace.plan.graph, depth)
        noun, which = "folders", f"· depth {folders.depth} of {folders.deepest}"
        if depth == LAYERS:
            noun, which = "layers", "· as declared"
        if self.shows_fixes:
            return fixes_listing(page, folders, Caption(f"Fixes for the {noun}", which))
        caption = Caption(noun.capitalize(), which)
        if not _has_links(folders):
            return Listing([note(f"No include crosses these {noun}.")], caption)
        return _matrix(page, folders, depth, caption)
