"""Why one file includes another."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption, Content
from incmap_tui.explorer.content.lines import Span
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Heading, Row, RowKey, heading, wrap
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.requests import ActionResult, Hint
from incmap_tui.explorer.interface.screen import KeyContext, PaneContext, Screen, Subject
from incmap_tui.explorer.panes.file_picker import pick_file
from incmap_tui.explorer.panes.row_builders import capped, chain_rows, edge_row, plain_nodes
from incmap_tui.explorer.panes.snippet import chain_line_rows
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.explorer.screens.why_diagram import LINES_TITLE, why_diagram
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Direction
from incmap_tui.queries.why import (
    Chain,
    SmallestCut,
    find_chain,
    find_chain_from_roots,
    find_connection,
    find_practical_cut,
)

_KEY_WAIT = 2.0  # seconds: the key can do nothing without the answer


def _verdict(chain: Chain, cut: SmallestCut | None) -> Span:
    if cut is None:
        return "To stop including it, these must go: pending…", "heading"
    return cut.verdict(chain), "heading" if cut.is_possible else "warning"


def why_listing(
    page: PaneContext, chain: Chain, cut: SmallestCut | None, caption: Caption
) -> Listing:
    workspace = page.workspace
    verdict, edges = _verdict(chain, cut), cut.edges if cut else []
    between = [node for node in chain.between if node != chain.nodes[-1]]
    lines = chain_line_rows(page, chain.nodes)
    parts: list[Part] = [
        heading(chain.title),
        *chain_rows(workspace, chain.nodes, "chain"),
        BLANK,
        Row([verdict], heading=Heading(verdict[0])),
        *capped((edge_row(workspace, edge, "must go") for edge in edges), len(edges), "why"),
        BLANK,
        *([heading(LINES_TITLE), *lines, BLANK] if lines else []),
    ]
    if between:
        parts.append(heading("Only the files that lead to it, nearest first", len(between)))
        parts.append(Run(between, plain_nodes(workspace.graph, "between")))
    return Listing(parts, caption, start=RowKey("chain", len(chain.nodes) - 1))


@dataclass(frozen=True)
class WhyScreen(Screen):
    source: str
    target: str
    as_list: bool = False

    key = Key("why", "w", "why", "Why is it included? The chain, and what frees it")
    shows_source = needs_width = True
    meanings: ClassVar = {"vary": "A list in place of the drawing, and back"}
    footer = ("follow", "back", "cut", "vary:list", "text", "edit", "undo", "graph")

    @classmethod
    def between(cls, workspace: Workspace, source: int, target: int) -> WhyScreen:
        return cls(workspace.graph.keys[source], workspace.graph.keys[target])

    @classmethod
    def open(cls, context: KeyContext) -> ActionResult:
        workspace, row, subject = context.workspace, context.row, context.screen.subject
        if row and row.why:
            return row.why
        root = ResolvedSubject(workspace, subject).node if subject else None
        if row and row.via is not None and row.via == root:
            raise Hint(f"{workspace.graph.labels[row.via]} includes this unnamed header directly.")
        node = row.via if row and row.via is not None else context.node_under_cursor()
        if subject and root == node:
            return cls._ask_for_other_end(workspace, node, subject.direction)
        if subject and root is not None and row and row.item is not None:
            return cls.between(workspace, *subject.direction.edge(root, node))
        chain = []
        if root is not None:
            chain = workspace.wait_for(_KEY_WAIT, find_connection, workspace.graph, root, node)
        chain = chain or workspace.wait_for(_KEY_WAIT, find_chain_from_roots, workspace.graph, node)
        if chain:
            return cls.between(workspace, chain[0], chain[-1])
        return cls._ask_for_other_end(workspace, node, Direction.INCLUDES)

    @classmethod
    def _ask_for_other_end(
        cls, workspace: Workspace, root: int, direction: Direction
    ) -> ActionResult:
        graph = workspace.graph
        name = graph.labels[root]
        if not graph.neighbours(direction)[root]:
            direction = direction.flipped
        if not graph.neighbours(direction)[root]:
            raise Hint(f"No include of {name}, and no includer, is known.")
        return pick_file(
            workspace,
            f"Why does … include {name}?" if direction else f"Why does {name} include …?",
            lambda node: cls.between(workspace, *direction.edge(root, node)),
            reached_from=(root, direction),
        )

    @property
    def subject(self) -> Subject:
        return Subject(self.source)

    def next_mode(self, workspace: Workspace) -> WhyScreen:
        return WhyScreen(self.source, self.target, not self.as_list)

    def build(self, page: PaneContext) -> Content:
        workspace, plan = page.workspace, page.workspace.plan
        source, target = workspace.node(self.source), workspace.node(self.target)
        if source is None or target is None:
            raise UserError("These files are not in the project now.")
        a, b = workspace.graph.labels[source], workspace.graph.labels[target]
        caption = Caption(f"Why {a}", f"includes {b}")
        chain = workspace.require(find_chain, plan.graph, source, target)
        if len(chain.nodes) < 2:
            text = chain.not_reached(a, b) + (" after the cuts." if plan.cuts else ".")
            planned = [edge_row(workspace, edge, "cut") for edge in plan.cuts]
            return Listing([*wrap(text, page.width, "good"), *planned], caption)
        cut = workspace.if_ready(find_practical_cut, plan.graph, source, target, plan.keeps)
        diagram = None
        if not self.as_list:
            diagram = why_diagram(
                page, chain, cut.edges if cut else [], _verdict(chain, cut), caption
            )
        return diagram or why_listing(page, chain, cut, caption)
