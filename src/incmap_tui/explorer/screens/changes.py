"""What changed against an older site; or, among loose maps, what two maps share."""

from __future__ import annotations

import os
from dataclasses import dataclass

from incmap_tui.analysis.changes import Changes
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, Name
from incmap_tui.explorer.content.listing import Listing, Part, Run, matching_items
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, heading, note, wrap
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.requests import (
    ActionResult,
    Picker,
    Prompt,
    existing_path,
    typed_path,
)
from incmap_tui.explorer.interface.screen import KeyContext, PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import capped, edge_row, name_span, plain_nodes
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.explorer.screens.cycles import cycle_parts
from incmap_tui.explorer.screens.totals import summed_over
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.project import DrawingKey
from incmap_tui.model.text import first_few
from incmap_tui.queries.affected import Affected, find_affected
from incmap_tui.queries.baseline import compare_with_baseline
from incmap_tui.queries.changes import (
    Comparison,
    compare_drawings,
    find_causes,
    load_baseline,
)

_MAPS_OFFERED = 200
_CAUSES_SHOWN = 5
_ANOTHER = Row(
    [("Compare with another…", "bold")], key=RowKey("another"), link=RunAction("changes")
)


def _section(title: str, count: int, parts: list[Part]) -> list[Part]:
    return [BLANK, heading(title, count), *parts] if count else []


def _removed_include_row(changes: Changes, edge: Edge) -> Row:
    old = changes.old
    left = [("  ", ""), name_span(old, edge[0]), (" → ", "dim"), name_span(old, edge[1])]
    still_here = changes.matched.get(edge[0], changes.matched.get(edge[1]))
    return Row(left, key=RowKey("removed", edge), node=still_here)


def _removed_file_row(changes: Changes, node: int) -> Row:
    """It leads to a file that used to include it."""
    row = Row([("  " + changes.old.labels[node], "")], key=RowKey("removed", node))
    for includer in changes.old.included_by[node]:
        if includer in changes.matched:
            row.node = changes.matched[includer]
            row.aside = f"was included by {changes.new.labels[row.node]}"
            break
    return row


def _renamed_file_row(changes: Changes, was: int, now: int) -> Row:
    old_name, new_name = Name(changes.old.ids[was]), Name(changes.new.ids[now])
    left: Line = [("  ", ""), (old_name, "dim"), (" → ", "dim"), (new_name, "")]
    return Row(left, key=RowKey("renamed", was), node=now)


def _affected_parts(graph: Graph, affected: Affected) -> list[Part]:
    shown = [node for node in affected.changed if node not in graph.excluded]
    parts: list[Part] = []
    for title, nodes in (("Changed files", shown), *affected.groups):
        parts += _section(title, len(nodes), [Run(nodes, plain_nodes(graph, title))])
    return parts


def _change_parts(workspace: Workspace, comparison: Comparison) -> list[Part]:
    changes, graph, unit = comparison.changes, workspace.graph, comparison.weighting.unit
    causes = workspace.if_ready(find_causes, changes, comparison.weighting) or []
    parts: list[Part] = [BLANK, heading("Added includes that cost most")] if causes else []
    for edge, adds in causes[:_CAUSES_SHOWN]:
        parts.append(edge_row(workspace, edge, "cause", [(f"{unit.signed(adds):>9}  ", "warning")]))
    parts += [BLANK, heading(changes.grown_title)] if changes.grown else []
    parts += [
        Row(
            [(f"{growth.gain(unit):>9}  ", "warning"), name_span(graph, growth.node)],
            [(growth.span(unit), "dim")],
            key=RowKey("grown", graph.keys[growth.node]),
            node=growth.node,
        )
        for growth in changes.most_grown
    ]
    new_files = Run(changes.added_files, plain_nodes(graph, "added"))
    parts += _section("Added files", len(changes.added_files), [new_files])
    gone, added, removed = changes.removed_files, changes.added_includes, changes.removed_includes
    renamed = changes.renamed_files
    for title, count, rows in (
        ("Renamed files", len(renamed), (_renamed_file_row(changes, *pair) for pair in renamed)),
        ("Removed files", len(gone), (_removed_file_row(changes, node) for node in gone)),
        ("Added includes", len(added), (edge_row(workspace, edge, "added") for edge in added)),
        ("Removed includes", len(removed), (_removed_include_row(changes, e) for e in removed)),
    ):
        parts += _section(title, count, [*capped(rows, count, "diff")])
    cycles = [part for cycle in changes.new_cycles for part in cycle_parts(workspace, cycle)]
    return parts + _section("New cycles", len(changes.new_cycles), cycles)


@dataclass(frozen=True)
class TwoMapsScreen(Screen):
    first: DrawingKey
    second: DrawingKey

    def title(self, workspace: Workspace) -> str:
        return "Two maps"

    def build(self, page: PaneContext) -> Listing:
        project, graph = page.workspace.project, page.workspace.graph
        index_of = {project.drawing_key(index): index for index in range(len(project.drawings))}
        if self.first not in index_of or self.second not in index_of:
            raise UserError("One of the two maps is not loaded now.")
        first, second = index_of[self.first], index_of[self.second]
        names = project.drawing_title(first), project.drawing_title(second)
        parts: list[Part] = [*wrap("Unnamed headers cannot be compared.", page.width)]
        titles = "In both", *(f"Only in {name}" for name in names)
        overlap = page.workspace.require(compare_drawings, first, second)
        for section, (title, ids) in enumerate(zip(titles, overlap, strict=True)):
            nodes = [graph.by_id[node_id] for node_id in ids]
            parts += _section(title, len(nodes), [Run(nodes, plain_nodes(graph, section))])
        return Listing(parts, Caption(" and ".join(names)))


def _pick_other_map(workspace: Workspace, first: int) -> Picker:
    project = workspace.project
    others = [index for index in range(len(project.drawings)) if index != first]

    def build(query: str) -> Listing:
        rows = [
            Row(
                [(project.drawing_title(index), "")],
                key=RowKey("map", index),
                link=TwoMapsScreen(project.drawing_key(first), project.drawing_key(index)),
            )
            for index in matching_items(others, project.drawing_title, query)[:_MAPS_OFFERED]
        ]
        return Listing(rows or [note("Nothing matches.")], Caption())

    return Picker(f"Compare {project.drawing_title(first)} with", build)


@dataclass(frozen=True)
class ChangesScreen(Screen):
    baseline: str

    key = Key(
        "changes", "D", "changes", "Changes since an older version or map, and what they rebuild"
    )
    is_tab = shows_source = True
    footer = ("follow", "back", "why", "text", "filter")

    @classmethod
    def is_listed(cls, workspace: Workspace) -> bool:
        return False

    @classmethod
    def open(cls, context: KeyContext) -> ActionResult:
        workspace, last = context.workspace, context.last_visited.get(cls)
        if last and last != context.screen:
            return last
        drawing = None
        if context.trail and len(workspace.project.drawings) > 1:
            drawing = ResolvedSubject(workspace, context.trail[0]).drawing
        can_pick_map = drawing is not None and not workspace.project.has_lists

        def compare(text: str) -> ActionResult:
            if drawing is not None and can_pick_map and not text.strip():
                return _pick_other_map(workspace, drawing)
            return cls(typed_path(text) if workspace.project.is_scan else existing_path(text))

        hint = "An older Doxygen folder, or a graph from `incmap export`."
        if workspace.project.is_scan:
            hint = "A git revision such as main or HEAD~5, another checkout, or an exported graph."
        if can_pick_map:
            hint += " Leave it empty to pick another of the maps."
        text = last.baseline if isinstance(last, ChangesScreen) else ""
        return Prompt("Compare with", compare, text, hint, is_path=True)

    def build(self, page: PaneContext) -> Listing:
        try:
            comparison = page.workspace.require(compare_with_baseline, self.baseline)
            old = page.workspace.require(load_baseline, self.baseline)
            affected = page.workspace.require(find_affected, old) if old.revision else None
        except UserError as error:
            rows = [*wrap(str(error), page.width, "warning"), BLANK, _ANOTHER]
            return Listing(rows, Caption("Changes"))
        parts: list[Part] = []
        *counts, total, _ = comparison.changes.headlines(comparison.weighting)
        total = f"{total.removesuffix('.')} {summed_over(comparison.weighting)}."
        for line in (*counts, total):
            parts += wrap(line, page.width, "")
        if affected:
            parts += wrap(affected.headline, page.width, "")
        if comparison.mismatch:
            parts += wrap(comparison.mismatch, page.width, "likely")
        if comparison.old_problems:
            text = f"The old side: {first_few(comparison.old_problems, 1)}"
            parts += wrap(text, page.width, "warning")
        elif not comparison.old_is_complete:
            parts += wrap("The old side is incomplete.", page.width, "likely")
        parts += _change_parts(page.workspace, comparison)
        if affected:
            parts += _affected_parts(page.workspace.graph, affected)
        parts += [BLANK, _ANOTHER]
        name = self.baseline
        if os.path.exists(name):  # a revision keeps its slashes
            name = os.path.basename(name.rstrip("/"))
        return Listing(parts, Caption("Changes since", name))
