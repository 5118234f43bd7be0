"""What should be cut, and what would a plan save?"""

from typing import NamedTuple

from incmap_tui.analysis.costs import Weighting
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.analysis.roles import Role, role_of
from incmap_tui.analysis.savings import Savings
from incmap_tui.analysis.what_if import WhatIf
from incmap_tui.analysis.why import find_other_way
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.plan import AppliedPlan, OtherWay, Outcome
from incmap_tui.queries.costs import find_roots, find_weighting
from incmap_tui.queries.scope import Scope, project_wide


class RankedCut(NamedTuple):
    edge: Edge
    saves: int
    role: Role | None


class CutRanking(NamedTuple):
    cuts: list[RankedCut]  # after the plan's own
    has_more: bool
    outcome: Outcome
    weighting: Weighting
    trust: Trust


class Detour(NamedTuple):
    """How an include's target would still arrive without it."""

    way: OtherWay | None


@project_wide
def find_savings(scope: Scope, cuts: tuple[Edge, ...]) -> WhatIf:
    if cuts:
        return scope.ask(find_savings, ()).with_cuts(cuts, scope.progress)
    return WhatIf.start(Savings.of(scope.graph, scope.ask(find_weighting), scope.progress))


@project_wide
def find_outcome(scope: Scope, plan: AppliedPlan) -> Outcome:
    return scope.ask(find_savings, plan.cuts).outcome(plan)


@project_wide
def rank_cuts(scope: Scope, plan: AppliedPlan, limit: int | None, with_roles: bool) -> CutRanking:
    """`with_roles` keeps own headers and inline halves in the ranking."""
    savings = scope.ask(find_savings, plan.cuts).steps[-1]
    cuts = []
    for edge in savings.ranked(plan.keeps):
        role = role_of(scope.graph, edge)
        if with_roles or role is None:
            cuts.append(RankedCut(edge, savings.saves[edge], role))
        if limit is not None and len(cuts) > limit:
            break
    return CutRanking(
        cuts=cuts[:limit],
        has_more=limit is not None and len(cuts) > limit,
        outcome=scope.ask(find_outcome, plan),
        weighting=scope.ask(find_weighting),
        trust=trust_in_whole(scope.graph),
    )


def find_detour(scope: Scope, graph: Graph, edge: Edge) -> Detour:
    return Detour(find_other_way(graph, edge, scope.ask(find_roots).nodes, scope.progress))
