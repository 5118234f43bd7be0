"""The cuts whose savings are upper bounds, because a library of unknown weight is read too."""

from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.costs import Weighting, closure_sums
from incmap_tui.analysis.reach import depths
from incmap_tui.model.file_types import is_configuration_header
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress
from incmap_tui.model.units import BYTES

_LEAST_SHARE = 0.05  # of an includer's roots; fewer cannot change its saving much


def _unweighed_libraries(graph: Graph, weighting: Weighting) -> list[int]:
    if not (graph.skipped and weighting.unit == BYTES):
        return []
    sizes = graph.weights[BYTES.name]
    unweighed = [node for node in graph.externals() if sizes[node] is None]
    return [node for node in unweighed if not is_configuration_header(graph.names[node])]


class BesideUnweighed:
    """Such a library may bring the same system headers as the include that is cut."""

    def __init__(self, graph: Graph, weighting: Weighting, progress: Progress) -> None:
        self._includers: set[int] = set()
        self._targets: set[int] = set()
        libraries = _unweighed_libraries(graph, weighting)
        if not libraries:
            return
        readers = weighting.root_set.intersection(
            depths(graph.unconditional.included_by, libraries)
        )
        marks = [
            [int(n in roots) for n in range(len(graph))] for roots in (readers, weighting.root_set)
        ]
        in_order = strong_components(graph.included_by, progress)
        with_library, in_all = closure_sums(graph.included_by, in_order, marks, progress)
        self._includers = {n for n in graph.files() if with_library[n] > _LEAST_SHARE * in_all[n]}
        self._targets = set(depths(graph.included_by, set(graph.externals()).difference(libraries)))

    def __contains__(self, edge: Edge) -> bool:
        return edge[0] in self._includers and edge[1] in self._targets
