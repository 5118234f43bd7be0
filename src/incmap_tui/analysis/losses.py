"""What the roots lose as includes are cut, for all roots at once.

A root loses a file when the last of its ways into the file is gone. The loss is passed down.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from heapq import heappop, heappush
from itertools import starmap
from operator import and_

from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.root_sets import RootSets
from incmap_tui.model.graph import Edge

_SLACK = 3  # an upper bound may add this many times what is already lost


class Losses:
    def __init__(self, roots: RootSets, at_stake: set[int] | None = None) -> None:
        """Files outside `at_stake` are known to stay, which spares the work on them."""
        self._roots, self._at_stake = roots, at_stake
        self._cuts: set[Edge] = set()
        self._lost: dict[int, int] = {}  # the roots that have lost each file
        self._ways_left: dict[int, list[int]] = {}
        self._doubtful: dict[int, int] = {}  # by place: the roots that have just lost a way in
        self._waiting: list[int] = []  # those places, negated, so that the topmost comes first
        self.steps = 0  # a measure of the work done

    def _ways_into(self, node: int) -> list[int]:
        if node not in self._ways_left:
            self._ways_left[node] = self._roots.count_ways_in(node)
        return self._ways_left[node]

    def _lose_way(self, source: int, target: int, roots: int) -> None:
        place = self._roots.place[target]
        if place in self._doubtful:
            self._doubtful[place] |= roots
        else:
            self._doubtful[place] = roots
            heappush(self._waiting, -place)
        if place == self._roots.place[source]:
            return  # only the ways from outside a cycle are counted
        planes, borrow = self._ways_into(target), roots
        for index in range(len(planes)):
            planes[index] ^= borrow
            borrow &= planes[index]
            if not borrow:
                break

    def _without_a_way_in(self, node: int, roots: int) -> int:
        for plane in self._ways_into(node):
            roots ^= roots & plane
            if not roots:
                break
        return roots

    def _gone_from(self, component: list[int], doubtful: int) -> dict[int, int]:
        """Of the doubtful roots, those that do not reach each file."""
        self.steps += len(component)
        gone = {node: self._without_a_way_in(node, doubtful) for node in component}
        if len(component) == 1:
            return gone
        # The cuts may break the cycle into parts. A root that reaches one reaches those below it.
        number = {node: index for index, node in enumerate(component)}
        includes = self._roots.graph.includes
        left = [
            [number[n] for n in includes[node] if n in number and (node, n) not in self._cuts]
            for node in component
        ]
        for part in reversed(strong_components(left)):
            roots = reduce(and_, (gone[component[index]] for index in part))
            for index in part:
                gone[component[index]] = roots
                for other in left[index]:
                    gone[component[other]] &= roots
        return gone

    def _lose_file(self, node: int, roots: int) -> int:
        if not roots:
            return 0
        if node in self._lost:
            roots &= ~self._lost[node]
            self._lost[node] |= roots
        else:
            self._lost[node] = roots
        place, includes = self._roots.place, self._roots.graph.includes[node]
        for below in includes if self._at_stake is None else self._at_stake.intersection(includes):
            if place[below] != place[node] and (node, below) not in self._cuts:
                self._lose_way(node, below, roots)
        return self._roots.weights[node] * roots.bit_count()

    def _falls(self, edge: Edge) -> Iterator[int]:
        """The fall in the total at each component, from the target down."""
        source, target = edge
        self._cuts.add(edge)
        self._lose_way(source, target, self._roots.reaching(source) & ~self._lost.get(source, 0))
        while self._waiting:
            place = -heappop(self._waiting)
            gone = self._gone_from(self._roots.components[place], self._doubtful.pop(place))
            yield sum(starmap(self._lose_file, gone.items()))

    def cut(self, edge: Edge) -> int:
        """Returns the fall in the total, after the cuts before it."""
        return 0 if edge in self._cuts else sum(self._falls(edge))

    @property
    def is_followed_to_the_end(self) -> bool:
        """If so, the last upper bound was the exact saving."""
        return not self._waiting

    def _left_to_lose(self, weight_behind: Callable[[int], int]) -> int:
        """At most: a root can only lose what lies behind a file that it has no way into."""
        total = 0
        for place, doubtful in self._doubtful.items():
            for node in self._roots.components[place]:
                if roots := self._without_a_way_in(node, doubtful):
                    total += roots.bit_count() * weight_behind(node)
        return total

    def upper_bound(self, edge: Edge, weight_behind: Callable[[int], int]) -> int:
        """Stops when little is left to lose, as the last few roots are much of the work."""
        saved, next_look = 0, 8
        for count, fall in enumerate(self._falls(edge), 1):
            saved += fall
            if count == next_look:
                next_look *= 2
                left = self._left_to_lose(weight_behind)
                if left <= _SLACK * saved:
                    return saved + left
        return saved
