"""A plan applied to a graph, one cut after another."""

from collections.abc import Iterable

from incmap_tui.analysis.costs import Weighting
from incmap_tui.analysis.why import find_other_way
from incmap_tui.model.graph import Graph
from incmap_tui.model.plan import AppliedPlan, PlanEffect, PlannedCut, entry_of
from incmap_tui.model.progress import Progress, no_progress, with_progress


def outcome_of(
    graph: Graph,
    weighting: Weighting,
    plan: AppliedPlan,
    total: int,
    savings: Iterable[int],
    progress: Progress = no_progress,
) -> PlanEffect:
    """`total` is before the cuts, and `savings` has each cut's after those before it."""
    planned = []
    cuts = with_progress(plan.cuts, "Applying the plan", progress)
    for edge, saves in zip(cuts, savings, strict=True):
        way = find_other_way(plan.graph, edge, weighting.root_set)
        planned.append(PlannedCut(entry_of(graph, edge), saves, way, graph.is_likely(edge)))
    return PlanEffect(
        weighting=weighting.description,
        unit=weighting.unit,
        total_before=total,
        total_after=total - sum(cut.saves for cut in planned),
        cuts=planned,
        keeps=[entry_of(graph, edge) for edge in plan.keeps_in_order],
        unmatched=plan.unmatched,
    )
