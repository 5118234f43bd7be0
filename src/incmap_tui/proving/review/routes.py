"""How a file comes to read an include that is cut, and what must hold on the way."""

from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, MacroTest, macros_in, shared_by, together
from incmap_tui.c_text.owners import Owners
from incmap_tui.proving.edits import UNEDITED, Cut
from incmap_tui.proving.review.edited_graph import EditedGraph
from incmap_tui.proving.review.links import IncludeLink
from incmap_tui.proving.review.text_graph import TextGraph


class Route(NamedTuple):
    first: IncludeLink | None  # the file's own include by which a build takes the route
    conditions: Conditions  # those that every way from the file to the includer has


class Routes:
    def __init__(self, graph: TextGraph, owners: Owners) -> None:
        self._graph, self._owners = graph, owners
        self.unedited = EditedGraph(graph, UNEDITED)
        self.route = cache(self._find_route)
        self.read_as_built = cache(self._find_read_as_built)

    def without_guard(self, path: str, conditions: Conditions) -> Conditions:
        """Drop each `#ifndef X` of a file that defines X, which cannot be tested elsewhere."""
        if not conditions:
            return ()
        macros = self._owners.declared(path).macros
        guards = {MacroTest(f"defined({m})", holds=False) for m in macros & macros_in(conditions)}
        return tuple(test for test in conditions if test not in guards)

    def target_of(self, cut: Cut) -> str:
        return self._graph.links_cut(cut)[0].target

    def conditions_of_cut(self, cut: Cut) -> Conditions:
        conditions = shared_by([link.conditions for link in self._graph.links_cut(cut)])
        return self.without_guard(cut.includer, conditions)

    def conditions_on_the_way(self, path: str, includer: str) -> Conditions:
        """Return what must hold for a file to read the includer at all."""
        if self.unedited.surely_read(path) & self.unedited.bit_of(includer):
            return ()
        return self.route(path, includer).conditions

    def _find_read_as_built(self, path: str) -> frozenset[str]:
        return frozenset(
            self.unedited.nodes_in(self.unedited.read_where([path], (), as_built=True))
        )

    def _conditions_through(
        self, path: str, first: IncludeLink, includer: str
    ) -> Conditions | None:
        """Return the fewest conditions by which one include leads on to the includer, or None."""
        on_the_way = self._graph.above(includer)
        if first.directive is None or first.target not in on_the_way:
            return None
        reached = {first.target: self.without_guard(path, first.conditions)}
        waiting = [first.target]
        for node in waiting:
            for link in self._graph.links_of(node):
                if link.target not in on_the_way:
                    continue
                conditions = together(reached[node], self.without_guard(node, link.conditions))
                if link.target not in reached or len(conditions) < len(reached[link.target]):
                    reached[link.target] = conditions
                    waiting.append(link.target)
        return reached.get(includer)

    def _find_route(self, path: str, includer: str) -> Route:
        taken, ways = [], []
        for link in self._graph.links_of(path):
            conditions = self._conditions_through(path, link, includer)
            if conditions is not None:
                ways.append(conditions)
                if link.is_taken:
                    taken.append(link)
        return Route(taken[0] if taken else None, shared_by(ways))
