"""A `Subject` tied to the project that is loaded now."""

from functools import cached_property

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.interface.screen import Subject
from incmap_tui.model.project import NO_NODE, DrawingKey
from incmap_tui.queries.dependencies import Dependencies, find_dependencies
from incmap_tui.queries.graph_view import GraphView, OpenedDrawing, view_drawing, view_full_graph
from incmap_tui.queries.truncation import complete_drawing

_DRAWING_WAIT = 0.3  # seconds; the first one also imports the parsers


class ResolvedSubject:
    def __init__(self, workspace: Workspace, subject: Subject) -> None:
        self.workspace = workspace
        self.key, self.direction = subject

    @cached_property
    def drawing(self) -> int | None:
        project = self.workspace.project
        if isinstance(self.key, DrawingKey):
            indexes = project.spare_drawings
            return next((i for i in indexes if project.drawing_key(i) == self.key), None)
        node = self.workspace.node(self.key)
        return None if node is None else project.own_drawing(node, self.direction)

    @cached_property
    def node(self) -> int | None:
        if self.drawing is None:
            return self.workspace.node(self.key)
        root = self.workspace.project.drawings[self.drawing].root
        return None if root == NO_NODE else root

    @property
    def title(self) -> str:
        if self.node is not None:
            return self.workspace.graph.labels[self.node]
        return "" if self.drawing is None else self.workspace.project.drawing_title(self.drawing)

    def open_drawing(self) -> OpenedDrawing:
        if self.drawing is None:
            return OpenedDrawing(None)
        return self.workspace.wait_for(_DRAWING_WAIT, view_drawing, self.drawing)

    def view(self, *, full: bool, unfolded: bool) -> GraphView | None:
        """The drawing, unless the full graph is wanted or there is none. May raise `Pending`."""
        drawn, workspace = self.open_drawing().view, self.workspace
        if drawn and not full and workspace.project.has_lists:
            return workspace.if_ready(complete_drawing, drawn) or drawn
        if self.node is None or (drawn and not full):
            return drawn
        graph = workspace.shown_graph(
            workspace.plan.graph, self.node, self.direction, full=unfolded
        )
        return workspace.require(view_full_graph, graph, self.node, self.direction)

    def dependencies(self) -> Dependencies | None:
        """The truth behind the drawing, if it is known yet."""
        if self.node is None:
            return None
        graph = self.workspace.plan.graph
        return self.workspace.if_ready(find_dependencies, graph, (self.node,), self.direction, None)
