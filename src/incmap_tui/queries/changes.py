"""What changed since an older state of the project, and what do two maps share?"""

from __future__ import annotations

import os
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from incmap_tui.analysis.changes import Changes, compare
from incmap_tui.analysis.costs import Weighting
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.plan import Plan, apply_plan, entry_of
from incmap_tui.model.project import Note, Project
from incmap_tui.model.units import FILES
from incmap_tui.queries.costs import find_costs, find_weighting, unit_for
from incmap_tui.queries.cuts import find_outcome
from incmap_tui.queries.older_export import OLDER_EXPORT_NOTE, is_older_export, on_equal_terms
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.sources.registry import open_drawing

# Every launch imports this module, so what reads the older side is imported only when it is needed.
if TYPE_CHECKING:
    from incmap_tui.sources.scan.trees.differences import Differences

_CAUSES_WEIGHED = 200


class Comparison(NamedTuple):
    changes: Changes
    weighting: Weighting
    old_problems: list[Note]
    old_is_complete: bool
    mismatch: str  # what, besides the project, differs between the sides
    unread_before: list[int]  # today's files whose old includes are not known


class Cause(NamedTuple):
    edge: Edge
    adds: int


class Overlap(NamedTuple):
    """Ids of the named boxes of two drawings, less their roots."""

    shared: list[str]
    only_first: list[str]
    only_second: list[str]


def _mismatch(old: Graph, new: Graph) -> str:
    before, after = ({compilation.compiler for compilation in g.compilations} for g in (old, new))
    if bool(before) != bool(after):
        return (
            "Only one side is a build, which counts system headers too: the totals do not compare."
        )
    if old.has_system_headers != new.has_system_headers and set(old.weights) != set(new.weights):
        return "Only one side counts the insides of system headers: the totals do not compare."
    if before != after:
        names = " and ".join(", ".join(sorted(side)) for side in (before, after))
        return f"The compilers differ ({names}), so their headers may account for some change."
    return ""


def differences_from(scope: Scope, old: Project) -> Differences:
    from incmap_tui.sources.scan.trees.differences import Differences

    return Differences(old.checkout, old.revision, scope.project.revision)


@project_wide
def find_renames(scope: Scope, old: Project) -> dict[str, str]:
    """Return the present path of each file that had another in a scan at a revision."""
    scope.progress("Looking for renames", 0, 0)
    return scope.ask(differences_from, old).renames(old.graph, scope.project.graph)


def compare_with(scope: Scope, old: Project) -> Comparison:
    from incmap_tui.queries.mended import with_mended_files

    renames = scope.ask(find_renames, old) if old.revision else None
    differences = scope.ask(differences_from, old) if old.revision else None
    graph, unread_before = with_mended_files(old.graph, scope.project.graph, renames, differences)
    old = replace(old, graph=graph)
    if unit_for(scope.settings, old.graph) != unit_for(scope.settings, scope.graph):
        scope = scope.weighed_in(FILES)  # the unit that both sides have
    old_scope, mismatch = (
        Scope(old, scope.settings, scope.progress),
        _mismatch(old.graph, scope.graph),
    )
    if is_older_export(old.graph, scope.graph):
        before, after = on_equal_terms(old_scope.graph, scope.graph)
        old_scope, scope, mismatch = (
            old_scope.with_graph(before),
            scope.with_graph(after),
            OLDER_EXPORT_NOTE,
        )
    weighting, progress = scope.ask(find_weighting), scope.progress
    old_weighting = find_weighting(old_scope, is_baseline=True)
    return Comparison(
        changes=compare(old_scope.graph, old_weighting, scope.graph, weighting, progress, renames),
        weighting=weighting,
        old_problems=old.problems,
        old_is_complete=trust_in_whole(old_scope.graph).complete,
        mismatch=mismatch,
        unread_before=unread_before,
    )


@project_wide
def load_baseline(scope: Scope, baseline: str) -> Project:
    """Load a path, or else, for a scan, a revision."""
    from incmap_tui.sources.load_all import load_all

    paths, revision = [baseline], ""
    if not os.path.exists(baseline) and scope.project.is_scan:
        paths, revision = [scope.project.checkout], baseline
    return load_all(paths, scope.settings, scope.progress, is_baseline=True, revision=revision)


@project_wide
def find_causes(scope: Scope, changes: Changes, weighting: Weighting) -> list[Cause]:
    """The added includes that the growth comes from, the largest first.

    They are taken out one after another, so that what two of them bring counts once.
    """
    graph = changes.new
    if graph is not scope.graph:
        scope = scope.with_graph(graph)
    if weighting.unit != scope.ask(find_weighting).unit:
        scope = scope.weighed_in(weighting.unit)
    costs = scope.ask(find_costs, graph)

    def most_it_can_add(edge: Edge) -> int:
        return costs.roots_reaching[edge[0]] * costs.cost[edge[1]]

    added = sorted(filter(graph.is_written, changes.added_includes), key=most_it_can_add)
    edges = added[::-1][:_CAUSES_WEIGHED]
    plan = apply_plan(graph, Plan(cuts=tuple(entry_of(graph, edge) for edge in edges)))
    savings = (cut.saves for cut in scope.ask(find_outcome, plan).cuts)
    causes = [Cause(edge, adds) for edge, adds in zip(plan.cuts, savings, strict=True) if adds]
    return sorted(causes, key=lambda cause: -cause.adds)


def _drawn_ids(scope: Scope, index: int) -> set[str]:
    drawing, graph = open_drawing(scope.project, index), scope.graph
    nodes = drawing.nodes[1:] if drawing else []
    return {graph.ids[node] for node in nodes if node is not None and node not in graph.excluded}


def _overlap(first: set[str], second: set[str]) -> Overlap:
    return Overlap(sorted(first & second), sorted(first - second), sorted(second - first))


def compare_drawings(scope: Scope, first: int, second: int) -> Overlap:
    return _overlap(_drawn_ids(scope, first), _drawn_ids(scope, second))


def is_lone_map(project: Project) -> bool:
    return len(project.drawings) == 1 and not project.has_lists


def compare_lone_maps(scope: Scope, old: Project) -> Overlap:
    return _overlap(_drawn_ids(Scope(old, scope.settings), 0), _drawn_ids(scope, 0))
