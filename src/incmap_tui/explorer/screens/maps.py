"""Which maps hold which files: a matrix for a few maps, and else one file's list."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption, Content
from incmap_tui.explorer.content.lines import Line, pad, shorten_name
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.matrix import Matrix, Table
from incmap_tui.explorer.content.rows import Row, RowKey, note
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.requests import Hint
from incmap_tui.explorer.interface.screen import KeyContext, Pane, PaneContext, Screen
from incmap_tui.explorer.panes.detail_links import holder_run
from incmap_tui.explorer.panes.row_builders import link_to_drawing, link_to_node, name_span
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.model.project import DrawingKey
from incmap_tui.model.text import count_of
from incmap_tui.queries.graph_view import find_holders

_MOST_MAPS_IN_MATRIX = 60
_MIN_NAMED_COLUMN = 6


def _suits_matrix(workspace: Workspace) -> bool:
    project = workspace.project
    return not project.has_lists and len(project.drawings) <= _MOST_MAPS_IN_MATRIX


def _matrix(page: PaneContext, holders: dict[int, list[int]], start: RowKey) -> Matrix:
    project, graph = page.workspace.project, page.workspace.graph
    nodes = [node for node in graph.nodes() if node in holders]
    nodes.sort(key=lambda node: (-len(holders[node]), graph.labels[node].lower()))
    titles = [project.drawing_title(index) for index in range(len(project.drawings))]
    widths = sorted(len(graph.labels[node]) for node in nodes)
    name_width = max(10, min(widths[len(widths) * 9 // 10] + 1, page.width // 3))
    column_width = min((page.width - name_width - 7) // len(titles), max(map(len, titles)) + 2)
    is_named = column_width >= _MIN_NAMED_COLUMN

    def row_title(row: int) -> Line:
        name, style = name_span(graph, nodes[row])
        count = f"{len(holders[nodes[row]]):>4}"
        return [(pad(shorten_name(name, name_width), name_width), style), (count, "dim")]

    def cell(row: int, index: int) -> Row:
        node = nodes[row]
        if index not in holders[node]:
            status = f"{graph.labels[node]} is not in the map of {titles[index]}"
            return Row([("·", "dim")], node=node, link=link_to_node(graph, node), status=status)
        return Row(
            [("◆" if project.drawings[index].root == node else "●", "")],
            node=node,
            link=link_to_drawing(project, index, node),
            status=f"{graph.labels[node]} is in the map of {titles[index]}",
        )

    table = Table(
        row_keys=[graph.keys[node] for node in nodes],
        column_keys=[project.drawing_key(index) for index in range(len(titles))],
        corner="maps".rjust(name_width + 4),
        column_titles=titles if is_named else [str(n + 1) for n in range(len(titles))],
        row_title=row_title,
        title_width=name_width + 4,
        column_width=max(column_width, 3),
        cell=cell,
    )
    shared = sum(len(holders[node]) == len(titles) for node in nodes)
    footnote = f"● in that map · ◆ its file · {count_of(shared, 'named header')} in all of them"
    caption = Caption(f"What the {len(titles):,} maps share", footnote=(footnote, "dim"))
    return Matrix(table, caption, start)


def _holder_list(workspace: Workspace, node: int, holders: list[int]) -> Listing:
    project, run = workspace.project, holder_run(workspace, node, holders)
    ending = f"is in {len(holders):,} of {count_of(len(project.drawings), 'map')}"
    parts = [run] if holders else [note("No map holds it.")]
    return Listing(parts, Caption(workspace.graph.labels[node], ending))


@dataclass(frozen=True)
class MapsScreen(Screen):
    file: str | None = None
    current_map: DrawingKey | None = None

    key = Key("maps", "m", "maps", "Which maps hold this file, and what a few maps share")
    is_tab = True
    panes = (Pane.MAIN,)
    meanings: ClassVar = {
        "left": "To the map before",
        "right": "To the next map",
        "follow": "Open this map, at this header",
    }
    footer = ("left:previous map", "right:next map", "follow", "back", "includers", "filter")

    @classmethod
    def why_empty(cls, workspace: Workspace) -> str:
        count = len(workspace.project.drawings)
        return f"There is {'only one map' if count else 'no map'} here." if count < 2 else ""

    @classmethod
    def is_listed(cls, workspace: Workspace) -> bool:
        return _suits_matrix(workspace) and not cls.why_empty(workspace)

    @classmethod
    def open(cls, context: KeyContext) -> MapsScreen:
        workspace, row = context.workspace, context.row
        if reason := cls.why_empty(workspace):
            raise Hint(reason)
        if not _suits_matrix(workspace):
            return cls(workspace.graph.keys[context.node_under_cursor()])
        drawings = (ResolvedSubject(workspace, subject).drawing for subject in context.trail)
        drawing = next((index for index in drawings if index is not None), None)
        current = None if drawing is None else workspace.project.drawing_key(drawing)
        # A map's own file is in that map alone, which is no answer to "what do they share?".
        if row is None or row.node is None or not workspace.graph.included_by[row.node]:
            return cls(None, current)
        return cls(workspace.graph.keys[row.node], current)

    def build(self, page: PaneContext) -> Content:
        workspace = page.workspace
        holders, node = workspace.require(find_holders), workspace.node(self.file)
        if _suits_matrix(workspace) and holders.keys() - workspace.graph.excluded:
            return _matrix(page, holders, RowKey(self.file, self.current_map))
        if node is None:
            return Listing([note("This file is not in the project now.")], Caption("Maps"))
        return _holder_list(workspace, node, holders.get(node, []))
