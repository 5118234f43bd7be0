"""How large is the project, and what stands out in it?"""

from itertools import islice
from typing import NamedTuple

from incmap_tui.analysis.costs import Weighting
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.errors import UserError
from incmap_tui.model.evidence import Trust
from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Graph
from incmap_tui.queries.churn import find_churn
from incmap_tui.queries.costs import find_heaviest
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.queries.twins import merge_twins

SUMMARY_ROWS = 5
_CHURN_ROWS = 3


class HeavyHeader(NamedTuple):
    node: int
    share: float


class ChurnSummary(NamedTuple):
    title: str
    headers: list[tuple[int, int]]  # each with its rebuilds; none where there is no history


class Summary(NamedTuple):
    files: int
    includes: int
    total: int
    file_reads: int  # the files that each root reaches, summed: what ranking the cuts must walk
    weighting: Weighting
    heaviest_headers: list[HeavyHeader]
    trust: Trust


@project_wide
def summarize(scope: Scope, graph: Graph) -> Summary:
    heaviest = scope.ask(find_heaviest, graph, "share")
    nodes = scope.ask(merge_twins, graph, "share").nodes
    headers = (node for node in nodes if not is_source(graph.names[node]))
    return Summary(
        files=len(graph.files()),
        includes=graph.folded.edge_count(),
        total=heaviest.costs.total,
        file_reads=sum(heaviest.costs.roots_reaching),
        weighting=heaviest.weighting,
        heaviest_headers=[
            HeavyHeader(node, heaviest.costs.share(node)) for node in islice(headers, SUMMARY_ROWS)
        ],
        trust=trust_in_whole(scope.graph),
    )


@project_wide
def summarize_churn(scope: Scope, graph: Graph) -> ChurnSummary:
    try:
        churn = scope.ask(find_churn, graph)
    except UserError:  # the user has not asked for it; `top --sort churn` says why
        return ChurnSummary("", [])
    title = f"Most rebuilds caused by {churn.history.span}"
    title += " (a shallow clone)" if churn.history.is_cut_short else ""
    return ChurnSummary(title, [(n, churn.rebuilds(n)) for n in churn.nodes[:_CHURN_ROWS]])
