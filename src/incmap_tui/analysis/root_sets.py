"""Which roots reach each file, and by how many includes, as bit sets."""

from collections.abc import Container, Iterator
from functools import reduce
from operator import or_

from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.costs import Weighting
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress, no_progress, with_progress

_COUNTS_KEPT = 8192  # bounds the memory: each is a few bit sets


class RootSets:
    def __init__(
        self, graph: Graph, weighting: Weighting, progress: Progress = no_progress
    ) -> None:
        self.graph, self.weighting, self.weights = graph, weighting, weighting.weights
        self.components = strong_components(graph.includes, progress)
        self.place = [0] * len(graph)  # of each node's component
        for place, component in enumerate(self.components):
            for node in component:
                self.place[node] = place
        self._bit_of = {root: bit for bit, root in enumerate(weighting.roots)}
        self._reaching: dict[int, int] = {}  # not for files that nothing includes
        self._one_way_in: dict[int, int] = {}  # the roots with a single include into its component
        self._counts: dict[int, list[int]] = {}
        from_the_top = self.components[::-1]
        for component in with_progress(from_the_top, "Weighing includes", progress):
            if graph.included_by[component[0]]:
                self._add_component(component)
        self.total = sum(self.weights[root] for root in self._bit_of if root not in self._reaching)
        self.reads = len(self._bit_of)  # about how many files all the roots read between them
        for node, bits in self._reaching.items():
            count = bits.bit_count()
            self.total += self.weights[node] * count
            self.reads += count

    def _own(self, node: int) -> int:
        return 1 << self._bit_of[node] if node in self._bit_of else 0

    def reaching(self, node: int) -> int:
        return self._reaching[node] if node in self._reaching else self._own(node)

    def _ways_in(self, node: int) -> Iterator[int]:
        """The roots that come by each way from outside its component. Being a root is one."""
        yield self._own(node)
        for includer in self.graph.included_by[node]:
            if self.place[includer] != self.place[node]:
                yield self.reaching(includer)

    def _add_component(self, component: list[int]) -> None:
        once, twice = 0, 0
        for node in component:
            for bits in self._ways_in(node):
                twice |= once & bits
                once |= bits
        self._reaching.update(dict.fromkeys(component, once))
        self._one_way_in.update(dict.fromkeys(component, once ^ twice))

    def entering_at(self, node: int, inside: Container[int]) -> int:
        """Gives the roots that come into this file from outside a set of files."""
        includers = (other for other in self.graph.included_by[node] if other not in inside)
        return reduce(or_, map(self.reaching, includers), self._own(node))

    def may_lose(self, edge: Edge) -> int:
        """How many roots can lose anything with this include; exact unless it lies on a cycle."""
        source, target = edge
        bits = self.reaching(source)
        if self.place[source] != self.place[target]:
            bits &= self._one_way_in[target]
        return bits.bit_count()

    def count_ways_in(self, node: int) -> list[int]:
        """A binary number for each root: plane n has the roots whose count has bit n."""
        if kept := self._counts.get(node):
            return kept.copy()
        planes: list[int] = []
        for carry in self._ways_in(node):
            for index, plane in enumerate(planes):
                if not carry:
                    break
                planes[index], carry = plane ^ carry, plane & carry
            if carry:
                planes.append(carry)
        if len(self._counts) == _COUNTS_KEPT:
            self._counts.clear()
        self._counts[node] = planes
        return planes.copy()
