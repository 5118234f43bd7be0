"""How large is the project, and what stands out in it?"""

from itertools import islice
from typing import NamedTuple

from incmap_tui.analysis.costs import Weighting
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.evidence import Trust
from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Graph
from incmap_tui.queries.costs import find_heaviest
from incmap_tui.queries.scope import Scope, project_wide

SUMMARY_ROWS = 5


class HeavyHeader(NamedTuple):
    node: int
    share: float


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
    headers = (node for node in heaviest.nodes if not is_source(graph.names[node]))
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
