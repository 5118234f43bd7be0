"""The includes that save most, exactly, without working out what every one saves.

Each include waits in a heap under an upper bound. At the top its bound is tightened, and at last
replaced by its exact saving. An exact figure on top is the next answer.
"""

from collections.abc import Callable, Iterator
from enum import IntEnum
from heapq import heapify, heappop, heappush

from incmap_tui.analysis.reach_sets import ReachSets, bit_planes, weight_of
from incmap_tui.analysis.root_sets import RootSets
from incmap_tui.model.graph import Edge
from incmap_tui.model.progress import Progress, no_progress, with_progress


class _Figure(IntEnum):
    ALL_ROOTS = 0  # the target's cost, for every root that reaches the includer
    ONE_WAY_ROOTS = 1  # for those that have no other way to the target
    NOT_BROUGHT = 2  # less what the includer's other includes bring
    EXACT = 3


class _Estimator:
    def __init__(self, roots: RootSets, progress: Progress) -> None:
        self._roots, self._includes = roots, roots.graph.includes
        self._reach = ReachSets(self._includes, roots.components, progress)
        self._planes = bit_planes([roots.weights[node] for node in self._reach.nodes])
        nodes = with_progress(self._reach.nodes, "Adding up costs", progress, every=256)
        self.cost = {node: weight_of(self._reach.reached[node], self._planes) for node in nodes}

    def figure(self, edge: Edge, kind: _Figure) -> int:
        roots, (source, target) = self._roots, edge
        if kind == _Figure.EXACT:
            return roots.saving_of(edge)
        if kind == _Figure.ONE_WAY_ROOTS:
            return roots.may_lose(edge) * self.cost[target]
        # An include that leads back to the includer may owe what it brings to this one.
        place = roots.place[source]
        others = (n for n in self._includes[source] if n != target and roots.place[n] != place)
        at_stake = self._reach.reached[target] & ~self._reach.through(others)
        return roots.may_lose(edge) * weight_of(at_stake, self._planes)


def best_cuts(
    roots: RootSets, is_wanted: Callable[[Edge], bool], progress: Progress = no_progress
) -> Iterator[tuple[Edge, int]]:
    """With their savings, the largest first, and in the order of their nodes on a tie."""
    estimator, heap = _Estimator(roots, progress), []
    sources = with_progress(range(len(roots.graph)), "Ranking includes", progress, every=256)
    for source in sources:
        if count := roots.reaching(source).bit_count():
            for target in roots.graph.includes[source]:
                heap.append((-count * estimator.cost[target], (source, target), _Figure.ALL_ROOTS))
    heapify(heap)
    size = len(heap)
    while heap:
        negated, edge, kind = heappop(heap)
        if kind == _Figure.EXACT:
            yield edge, -negated
        elif kind != _Figure.NOT_BROUGHT or is_wanted(edge):
            progress("Ranking includes", size - len(heap), size)
            tighter = _Figure(kind + 1)
            if figure := estimator.figure(edge, tighter):
                heappush(heap, (-figure, edge, tighter))
