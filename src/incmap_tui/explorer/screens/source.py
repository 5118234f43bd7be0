"""A file's whole text, in which an include is a link."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, Span
from incmap_tui.explorer.content.listing import Listing, Run, RunKind
from incmap_tui.explorer.content.rows import Link, Row, RowKey
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.requests import Hint
from incmap_tui.explorer.interface.screen import KeyContext, Pane, PaneContext, Screen, Subject
from incmap_tui.explorer.panes.colouring import colour_file
from incmap_tui.explorer.panes.row_builders import (
    figure_text,
    figure_title,
    link_to_node,
    listed_figures,
    plan_marks,
)
from incmap_tui.explorer.panes.snippet import condition_words
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.model.errors import UserError
from incmap_tui.queries.costs import find_costs
from incmap_tui.queries.names import find_declaration
from incmap_tui.queries.source import LineTarget, read_include, read_whole_file
from incmap_tui.sources.source_text import ShownText

_READ_WAIT = 2.0  # seconds: the key can do nothing without the text
_LINES = "lines"


def _no_text(workspace: Workspace, node: int) -> Hint:
    name = workspace.graph.labels[node]
    if workspace.graph.is_external(node):
        return Hint(f"The text of {name} is not at hand.")
    return Hint(f"The text of {name} was not found; {keys.SOURCE} sets the checkout.")


class _UsedAt(NamedTuple):
    line: int
    name: str
    declaration: Link


class _Lines:
    def __init__(
        self, workspace: Workspace, node: int, text: ShownText, targets: dict[int, LineTarget]
    ) -> None:
        self._workspace, self._node, self._targets = workspace, node, targets
        self._lines = text.lines
        self.use: _UsedAt | None = None
        self._directives = {directive.line: directive for directive in text.directives}
        self._place_of = {line.number: place for place, line in enumerate(text.lines)}
        self._digits = len(str(text.lines[-1].number)) if text.lines else 0
        coloured = workspace.if_ready(colour_file, node) or []
        # The file may have been saved between the two readings.
        self._coloured = coloured if len(coloured) == len(text.lines) else None
        costs = workspace.if_ready(find_costs, workspace.plan.graph)
        self._figures = listed_figures(workspace, costs) if costs else None

    def _make_link(self, row: Row, target: LineTarget) -> None:
        workspace, graph = self._workspace, self._workspace.graph
        row.node, edge = target.node, (self._node, target.node)
        row.link = link_to_node(graph, target.node)
        if target.has_text:
            row.link = SourceScreen(graph.keys[target.node])
        if not graph.has_edge(edge):
            row.right = [("not in the graph", "dim")]
            return
        row.edge = edge
        figure = self._figures and figure_text(workspace, target.node, self._figures[target.node])
        weight = f" {figure_title(workspace)} {figure}" if figure else ""
        row.right = [*plan_marks(workspace, edge), (weight, "dim")]

    def _row(self, place: int) -> Row:
        number, text, _ = self._lines[place]
        code: Line = self._coloured[place] if self._coloured else [(text, "")]
        lead: Span = (f"{number:>{self._digits}} ", "dim")
        row = Row([lead, *code], key=RowKey(_LINES, number), node=self._node, line=number)
        if number in self._targets:
            self._make_link(row, self._targets[number])
        if self.use and number == self.use.line:
            row.link = self.use.declaration
            row.status = f"{keys.FOLLOW} shows where {self.use.name} is declared."
        if number in self._directives:
            row.status = condition_words(self._directives[number])
        return row

    def _place(self, key: RowKey) -> int | None:
        return self._place_of.get(key.subject) if isinstance(key.subject, int) else None

    def run(self) -> Run:
        kind = RunKind(self._row, lambda place: self._lines[place].text, self._place)
        return Run(range(len(self._lines)), kind)


@dataclass(frozen=True)
class SourceScreen(Screen):
    file: str
    line: int | None = None  # where the cursor starts; None for the first include
    name: str = ""  # which that line uses; with no line, the cursor starts at its declaration
    declarer: str = ""  # the file that declares it

    key = keys.TEXT
    panes = (Pane.MAIN,)
    meanings: ClassVar = {
        "follow": "Go to the file that this line includes, or to a name's declaration"
    }
    footer = ("follow:follow", "back", "includers", "filter", "edit", "cut", "graph")

    @classmethod
    def open(cls, context: KeyContext) -> Link:
        workspace, row = context.workspace, context.row
        if isinstance(context.screen, SourceScreen):
            return RunAction(keys.BACK.action)
        if row and row.edge:
            text, directive = workspace.wait_for(_READ_WAIT, read_include, row.edge)
            if text:
                return cls(workspace.graph.keys[row.edge[0]], directive and directive.line)
        node = row.via if row and row.via is not None else context.node_under_cursor()
        if workspace.wait_for(_READ_WAIT, read_whole_file, node).text is None:
            raise _no_text(workspace, node)
        return cls(workspace.graph.keys[node])

    @property
    def subject(self) -> Subject:
        return Subject(self.file)

    def title(self, workspace: Workspace) -> str:
        return f"Text of {ResolvedSubject(workspace, self.subject).title}"

    def build(self, page: PaneContext) -> Listing:
        workspace = page.workspace
        if (node := workspace.node(self.file)) is None:
            raise UserError("This file is not in the project now.")
        text, targets = workspace.wait_for(
            _READ_WAIT if workspace.is_small else 0, read_whole_file, node
        )
        if text is None:
            raise _no_text(workspace, node)
        footnote = "" if text.file else "Doxygen's listing, which may leave out comments"
        title = workspace.short_path(node) or workspace.graph.labels[node]
        line, lines = self.line, _Lines(workspace, node, text, targets)
        if self.name and line is None:
            line = workspace.require(find_declaration, node, self.name)
        elif line and self.declarer:
            lines.use = _UsedAt(line, self.name, SourceScreen(self.declarer, name=self.name))
        return Listing(
            [lines.run()],
            Caption(title, footnote=(footnote, "dim")),
            start=RowKey(_LINES, line or min(targets, default=1)),
        )
