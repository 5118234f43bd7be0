"""The three panes: the file tree, one file's graph row by row, and the detail."""

from __future__ import annotations

from dataclasses import dataclass, replace

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption, Content
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import Row, wrap
from incmap_tui.explorer.interface.screen import Pane, PaneContext, Screen, Subject
from incmap_tui.explorer.panes.detail import Position, detail
from incmap_tui.explorer.panes.node_list import UNNAMED, Grouping, groups_of, node_list
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.explorer.panes.unnamed_detail import describe_fold
from incmap_tui.model.graph import Known
from incmap_tui.queries.graph_view import GraphView


@dataclass(frozen=True)
class NodesScreen(Screen):
    root: Subject = Subject()  # noqa: RUF009 (a tuple)
    grouping: Grouping = Grouping.ROWS
    full: bool = False  # the whole graph, not the source's drawing
    unfolded: bool = False  # with the insides of system headers
    step_down: bool = False  # the cursor starts on the root's first include

    panes = (Pane.TREE, Pane.MAIN, Pane.DETAIL)
    footer = ("follow", "back", "graph", "why", "includers", "find", "filter", "vary", "next_pane")

    @property
    def subject(self) -> Subject:
        return self.root

    def title(self, workspace: Workspace) -> str:
        title = ResolvedSubject(workspace, self.root).title or "…"
        return f"{title} ▲" if self.root.direction else title

    def next_mode(self) -> NodesScreen:
        groupings = list(Grouping)
        return replace(self, grouping=groupings[(groupings.index(self.grouping) + 1) % 3])

    def _view(self, subject: ResolvedSubject) -> GraphView | None:
        workspace = subject.workspace
        # By depth or as a tree the project's graph is fuller, unless it lacks the unnamed boxes.
        graph_is_fuller = (
            self.grouping != Grouping.ROWS
            and workspace.project.has_lists
            and subject.node is not None
            and workspace.graph.known[subject.node] == Known.ALL
        )
        return subject.view(full=self.full or graph_is_fuller, unfolded=self.unfolded)

    def build(self, page: PaneContext) -> Content:
        subject = ResolvedSubject(page.workspace, self.root)
        if view := self._view(subject):
            return node_list(page, subject, view, self.grouping, step_down=self.step_down)
        if error := subject.open_drawing().error:
            raise error
        if not page.workspace.project.indexed:
            text = "Indexing has stopped." if page.workspace.indexing_stopped else "Reading…"
        else:
            text = "This file is not in the docs now." if self.root.key else "No files to show."
        return Listing(wrap(text, page.width), Caption("Nodes"))

    def build_detail(self, page: PaneContext, row: Row) -> Content | None:
        subject = ResolvedSubject(page.workspace, self.root)
        view = self._view(subject)
        if view and row.item is not None:
            drawing = subject.drawing if view.drawing else None
            return detail(page, row.node, Position(view, row.item, drawing))
        if view and row.key and row.key.section == UNNAMED:
            items = dict(groups_of(view, self.grouping))[str(row.key.subject)]
            return describe_fold(page, view, list(filter(view.is_unnamed, items)))
        return None
