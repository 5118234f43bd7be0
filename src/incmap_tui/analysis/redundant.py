"""The includes that a file also gets through another of its includes."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from incmap_tui.analysis.compiled import views_reaching
from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.cycle_hub import CycleHub
from incmap_tui.analysis.reach_sets import ReachSets
from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.model.progress import Progress, with_progress

_WALKS_KEPT, _HUBS_KEPT = 512, 32
_PAIRS_A_FILE = 4  # that can be tried in the time of a walk


class Redundant(NamedTuple):
    edge: Edge
    through: int  # another include of the same file


def _always_brings(
    graph: Graph, edge: Edge, others: list[int], walk: Callable[[int], dict[int, int]]
) -> int | None:
    """One of the others, if together they bring the target in every compilation with the edge."""
    source, target = edge
    having = graph.views_with
    uncovered, first = having.get(edge, -1), None
    for other in others:
        if bits := uncovered & having.get((source, other), -1) & walk(other).get(target, 0):
            first = other if first is None else first
            uncovered &= ~bits
        if not uncovered:
            return first
    return None


def _first_two_ways(graph: Graph, source: int, direct: list[int]) -> dict[int, list[int]]:
    """For each file, list the first two of the source's includes that are it or lead to it."""
    ways: dict[int, list[int]] = {}
    for start in direct:
        queue = [start]
        for node in queue:
            found = ways.setdefault(node, [])
            if node != source and len(found) < 2 and start not in found:
                found.append(start)
                queue += graph.includes[node]
    return ways


def find_redundant(graph: Graph, progress: Progress) -> Iterator[Redundant]:
    components = strong_components(graph.includes, progress)
    reach = ReachSets(graph.includes, components, progress)
    cycle_of = {node: n for n, members in enumerate(components) if members[1:] for node in members}

    @lru_cache(_HUBS_KEPT)
    def hub_of(cycle: int) -> CycleHub:
        return CycleHub(graph, components[cycle])

    def brings(other: int, source: int, target: int) -> bool:
        if other == target or not reach.reaches(other, target):
            return False
        if source not in cycle_of or cycle_of.get(other) != cycle_of[source]:
            return True
        # Round a cycle, another include may lead to the target only by way of this very file.
        hub = hub_of(cycle_of[source])
        if (source, target) in hub.needed_includes:
            return False
        return hub.reaches_without(other, target, barred=source)

    @lru_cache(_WALKS_KEPT)
    def walk(barred: int | None, start: int) -> dict[int, int]:
        return views_reaching(graph, {start: -1}, Direction.INCLUDES, barred)

    for source in with_progress(graph.files(), "Comparing includes", progress):
        direct = [node for node in graph.includes[source] if node != source]
        direct.sort(key=graph.is_external)  # a way through the project's own files says more
        barred = source if source in cycle_of else None
        # Trying each pair of an umbrella header's includes would take longer than a walk.
        is_wide = len(direct) ** 2 > _PAIRS_A_FILE * len(graph)
        first_two = _first_two_ways(graph, source, direct) if is_wide else {}
        for target in filter(lambda node: graph.is_written((source, node)), direct):
            tried = first_two.get(target, direct)
            through = next((node for node in tried if brings(node, source, target)), None)
            if through is not None and graph.has_views:
                others = [node for node in direct if brings(node, source, target)]
                through = _always_brings(graph, (source, target), others, partial(walk, barred))
            if through is not None:
                yield Redundant((source, target), through)
