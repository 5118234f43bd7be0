"""Which roots reach each file, as bit sets, and what they lose with one include."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush

from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.costs import Weighting
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress, no_progress, with_progress


class RootSets:
    def __init__(
        self, graph: Graph, weighting: Weighting, progress: Progress = no_progress
    ) -> None:
        self.graph, self.weights = graph, weighting.weights
        self.components = strong_components(graph.includes, progress)
        self.place = [0] * len(graph)  # of each node's component
        for place, component in enumerate(self.components):
            for node in component:
                self.place[node] = place
        self._bit_of = {root: bit for bit, root in enumerate(weighting.roots)}
        self._reaching: dict[int, int] = {}  # not for files that nothing includes
        self._one_way_in: dict[int, int] = {}  # the roots with a single include into its component
        from_the_top = self.components[::-1]
        for component in with_progress(from_the_top, "Weighing includes", progress, every=128):
            if graph.included_by[component[0]]:
                self._add_component(component)
        self.total = sum(self.weights[root] for root in self._bit_of if root not in self._reaching)
        self.total += sum(self.weights[n] * bits.bit_count() for n, bits in self._reaching.items())

    def _own(self, node: int) -> int:
        return 1 << self._bit_of[node] if node in self._bit_of else 0

    def reaching(self, node: int) -> int:
        return self._reaching[node] if node in self._reaching else self._own(node)

    def _add_component(self, component: list[int]) -> None:
        place, once, twice = self.place[component[0]], 0, 0
        for node in component:
            includers = (n for n in self.graph.included_by[node] if self.place[n] != place)
            for bits in (self._own(node), *map(self.reaching, includers)):
                twice |= once & bits
                once |= bits
        self._reaching.update(dict.fromkeys(component, once))
        self._one_way_in.update(dict.fromkeys(component, once ^ twice))

    def may_lose(self, edge: Edge) -> int:
        """How many roots can lose anything with this include; exact unless it lies on a cycle."""
        source, target = edge
        bits = self.reaching(source)
        if self.place[source] != self.place[target]:
            bits &= self._one_way_in[target]
        return bits.bit_count()

    def _still_reaching(
        self, component: list[int], doubtful: int, lost: dict[int, int], cut: set[Edge]
    ) -> dict[int, int]:
        """Of the doubtful roots, those that have some other way to each file."""
        graph, place = self.graph, self.place[component[0]]
        still = {}
        for node in component:
            bits = doubtful & self._own(node)
            for includer in graph.included_by[node]:
                if self.place[includer] != place and (includer, node) not in cut:
                    kept = doubtful & self.reaching(includer)
                    bits |= kept & ~lost[includer] if includer in lost else kept
                    if bits == doubtful:
                        break
            still[node] = bits
        changed = {node: None for node in component if still[node]} if component[1:] else {}
        while changed:  # round the cycle
            node = next(iter(changed))
            del changed[node]
            for other in graph.includes[node]:
                if other in still and still[node] & ~still[other] and (node, other) not in cut:
                    still[other] |= still[node]
                    changed[other] = None
        return still

    def _cut(self, edge: Edge, lost: dict[int, int], cut: set[Edge]) -> int:
        """Add to the roots that have lost each file. Returns the fall in the total."""
        source, target = edge
        cut.add(edge)
        doubtful = {self.place[target]: self.reaching(source) & ~lost.get(source, 0)}
        waiting, saved = [-self.place[target]], 0
        while waiting:
            place = -heappop(waiting)
            roots = doubtful.pop(place)
            for node, still in self._still_reaching(
                self.components[place], roots, lost, cut
            ).items():
                newly = roots & ~still & ~lost.get(node, 0)
                if not newly:
                    continue
                lost[node] = lost.get(node, 0) | newly
                saved += self.weights[node] * newly.bit_count()
                for below in {self.place[n] for n in self.graph.includes[node]} - {place}:
                    if below not in doubtful:
                        heappush(waiting, -below)
                    doubtful[below] = doubtful.get(below, 0) | newly
        return saved

    def saving_of(self, edge: Edge) -> int:
        return self._cut(edge, {}, set())

    def savings_in_turn(self, edges: Iterable[Edge]) -> Iterator[int]:
        """Each after those before it."""
        lost: dict[int, int] = {}
        cut: set[Edge] = set()
        return (self._cut(edge, lost, cut) for edge in edges)
