"""Which includes can really go, how, and what would that save?

The review is imported when advice is first asked for, which keeps it out of the launch.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.analysis.roles import role_of
from incmap_tui.analysis.savings import ranked
from incmap_tui.model.advice import Advice, Change, RankedAdvice, Remedy
from incmap_tui.model.plan import AppliedPlan
from incmap_tui.queries.costs import find_weighting
from incmap_tui.queries.cuts import (
    CutRanking,
    RankedCut,
    find_all_savings,
    find_beside_unweighed,
    find_outcome,
)
from incmap_tui.queries.kept import kept_answer
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.queries.source import open_source_text

if TYPE_CHECKING:
    from incmap_tui.advising.adviser import Adviser


@project_wide
def find_advice_so_far(scope: Scope) -> dict[AppliedPlan, list[Advice]]:
    """A ranking leaves its rows here as it goes. They stay until a longer one has as many."""
    return {}


@project_wide
def open_adviser(scope: Scope) -> Adviser:
    """It is shared, so that another plan reads no file again."""
    from incmap_tui.advising.adviser import Adviser
    from incmap_tui.advising.project import ReadProject

    text = scope.ask(open_source_text)
    return Adviser(ReadProject(scope.project, scope.settings, text, scope.progress))


def _from_json(fields: list[Any]) -> Advice:
    advice = Advice(*fields)
    return advice._replace(
        edge=(advice.edge[0], advice.edge[1]),
        remedy=Remedy(advice.remedy),
        changes=list(map(Change._make, advice.changes)),
    )


def _rank(scope: Scope, plan: AppliedPlan, limit: int | None) -> RankedAdvice:
    from incmap_tui.advising.ranking import Ranker

    graph, so_far = scope.graph, scope.ask(find_advice_so_far)
    cuts = [
        (edge, saves)
        for edge, saves in ranked(scope.ask(find_all_savings, plan.graph))
        if graph.is_written(edge) and edge not in plan.keeps and role_of(graph, edge) is None
    ]
    ranker = Ranker(scope.ask(open_adviser), graph, scope.ask(find_weighting), scope.progress)
    for edge in plan.cuts:
        ranker.suppose(edge)
    best: list[Advice] = []
    for best in ranker.rank(cuts, limit):
        so_far[plan] = max(best, so_far.get(plan, []), key=len)
    return RankedAdvice(best, ranker.is_cut_short)


@project_wide
def rank_advice(scope: Scope, plan: AppliedPlan, limit: int | None) -> RankedAdvice:
    """Each piece is judged by itself, with the plan's cuts made."""
    weighting = scope.ask(find_weighting)
    question = repr((plan.cuts, plan.keeps_in_order, limit, weighting, scope.settings))
    rows, is_cut_short = kept_answer(scope, question, partial(_rank, scope, plan, limit))
    scope.ask(find_advice_so_far)[plan] = advice = list(map(_from_json, rows))
    return RankedAdvice(advice, is_cut_short)


def ranking_of(scope: Scope, plan: AppliedPlan, rows: list[Advice]) -> CutRanking:
    """Give the advised includes as a ranking of bare cuts, in the same order."""
    uncertain = scope.ask(find_beside_unweighed)
    return CutRanking(
        cuts=[
            RankedCut(advice.edge, advice.saves, None, advice.edge in uncertain) for advice in rows
        ],
        has_more=False,
        outcome=scope.ask(find_outcome, plan),
        weighting=scope.ask(find_weighting),
        trust=trust_in_whole(scope.graph),
    )
