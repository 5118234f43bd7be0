"""Which includes can really go, how, and what would that save?"""

from typing import Any

from incmap_tui.advising.adviser import Adviser
from incmap_tui.advising.project import ReadProject
from incmap_tui.advising.ranking import Ranker
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.analysis.roles import role_of
from incmap_tui.analysis.savings import ranked
from incmap_tui.model.advice import Advice, Change, Remedy
from incmap_tui.model.plan import AppliedPlan
from incmap_tui.queries.costs import find_weighting
from incmap_tui.queries.cuts import CutRanking, RankedCut, find_all_savings, find_outcome
from incmap_tui.queries.kept import open_kept_answers
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.queries.source import open_source_text


@project_wide
def open_adviser(scope: Scope) -> Adviser:
    """It is shared, so that another plan reads no file again."""
    text = scope.ask(open_source_text)
    return Adviser(ReadProject(scope.project, scope.settings, text, scope.progress))


def _from_json(fields: list[Any]) -> Advice:
    advice = Advice(*fields)
    return advice._replace(
        edge=(advice.edge[0], advice.edge[1]),
        remedy=Remedy(advice.remedy),
        changes=list(map(Change._make, advice.changes)),
    )


def _rank(scope: Scope, plan: AppliedPlan, limit: int | None) -> list[Advice]:
    graph = scope.graph
    cuts = [
        (edge, saves)
        for edge, saves in ranked(scope.ask(find_all_savings, plan.graph))
        if graph.is_written(edge) and edge not in plan.keeps and role_of(graph, edge) is None
    ]
    ranker = Ranker(scope.ask(open_adviser), graph, scope.ask(find_weighting), scope.progress)
    for edge in plan.cuts:
        ranker.suppose(edge)
    return ranker.rank(cuts, limit)


@project_wide
def rank_advice(scope: Scope, plan: AppliedPlan, limit: int | None) -> list[Advice]:
    """Each piece is judged by itself, with the plan's cuts made."""
    kept, weighting = scope.ask(open_kept_answers), scope.ask(find_weighting)
    question = repr((plan.cuts, plan.keeps_in_order, limit, weighting, scope.settings))
    if (rows := kept.get(question)) is not None:
        return list(map(_from_json, rows))
    found = _rank(scope, plan, limit)
    kept.keep(question, found)
    return found


def ranking_of(scope: Scope, plan: AppliedPlan, rows: list[Advice]) -> CutRanking:
    """Give the advised includes as a ranking of bare cuts, in the same order."""
    return CutRanking(
        cuts=[RankedCut(advice.edge, advice.saves, None) for advice in rows],
        has_more=False,
        outcome=scope.ask(find_outcome, plan),
        weighting=scope.ask(find_weighting),
        trust=trust_in_whole(scope.graph),
    )
