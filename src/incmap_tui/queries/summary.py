"""How large is the project, and what stands out in it?"""

from itertools import islice
from typing import NamedTuple

from incmap_tui.analysis.costs import ADDED_ORDER, Weighting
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
_READS_RANKED_UNASKED = 5_000_000  # a few seconds of work


class HeavyHeader(NamedTuple):
    node: int
    share: float  # of the total


class ChurnSummary(NamedTuple):
    title: str
    headers: list[tuple[int, int]]  # each with its rebuilds; none where there is no history


class Summary(NamedTuple):
    files: int
    includes: int
    total: int
    file_reads: int  # the files that each root reaches, summed: what ranking the cuts must walk
    weighting: Weighting
    heaviest_by_share: list[HeavyHeader]
    trust: Trust

    @property
    def is_slow_to_rank(self) -> bool:
        """Whether a walk from every root, which added sizes need, is a long job."""
        return self.file_reads > _READS_RANKED_UNASKED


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
        heaviest_by_share=[
            HeavyHeader(node, heaviest.costs.share(node)) for node in islice(headers, SUMMARY_ROWS)
        ],
        trust=trust_in_whole(scope.graph),
    )


def worth_ranking_by_added_size(graph: Graph, nodes: list[int]) -> list[int]:
    """Leave out source files: that one takes all its includes with it is no news."""
    return [node for node in nodes if graph.included_by[node]]


@project_wide
def summarize_added_sizes(scope: Scope, graph: Graph) -> list[HeavyHeader]:
    costs = scope.ask(find_heaviest, graph, ADDED_ORDER).costs
    merged = scope.ask(merge_twins, graph, ADDED_ORDER).nodes
    nodes = worth_ranking_by_added_size(scope.graph, merged)[:SUMMARY_ROWS]
    return [HeavyHeader(node, costs.added[node] / (costs.total or 1)) for node in nodes]


@project_wide
def summarize_churn(scope: Scope, graph: Graph) -> ChurnSummary:
    try:
        churn = scope.ask(find_churn, graph)
    except UserError:  # the user has not asked for it; `top --sort churn` says why
        return ChurnSummary("", [])
    title = f"Most rebuilds caused by {churn.history.span}"
    title += " (a shallow clone)" if churn.history.is_cut_short else ""
    return ChurnSummary(title, [(n, churn.rebuilds(n)) for n in churn.nodes[:_CHURN_ROWS]])
