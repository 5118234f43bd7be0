"""Answers about a large cycle that do not walk all of it for each include.

One member is taken for a hub. Most members reach it, and are reached from it, whatever single
file or include is taken away. Two dominator trees tell which ones are not.
"""

from collections.abc import Sequence
from functools import cached_property

from incmap_tui.analysis.dominators import DominatorTree
from incmap_tui.model.graph import Edge, Graph


class CycleHub:
    def __init__(self, graph: Graph, members: Sequence[int]) -> None:
        self._includes, self._included_by, inside = graph.includes, graph.included_by, set(members)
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
        if is_behind and outward[start].start in outward[barred]:
            includers = (outward[node] for node in self._included_by[target] if node in outward)
            if any(includer.start in outward[start] for includer in includers):
                return True  # the hub's own way to that includer passes the barred file first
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

    @cached_property
    def needed_includes(self) -> dict[Edge, None]:
        """Lists the members' includes without which the hub misses a file, or a member the hub.

        Neighbours come together. Removing any other include of a member changes nothing.
        """
        outward, inward = self._from_hub.nodes, self._to_hub.nodes
        needed = {(outward[a], outward[b]) for a, b in self._from_hub.only_ways_in()}
        needed.update((inward[b], inward[a]) for a, b in self._to_hub.only_ways_in())
        members = set(inward)
        edges = ((a, b) for a in outward if a in members for b in self._includes[a])
        return dict.fromkeys(edge for edge in edges if edge in needed)
