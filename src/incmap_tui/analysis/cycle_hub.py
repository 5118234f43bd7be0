"""Answers about a large cycle that do not walk all of it for each include.

One member is taken for a hub. Most members reach it, and are reached from it, whatever single
file or include is taken away. Two dominator trees tell which ones are not.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from operator import or_

from incmap_tui.analysis.dominators import DominatorTree
from incmap_tui.model.graph import Edge, Graph


class CycleHub:
    def __init__(self, graph: Graph, members: Sequence[int]) -> None:
        self._includes, inside = graph.includes, set(members)
        includers = {node: [n for n in graph.included_by[node] if n in inside] for node in members}
        hub = max(members, key=lambda node: len(includers[node]))
        self._from_hub = DominatorTree(graph.includes, hub)
        self._to_hub = DominatorTree(includers, hub)

    @cached_property
    def _spans(self) -> tuple[dict[int, range], dict[int, range]]:
        return self._from_hub.spans(), self._to_hub.spans()

    def reaches_without(self, start: int, target: int, barred: int) -> bool:
        """Tells whether one member reaches a file by some way that avoids another member."""
        outward, inward = self._spans
        is_behind = outward[target].start in outward[barred]
        if not is_behind and inward[start].start not in inward[barred]:
            return True  # by way of the hub
        queue, seen = [start], {start, barred}
        for node in queue:
            # A file that the hub reaches anyway cannot lead to one that it does not.
            if is_behind and outward[node].start not in outward[barred]:
                continue
            if node == target:
                return True
            queue += [other for other in self._includes[node] if other not in seen]
            seen.update(self._includes[node])
        return False

    def lost_to_hub(self, weights: Sequence[int]) -> dict[Edge, int]:
        """Weighs, for each include that matters, the files that the hub gets only through it."""
        nodes, behind = self._from_hub.nodes, self._from_hub.sums(weights)
        return {(nodes[a], nodes[b]): behind[b] for a, b in self._from_hub.only_ways_in()}

    def cut_off_from_hub(self, entering: Callable[[int], int]) -> dict[Edge, int]:
        """Counts, for each include that matters, the roots that reach the hub only through it.

        `entering` gives the roots that come into the cycle at a member, as a bit set.
        """
        spans, nodes = self._spans[1], self._to_hub.nodes
        in_order = [entering(node) for node in sorted(spans, key=lambda node: spans[node].start)]
        before = list(accumulate(in_order, or_, initial=0))
        after = list(accumulate(reversed(in_order), or_, initial=0))[::-1]
        counts = {}
        for target, source in self._to_hub.only_ways_in():
            behind = spans[nodes[source]]
            entering_elsewhere = before[behind.start] | after[behind.stop]
            counts[nodes[source], nodes[target]] = (after[0] ^ entering_elsewhere).bit_count()
        return counts
