"""What was read, and how much of the graph is known?"""

from collections import Counter
from typing import NamedTuple

from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.evidence import Origin, Trust
from incmap_tui.model.graph import Known
from incmap_tui.queries.scope import Scope, project_wide


class LoadReport(NamedTuple):
    includes_by_origin: dict[Origin, int]
    unread_drawings: int
    stale_drawings: int
    partly_known_files: list[int]
    trust: Trust


@project_wide
def report_load(scope: Scope) -> LoadReport:
    graph, drawings = scope.graph, scope.project.drawings
    counts = Counter(b"".join(graph.origins))
    return LoadReport(
        includes_by_origin={graph.origin_table[place]: counts[place] for place in sorted(counts)},
        unread_drawings=sum(not ref.boxes for ref in drawings),
        stale_drawings=sum(ref.stale for ref in drawings),
        partly_known_files=[node for node in graph.files() if graph.known[node] < Known.ALL],
        trust=trust_in_whole(graph),
    )


def may_lack_branches(scope: Scope) -> bool:
    """Whether the text of the files might show includes that the docs do not."""
    return not (scope.settings.all_branches or scope.graph.compilations or scope.project.is_scan)
