"""The three panes: the file tree, one file's graph, and the detail."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption, Content
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import Row, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import Pane, PaneContext, Screen, Subject
from incmap_tui.explorer.panes.detail import Position, detail
from incmap_tui.explorer.panes.node_list import Arrangement, Grouping, groups_of, node_list
from incmap_tui.explorer.panes.node_rows import Order
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.explorer.panes.unnamed import UNNAMED, describe_fold
from incmap_tui.model.graph import Direction, Known
from incmap_tui.queries.graph_view import GraphView


@dataclass(frozen=True)
class NodesScreen(Screen):
    root: Subject = Subject()  # noqa: RUF009 (a tuple)
    grouping: Grouping | None = None  # None for rows where a drawing is shown, and else depth
    order: Order = Order.USUAL
    full: bool | None = None  # the whole graph, not the source's drawing; None for what is usual
    unfolded: bool = False  # with the insides of system headers
    step_down: bool = False  # the cursor starts on the root's first include

    panes = (Pane.TREE, Pane.MAIN, Pane.DETAIL)
    meanings: ClassVar = {"vary": "Group by the map's rows, by depth, or as a tree"}
    footer = ("follow", "back", "includers", "why", "graph", "find", "text", "sort", "vary")

    @property
    def subject(self) -> Subject:
        return self.root

    def title(self, workspace: Workspace) -> str:
        title = ResolvedSubject(workspace, self.root).title or "…"
        return f"Includers of {title}" if self.root.direction else title

    def shows_drawing(self, workspace: Workspace) -> bool:
        subject, project = ResolvedSubject(workspace, self.root), workspace.project
        if subject.drawing is None:
            return False
        if subject.node is None or self.full is not None:
            return not self.full
        if self.grouping == Grouping.ROWS or workspace.has_loose_maps or not project.indexed:
            return True
        if self.root.direction == Direction.INCLUDED_BY:
            return not isinstance(self.root.key, str)  # it would scatter the direct includers
        # In any other arrangement the project's graph is fuller, unless it lacks the unnamed boxes.
        is_rearranged = self.grouping is not None or self.order != Order.USUAL
        is_known = project.has_lists and workspace.graph.known[subject.node] == Known.ALL
        return not (is_rearranged and is_known)

    def _usual_grouping(self, workspace: Workspace) -> Grouping:
        plain = replace(self, grouping=None, order=Order.USUAL)
        return Grouping.ROWS if plain.shows_drawing(workspace) else Grouping.DEPTH

    def next_mode(self, workspace: Workspace) -> NodesScreen:
        groupings, usual = list(Grouping), self._usual_grouping(workspace)
        grouping = groupings[(groupings.index(self.grouping or usual) + 1) % len(groupings)]
        return replace(self, grouping=None if grouping == usual else grouping, order=Order.USUAL)

    def next_order(self, workspace: Workspace) -> NodesScreen:
        orders = list(Order)
        return replace(self, order=orders[(orders.index(self.order) + 1) % len(orders)])

    def tip(self, workspace: Workspace) -> str:
        is_usual = self.grouping is None and self.order == Order.USUAL
        if is_usual and self.shows_drawing(workspace):
            return f"Doxygen's rows; {keys.VARY} groups by depth"
        return f"{keys.SORT} sorts, {keys.VARY} regroups"

    def _view(self, subject: ResolvedSubject) -> GraphView | None:
        return subject.view(full=not self.shows_drawing(subject.workspace), unfolded=self.unfolded)

    def _arrangement(self, view: GraphView) -> Arrangement:
        usual = Grouping.ROWS if view.drawing else Grouping.DEPTH
        return Arrangement(self.grouping or usual, self.order)

    def build(self, page: PaneContext) -> Content:
        subject = ResolvedSubject(page.workspace, self.root)
        if view := self._view(subject):
            return node_list(page, subject, view, self._arrangement(view), step_down=self.step_down)
        if error := subject.open_drawing().error:
            raise error
        if not page.workspace.project.indexed:
            text = "Indexing has stopped." if page.workspace.indexing_stopped else "Reading…"
        else:
            text = "This file is not in the project now." if self.root.key else "No files to show."
        return Listing(wrap(text, page.width), Caption("Nodes"))

    def build_detail(self, page: PaneContext, row: Row) -> Content | None:
        subject = ResolvedSubject(page.workspace, self.root)
        view = self._view(subject)
        if view is None:
            return None
        arrangement = self._arrangement(view)
        if row.item is not None:
            drawing = subject.drawing if view.drawing else None
            position = Position(view, row.item, drawing, lists_direct=not arrangement.has_rows)
            return detail(page, row.node, position, row.edge, with_overview=arrangement.has_rows)
        if row.key and row.key.section == UNNAMED:
            items = dict(groups_of(view, arrangement))[str(row.key.subject)]
            return describe_fold(page, view, list(filter(view.is_unnamed, items)))
        return None
