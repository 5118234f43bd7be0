"""What changed since an older state of the project, and what do two maps share?"""

from typing import NamedTuple

from incmap_tui.analysis.changes import Changes, compare
from incmap_tui.analysis.costs import Weighting
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.graph import Graph
from incmap_tui.model.project import Note, Project
from incmap_tui.model.units import FILES
from incmap_tui.queries.costs import find_weighting, unit_for
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.sources.load_all import load_all
from incmap_tui.sources.registry import open_drawing


class Comparison(NamedTuple):
    changes: Changes
    weighting: Weighting
    old_problems: list[Note]
    old_is_complete: bool
    mismatch: str  # what, besides the project, differs between the sides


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
    if before != after:
        names = " and ".join(", ".join(sorted(side)) for side in (before, after))
        return f"The compilers differ ({names}), so their headers may account for some change."
    return ""


def compare_with(scope: Scope, old: Project) -> Comparison:
    settings, progress = scope.settings, scope.progress
    if unit_for(settings, old.graph) != unit_for(settings, scope.graph):
        settings = settings._replace(weight=FILES.name)  # the unit that both sides have
        scope = Scope(scope.project, settings, progress, scope.graph)
    weighting = scope.ask(find_weighting)
    old_scope = Scope(old, settings, progress)
    old_weighting = find_weighting(old_scope, is_baseline=True)
    return Comparison(
        changes=compare(old_scope.graph, old_weighting, scope.graph, weighting, progress),
        weighting=weighting,
        old_problems=old.problems,
        old_is_complete=trust_in_whole(old_scope.graph).complete,
        mismatch=_mismatch(old.graph, scope.graph),
    )


@project_wide
def compare_with_path(scope: Scope, old_path: str) -> Comparison:
    old = load_all([old_path], scope.settings, scope.progress, is_baseline=True)
    return compare_with(scope, old)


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
