"""The cuts whose savings are upper bounds, because a library of unknown weight is read too."""

from incmap_tui.analysis.costs import Weighting
from incmap_tui.analysis.reach import depths
from incmap_tui.model.file_types import is_configuration_header
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.units import BYTES


class BesideUnweighed:
    """Such a library may bring the same system headers as the include that is cut."""

    def __init__(self, graph: Graph, weighting: Weighting) -> None:
        sizes = graph.weights.get(BYTES.name) if graph.skipped and weighting.unit == BYTES else None
        externals = graph.externals() if sizes else []
        unweighed = [
            node
            for node in externals
            if sizes and sizes[node] is None and not is_configuration_header(graph.names[node])
        ]
        with_library = weighting.root_set.intersection(depths(graph.included_by, unweighed))
        self._includers = depths(graph.includes, with_library).keys()
        weighed = set(externals).difference(unweighed)
        self._targets = depths(graph.included_by, weighed if with_library else ()).keys()

    def __contains__(self, edge: Edge) -> bool:
        return edge[0] in self._includers and edge[1] in self._targets
