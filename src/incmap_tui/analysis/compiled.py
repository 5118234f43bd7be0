"""A build's graph as each compiler command sees it. Flags can make those differ widely."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.reach import depths
from incmap_tui.analysis.reach_sets import bit_planes, weight_of
from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.units import Unit


class CompiledGraph(NamedTuple):
    """What one command reads, after any cuts. Its files are numbered from 0, the root."""

    nodes: list[int]
    includes: list[list[int]]
    weights: list[int]


def _variant_includes(graph: Graph) -> list[Sequence[int]]:
    """Without those that cuts or excludes have taken from the graph."""
    present = [set(targets) for targets in graph.includes]
    return [
        variant.includes
        if present[variant.node].issuperset(variant.includes)
        else [node for node in variant.includes if node in present[variant.node]]
        for variant in graph.variants
    ]


def reached_from(
    roots: Sequence[int],
    includes: Mapping[int, Sequence[int]] | Sequence[Sequence[int]],
    weights: Mapping[int, int] | Sequence[int],
) -> CompiledGraph:
    """Number anew what some roots reach, with the roots first."""
    nodes, numbered = list(roots), []
    number = {root: place for place, root in enumerate(roots)}
    for node in nodes:
        for target in includes[node]:
            if target not in number:
                number[target] = len(nodes)
                nodes.append(target)
        numbered.append([number[target] for target in includes[node]])
    return CompiledGraph(nodes, numbered, [weights[node] for node in nodes])


def each_compiled(
    graph: Graph,
    roots: Collection[int],
    unit: Unit,
    mean_weights: Sequence[int],
    progress: Progress,
) -> Iterator[CompiledGraph]:
    """A root that is not compiled, such as a header, sees the whole graph with mean weights."""
    includes = _variant_includes(graph)
    nodes = [variant.node for variant in graph.variants]
    weights = [mean_weights[node] for node in nodes]
    if unit.is_compiled:
        weights = list(map(attrgetter(unit.name), graph.variants))
    for root in with_progress(roots, "Weighing each source file", progress):
        for place in graph.compilations_of.get(root, ()):
            variants = graph.compilations[place].variants
            yield reached_from(
                [root],
                {nodes[variant]: includes[variant] for variant in variants},
                {nodes[variant]: weights[variant] for variant in variants},
            )
        if root not in graph.compilations_of:
            yield reached_from([root], graph.includes, mean_weights)


class CompiledCosts(NamedTuple):
    """For each node, sums over the commands that read it."""

    times_read: list[int]
    own_weight: list[int]
    cost: list[int]
    includers: list[int]  # a bit set of the nodes that reach it, itself too
    roots: list[int]  # how many
    total: int


def add_up_compiled(size: int, all_compiled: Iterable[CompiledGraph]) -> CompiledCosts:
    times_read, own_weight, cost, includers, roots = ([0] * size for _ in range(5))
    last_root, total = [-1] * size, 0
    for nodes, includes, weights in all_compiled:
        total += sum(weights)
        components, planes = strong_components(includes), bit_planes(weights)
        below, above = [0] * len(nodes), [0] * len(nodes)
        for component in components:
            bits = 0
            for place in component:
                bits |= 1 << place
                for target in includes[place]:
                    bits |= below[target]
            is_leaf = bits == 1 << component[0]
            weight = weights[component[0]] if is_leaf else weight_of(bits, planes)
            for place in component:
                below[place] = bits
                cost[nodes[place]] += weight
        for component in reversed(components):
            bits = 0
            for place in component:
                bits |= above[place] | 1 << nodes[place]
            for place in component:
                includers[nodes[place]] |= bits
                for target in includes[place]:
                    above[target] |= bits
        for node, weight in zip(nodes, weights, strict=True):
            times_read[node] += 1
            own_weight[node] += weight
            roots[node] += last_root[node] != nodes[0]
            last_root[node] = nodes[0]
    return CompiledCosts(times_read, own_weight, cost, includers, roots, total)


def views_reaching(
    graph: Graph, starts: Mapping[int, int], direction: Direction, barred: int | None = None
) -> dict[int, int]:
    """For each node, as a bit set, the views in which a start leads to it."""
    neighbours, having = graph.neighbours(direction), graph.views_with
    reached, queue = dict(starts), deque(starts)
    queued = set(starts)
    while queue:
        node = queue.popleft()
        queued.remove(node)
        for other in neighbours[node]:
            bits = reached[node] & having.get((other, node) if direction else (node, other), -1)
            if bits & ~reached.get(other, 0) and other != barred:
                reached[other] = reached.get(other, 0) | bits
                if other not in queued:
                    queued.add(other)
                    queue.append(other)
    return reached


def as_compiled(graph: Graph, starts: Iterable[int], direction: Direction) -> Graph:
    """Without the includes that no one command takes on its way from the starts."""
    if not graph.has_views:
        return graph
    own = graph.views_of if direction == Direction.INCLUDES else {}
    first = {start: own.get(start, -1) for start in starts}
    having = graph.views_with
    return graph.without(
        edge
        for node, bits in views_reaching(graph, first, direction).items()
        for other in graph.neighbours(direction)[node]
        if not bits & having.get(edge := direction.edge(node, other), -1)
    )


def savings_in_turn(
    all_compiled: Iterable[CompiledGraph], cuts: Sequence[Edge]
) -> tuple[int, list[int]]:
    """The total, and what each cut saves after those before it."""
    total, savings = 0, [0] * len(cuts)
    for nodes, includes, weights in all_compiled:
        cost = sum(weights)
        total += cost
        number = {node: place for place, node in enumerate(nodes)} if cuts else {}
        for turn, (source, target) in enumerate(cuts):
            if source in number and number.get(target) in includes[number[source]]:
                includes[number[source]].remove(number[target])
                left = sum(map(weights.__getitem__, depths(includes, [0])))
                savings[turn] += cost - left
                cost = left
    return total, savings
