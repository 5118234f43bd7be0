"""The graph round one file: includers to the left, includes to the right."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import ClassVar

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import GUTTER, Caption
from incmap_tui.explorer.content.canvas import Canvas
from incmap_tui.explorer.content.diagram import Diagram, Label
from incmap_tui.explorer.content.lines import shorten_name, width_of
from incmap_tui.explorer.content.rows import Link, Row, RowKey
from incmap_tui.explorer.content.tree_layout import GAP, Painter, TreeNode, arrange
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.screen import KeyContext, Pane, PaneContext, Screen, Subject
from incmap_tui.explorer.panes.row_builders import link_to_node
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.explorer.screens.graph_sides import Side
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Direction, Edge
from incmap_tui.queries.dependencies import find_dependencies
from incmap_tui.queries.why import find_connection

_CENTRE = RowKey("centre")
_LEGEND = {
    "◂": "◂ has includers",
    "▸": "▸ has includes",
    "~": "~ likely",
    "?": "? under #if",
    "*": "* repeat",
    "↺": "↺ in a cycle",
    "✗": "✗ cut",
}


def _width(branches: list[TreeNode]) -> int:
    return max((GAP + branch.width for branch in branches), default=0)


def _grow_sides(
    page: PaneContext, centre: int, chain: frozenset[Edge], room: int
) -> dict[Direction, list[TreeNode]]:
    """Each side gets its share of the width, and then what the other leaves."""

    def grow(direction: Direction, width: int, opposite: list[TreeNode]) -> list[TreeNode]:
        graph = page.workspace.shown_graph(page.workspace.graph, centre, direction)
        if graph.has_views:
            graph = page.workspace.require(
                find_dependencies, graph, (centre,), direction, None
            ).graph
        drawn = {branch.row.node for top in opposite for branch in top.walk()}
        side = Side(page, graph, direction, chain, drawn)
        return side.branches(centre, max(width - GAP, 4), page.height)

    left = grow(Direction.INCLUDED_BY, room * 9 // 20, [])
    right = grow(Direction.INCLUDES, room - _width(left), left)
    return {
        Direction.INCLUDED_BY: grow(Direction.INCLUDED_BY, room - _width(right), right),
        Direction.INCLUDES: right,
    }


def _legend(branches: list[TreeNode], chain_start: str) -> str:
    used: set[str] = set()
    for branch in (branch for top in branches for branch in top.walk()):
        used.update(text for text, _ in branch.row.left)
        used.add("━" if branch.heavy else "")
        used.add(branch.mark[0] if branch.mark else "")
    legend = {"━": f"━ from {chain_start}", **_LEGEND}
    return " · ".join(words for glyph, words in legend.items() if glyph in used)


@dataclass(frozen=True)
class GraphScreen(Screen):
    centre: str
    root: Subject  # the chain from here is drawn bold
    heading_for: Direction | None = None  # the side where the cursor starts

    key = Key("graph", "p", "graph", "Draw the graph round this file")
    panes = (Pane.MAIN,)
    meanings: ClassVar = {
        "left": "To the includers; on one of them, make it the centre",
        "right": "To the includes; on one of them, make it the centre",
        "graph": "Make this file the centre; on the centre, close the graph",
    }
    footer = (
        "left:includers",
        "right:includes",
        "follow",
        "back",
        "why",
        "cut",
        "text",
        "graph:centre",
    )

    @classmethod
    def open(cls, context: KeyContext) -> Link:
        row = context.row
        node = row.via if row and row.via is not None else context.node_under_cursor()
        centre = context.workspace.graph.keys[node]
        screen = context.screen
        if isinstance(screen, GraphScreen) and screen.centre == centre:
            return RunAction("escape")
        return cls(centre, screen.subject or Subject(centre))

    @property
    def subject(self) -> Subject:
        return self.root

    def title(self, workspace: Workspace) -> str:
        return f"Graph of {ResolvedSubject(workspace, Subject(self.centre)).title}"

    def replaces(self, before: Screen) -> bool:
        """However far the graph is walked, it is one step of the history."""
        return isinstance(before, GraphScreen)

    def _labels(
        self, workspace: Workspace, direction: Direction, painter: Painter, branches: list[TreeNode]
    ) -> list[Label]:
        labels = []
        pending = [(branch, _CENTRE, 1) for branch in branches]
        for branch, inward, depth in pending:
            row = branch.row
            assert row.key is not None
            outward: Link | None = RunAction("fold") if row.fold else None
            if row.node is not None:
                outward = replace(
                    self, centre=workspace.graph.keys[row.node], heading_for=direction
                )
            label = Label(x=painter.name_x(branch), y=branch.y, row=row)
            if direction == Direction.INCLUDES:
                label.group, label.to_left, label.to_right = depth, inward, outward
            else:
                label.group, label.to_left, label.to_right = -depth, outward, inward
            labels.append(label)
            pending += [(child, row.key, depth + 1) for child in branch.children]
        return labels

    def build(self, page: PaneContext) -> Diagram:
        workspace, graph = page.workspace, page.workspace.graph
        centre, root = workspace.node(self.centre), ResolvedSubject(workspace, self.root).node
        if centre is None:
            raise UserError("This file is not in the project now.")
        chain = workspace.require(find_connection, graph, centre if root is None else root, centre)
        steps = frozenset(pairwise(chain))
        name = shorten_name(graph.labels[centre], max(page.width // 3, 10))
        row = Row([(name, "heading")], key=_CENTRE, node=centre, link=link_to_node(graph, centre))
        row.edge = next((edge for edge in pairwise(chain) if centre in edge), None)
        name_width = width_of(row.left)
        sides = _grow_sides(page, centre, steps, page.width - name_width)
        left, right = sides[Direction.INCLUDED_BY], sides[Direction.INCLUDES]
        spare = max(0, page.width - name_width - _width(left) - _width(right))
        heights = {way: sum(branch.height for branch in sides[way]) for way in Direction}
        middle = (page.height - 1) // 2
        centre_label = Label(x=GUTTER + _width(left) + spare // 2, y=middle, row=row)
        canvas, labels = Canvas(), [centre_label]
        first: dict[Direction | None, RowKey | None] = {}
        for direction, branches in sides.items():
            origin = centre_label.x - 1 if direction else centre_label.x + name_width
            painter = Painter(canvas, origin, mirrored=direction == Direction.INCLUDED_BY)
            # The chain comes first on its side, and runs straight if there is room.
            above = 0 if branches and branches[0].heavy else (heights[direction] - 1) // 2
            top = max(0, min(middle - above, page.height - heights[direction]))
            arrange(branches, GAP, top, _width(branches) + spare // 2)
            painter.connect(0, middle, branches)
            labels += self._labels(workspace, direction, painter, branches)
            first[direction] = branches[0].row.key if branches else None
        centre_label.to_left = first[Direction.INCLUDED_BY]
        centre_label.to_right = first[Direction.INCLUDES]
        legend = _legend(left + right, graph.labels[chain[0]] if chain else "")
        caption = Caption(f"Graph · {graph.labels[centre]}", footnote=(legend, "dim"))
        return Diagram(canvas, labels, caption, first.get(self.heading_for) or _CENTRE)
