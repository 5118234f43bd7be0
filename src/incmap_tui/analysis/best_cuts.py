"""The includes that save most, exactly, without working out what every one saves.

Each include waits in a heap under an upper bound. At the top its bound is tightened, and at last
replaced by its exact saving. An exact figure on top is the next answer.

Bounds tell little in a large cycle, so its includes are weighed all at once. They also tell little
far down the ranking. Once they have taken about half as long as a dominator tree for each root
would, those give the rest.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from enum import IntEnum
from heapq import heapify, heappop, heappush
from itertools import islice

from incmap_tui.analysis.cycle_savings import cycle_savings
from incmap_tui.analysis.losses import Losses
from incmap_tui.analysis.reach_sets import ReachSets, bit_planes, weight_of
from incmap_tui.analysis.root_sets import RootSets
from incmap_tui.analysis.savings import ranked
from incmap_tui.model.graph import Edge
from incmap_tui.model.progress import Progress, no_progress, with_progress

# Work is counted in steps of a plain walk. The other figures are rough timings against it.
_STEPS_A_LOSS = 16  # to pass a loss through one file
_STEPS_A_READ = 8  # for one file of one root's dominator tree
_LEAST_STEPS = 50_000
_LARGE_CYCLE = 50  # files; a smaller one is walked for each include


class _Figure(IntEnum):
    ALL_ROOTS = 0  # the target's cost, for every root that reaches the includer
    ONE_WAY_ROOTS = 1  # for those that have no other way to the target
    NOT_BROUGHT = 2  # less what the includer's other includes bring
    MOSTLY_FOLLOWED = 3  # the loss is followed down until little is left to lose
    EXACT = 4


class _Estimator:
    def __init__(self, roots: RootSets, progress: Progress) -> None:
        self._roots, self._includes = roots, roots.graph.includes
        self._reach = ReachSets(self._includes, roots.components, progress)
        self._planes = bit_planes([roots.weights[node] for node in self._reach.nodes])
        nodes = with_progress(self._reach.nodes, "Adding up costs", progress)
        self.cost = {node: weight_of(self._reach.reached[node], self._planes) for node in nodes}
        self.steps = 0
        self._progress = progress
        self._on_cycles: dict[int, dict[Edge, int]] = {}  # by place

    def _saving_on_large_cycle(self, edge: Edge) -> int:
        place = self._roots.place[edge[0]]
        if place not in self._on_cycles:
            members = self._roots.components[place]
            self._on_cycles[place] = cycle_savings(self._roots, members, self._progress)
        return self._on_cycles[place].get(edge, 0)

    def _at_stake(self, edge: Edge) -> int:
        """The files that the includer no longer reaches without this include."""
        (source, target), place = edge, self._roots.place
        # On a cycle, what a file reaches may rest on this include, so the cycle is walked.
        walked, seen = [source], {source}
        beyond: list[int] = []
        for node in walked:
            self.steps += 1
            for other in self._includes[node]:
                if other in seen or (node, other) == edge:
                    continue
                if other == target:
                    return 0
                seen.add(other)
                if place[other] == place[source]:
                    walked.append(other)
                else:
                    beyond.append(other)
        kept = self._reach.through(beyond)
        if place[target] == place[source]:
            kept |= self._reach.set_of(walked)
        return self._reach.reached[target] & ~kept

    def figure(self, edge: Edge, kind: _Figure) -> tuple[int, _Figure]:
        """Gives a figure of this kind or a tighter one, and says which."""
        if kind == _Figure.ONE_WAY_ROOTS:
            return self._roots.may_lose(edge) * self.cost[edge[1]], kind
        members = self._roots.components[self._roots.place[edge[0]]]
        if len(members) >= _LARGE_CYCLE:
            return self._saving_on_large_cycle(edge), kind
        at_stake = self._at_stake(edge)
        if kind == _Figure.NOT_BROUGHT:
            return self._roots.may_lose(edge) * weight_of(at_stake, self._planes), kind

        def weight_behind(node: int) -> int:
            return weight_of(at_stake & self._reach.reached[node], self._planes)

        losses = Losses(self._roots, self._reach.members(at_stake))
        is_exact = kind == _Figure.EXACT
        figure = losses.cut(edge) if is_exact else losses.upper_bound(edge, weight_behind)
        self.steps += losses.steps * _STEPS_A_LOSS
        return figure, _Figure.EXACT if losses.is_followed_to_the_end else kind


def best_cuts(
    roots: RootSets,
    is_wanted: Callable[[Edge], bool],
    find_all_savings: Callable[[], Counter[Edge]],
    progress: Progress = no_progress,
) -> Iterator[tuple[Edge, int]]:
    """With their savings, the largest first, and in the order of their nodes on a tie."""
    estimator, heap = _Estimator(roots, progress), []
    sources = with_progress(range(len(roots.graph)), "Ranking includes", progress)
    for source in sources:
        if count := roots.reaching(source).bit_count():
            for target in roots.graph.includes[source]:
                heap.append((-count * estimator.cost[target], (source, target), _Figure.ALL_ROOTS))
    heapify(heap)
    size, given = len(heap), 0
    most_steps = max(roots.reads * _STEPS_A_READ // 2, _LEAST_STEPS)
    while heap and estimator.steps <= most_steps:
        negated, edge, kind = heappop(heap)
        if kind == _Figure.EXACT:
            given += 1
            yield edge, -negated
        elif kind != _Figure.NOT_BROUGHT or is_wanted(edge):
            progress("Ranking includes", size - len(heap), size)
            figure, tighter = estimator.figure(edge, _Figure(kind + 1))
            if figure:
                heappush(heap, (-figure, edge, tighter))
    if heap:
        every_cut = ranked(find_all_savings())
        yield from islice((cut for cut in every_cut if is_wanted(cut[0])), given, None)
