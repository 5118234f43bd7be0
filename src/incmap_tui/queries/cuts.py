"""What should be cut, and what would a plan save?"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from incmap_tui.analysis.best_cuts import best_cuts
from incmap_tui.analysis.compiled import savings_in_turn
from incmap_tui.analysis.costs import Weighting, compiled_roots, counted_graph, shares_one_graph
from incmap_tui.analysis.losses import Losses
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.analysis.redundant import Redundant, find_redundant
from incmap_tui.analysis.roles import Role, role_of
from incmap_tui.analysis.root_sets import RootSets
from incmap_tui.analysis.savings import ranked
from incmap_tui.analysis.unweighed import BesideUnweighed
from incmap_tui.analysis.what_if import outcome_of
from incmap_tui.analysis.why import find_other_way
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.plan import AppliedPlan, OtherWay, PlanEffect
from incmap_tui.model.progress import with_progress
from incmap_tui.queries.costs import find_costs, find_falls, find_roots, find_weighting
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.queries.source import open_source_text

PROVED_BY_DEFAULT = 50
REDUNDANT_CAVEAT = (
    "This is a fact about the graph, not advice to delete: a file should include what it uses."
)


class RankedCut(NamedTuple):
    edge: Edge
    saves: int
    role: Role | None
    is_at_most: bool = False  # a library of unknown weight may bring the same headers


class CutRanking(NamedTuple):
    cuts: list[RankedCut]  # after the plan's own
    has_more: bool
    outcome: PlanEffect
    weighting: Weighting
    trust: Trust


class IncludeLine(NamedTuple):
    line: int | None
    is_gone: bool  # from the source tree, so the docs are stale


class RedundantIncludes(NamedTuple):
    includes: list[Redundant]
    trust: Trust


class Detour(NamedTuple):
    """How an include's target would still arrive without it."""

    way: OtherWay | None


@project_wide
def find_root_sets(scope: Scope, graph: Graph) -> RootSets:
    weighting = scope.ask(find_weighting)
    return RootSets(counted_graph(graph, weighting), weighting, scope.progress)


@project_wide
def find_all_savings(scope: Scope, graph: Graph) -> Counter[Edge]:
    return scope.ask(find_falls, graph).saves


@project_wide
def find_beside_unweighed(scope: Scope) -> BesideUnweighed:
    weighting = scope.ask(find_weighting)
    return BesideUnweighed(counted_graph(scope.graph, weighting), weighting, scope.progress)


@project_wide
def find_outcome(scope: Scope, plan: AppliedPlan) -> PlanEffect:
    graph, weighting = scope.graph, scope.ask(find_weighting)
    savings: Iterable[int]
    if not shares_one_graph(graph, weighting):
        total, savings = savings_in_turn(
            compiled_roots(graph, weighting, scope.progress), plan.cuts
        )
    else:
        roots = scope.ask(find_root_sets, graph)
        total, losses = roots.total, Losses(roots)
        savings = (losses.cut(edge) if roots.graph.has_edge(edge) else 0 for edge in plan.cuts)
    return outcome_of(graph, weighting, plan, total, savings, scope.progress)


@project_wide
def rank_cuts(scope: Scope, plan: AppliedPlan, limit: int | None, with_roles: bool) -> CutRanking:
    """`with_roles` keeps own headers and inline halves in the ranking."""

    def is_wanted(edge: Edge) -> bool:
        if edge in plan.keeps or not scope.graph.is_written(edge):
            return False
        return with_roles or role_of(scope.graph, edge) is None

    def every_saving() -> Counter[Edge]:
        return scope.ask(find_all_savings, plan.graph)

    found: Iterator[tuple[Edge, int]]
    if limit is None or not shares_one_graph(scope.graph, scope.ask(find_weighting)):
        found = (cut for cut in ranked(every_saving()) if is_wanted(cut[0]))
    else:
        roots = scope.ask(find_root_sets, plan.graph)
        found = best_cuts(roots, is_wanted, every_saving, scope.progress)
    beside_unweighed = scope.ask(find_beside_unweighed)
    cuts = [
        RankedCut(edge, saves, role_of(scope.graph, edge), edge in beside_unweighed)
        for edge, saves in islice(found, limit)
    ]
    return CutRanking(
        cuts=cuts,
        has_more=next(found, None) is not None,
        outcome=scope.ask(find_outcome, plan),
        weighting=scope.ask(find_weighting),
        trust=trust_in_whole(scope.graph),
    )


@project_wide
def list_redundant(scope: Scope, graph: Graph) -> RedundantIncludes:
    # An include under an `#if` cannot stand in for another.
    found = find_redundant(graph.unconditional, scope.progress)
    return RedundantIncludes(list(found), trust_in_whole(scope.graph))


@project_wide
def rank_redundant(scope: Scope, graph: Graph) -> list[Redundant]:
    """Each saves nothing alone, so the heaviest come first: they keep most from going."""
    costs = scope.ask(find_costs, graph)

    def weight(found: Redundant) -> tuple[int, int]:
        includer, included = found.edge
        return costs.cost[included], costs.roots_reaching[includer]

    return sorted(scope.ask(list_redundant, graph).includes, key=weight, reverse=True)


def locate_includes(scope: Scope, edges: tuple[Edge, ...]) -> dict[Edge, IncludeLine]:
    """Of those whose includer's text is at hand."""
    text, found = scope.ask(open_source_text), {}
    for edge in with_progress(edges, "Finding the lines", scope.progress):
        if location := text.find_include(edge):
            found[edge] = IncludeLine(
                location.line.number if location.line else None, location.is_gone
            )
        elif edge in scope.graph.lines:  # an exported build, away from its source
            found[edge] = IncludeLine(scope.graph.lines[edge], is_gone=False)
    return found


def find_detour(scope: Scope, graph: Graph, edge: Edge) -> Detour:
    return Detour(find_other_way(graph, edge, scope.ask(find_roots).nodes, scope.progress))
