"""Why one file reaches another, and what it would take to stop that."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import pairwise

from incmap_tui.analysis.gaps import causes_of_gaps, choices_below, forcings_between
from incmap_tui.analysis.reach import Neighbours, depths
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Adjacency, Edge, Graph, Known
from incmap_tui.model.plan import OtherWay
from incmap_tui.model.progress import Progress, no_progress, with_progress


def chain_to_any(
    neighbours: Neighbours,
    start: int,
    is_goal: Callable[[int], bool],
    progress: Progress = no_progress,
) -> list[int] | None:
    """A shortest chain of at least one step. It may end at `start`, round a loop."""
    came_from = {start: start}
    queue = [start]
    for done, node in enumerate(queue, 1):
        if done % 256 == 0:
            progress("Following includes", done, 0)
        for other in neighbours[node]:
            if is_goal(other):
                chain = [other, node]
                while chain[-1] != start:
                    chain.append(came_from[chain[-1]])
                return chain[::-1]
            if other not in came_from:
                came_from[other] = node
                queue.append(other)
    return None


def shortest_chain(
    graph: Graph, source: int, target: int, progress: Progress = no_progress
) -> list[int] | None:
    """Among chains of the least length, one without likely edges if there is one."""
    if source == target:
        return [source]
    chain = chain_to_any(graph.includes, source, target.__eq__, progress)
    if chain and any(map(graph.is_likely, pairwise(chain))):
        certain = chain_to_any(graph.certain.includes, source, target.__eq__, progress)
        if certain and len(certain) == len(chain):
            return certain
    return chain


def leading_to(
    graph: Graph, source: int, target: int, progress: Progress = no_progress
) -> dict[int, int]:
    """The files on some way from source to target, each with its include depth."""
    onward = list(graph.includes)
    onward[target] = ()
    below = depths(onward, [source], progress=progress)
    if target not in below:
        return {}
    above, queue = {target}, [target]
    for node in queue:
        if node == source:
            continue
        fresh = [n for n in graph.included_by[node] if n in below and n not in above]
        above.update(fresh)
        queue += fresh
    return {node: depth for node, depth in below.items() if node in above}


def import_networkx_ahead() -> None:
    """For `smallest_cut`. It takes as long as five keys, and cannot pause for one."""
    import networkx  # noqa: F401


def smallest_cut(
    graph: Graph,
    source: int,
    target: int,
    keep: Collection[Edge] = (),
    progress: Progress = no_progress,
) -> list[Edge] | None:
    """The fewest includes whose removal frees source of target; None if some way cannot be cut."""
    between = leading_to(graph, source, target, progress)
    if source == target or not between:
        return []
    import networkx as nx
    from networkx.algorithms.flow import edmonds_karp

    # `nx.minimum_cut` spends nearly all its time making and reading this residual network, and
    # could not be paused for a key meanwhile.
    unlimited = 3 * graph.edge_count()
    network: nx.DiGraph[int] = nx.DiGraph(inf=unlimited)
    for node in with_progress(between, "Finding the smallest cut", progress):
        for other in graph.includes[node]:
            if other in between and node not in (other, target):
                can_go = graph.is_written((node, other)) or graph.is_external(source)
                can_go = can_go and (node, other) not in keep
                network.add_edge(node, other, capacity=1 if can_go else unlimited)
                if not network.has_edge(other, node):
                    network.add_edge(other, node, capacity=0)
    try:
        edmonds_karp(network, source, target, residual=network)
    except nx.NetworkXUnbounded:
        return None
    with_room = {
        node: [n for n, edge in network.pred[node].items() if edge["flow"] < edge["capacity"]]
        for node in with_progress(between, "Finding the smallest cut", progress)
    }
    far = depths(with_room, [target], progress=progress)
    into_far = ((node, other) for other in far for node in network.pred[other] if node not in far)
    return sorted(edge for edge in into_far if network.edges[edge]["capacity"])


def chain_between(graph: Graph, sources: Collection[int], targets: Collection[int]) -> list[int]:
    """Finds a shortest chain from any source to any target, and prefers one that is certain."""

    def shortest(includes: Adjacency) -> list[int]:
        above_all = len(includes)
        chain = chain_to_any([*includes, sorted(sources)], above_all, targets.__contains__)
        return chain[1:] if chain else []

    chain, certain = shortest(graph.includes), shortest(graph.certain.includes)
    return certain if len(certain) == len(chain) else chain


def joined_at_ends(
    graph: Graph, sources: Collection[int], targets: Collection[int]
) -> tuple[Graph, frozenset[Edge]]:
    """Makes the first source include the other sources, and the other targets the first target.

    A question about those two files is then one about both sets. The made-up includes are
    returned too, so that no cut takes them.
    """
    (source, *other_sources), (target, *other_targets) = sorted(sources), sorted(targets)
    includes, origins = list(graph.includes), list(graph.origins)
    missing = sorted(set(other_sources).difference(includes[source]))
    includes[source] = (*includes[source], *missing)
    origins[source] += bytes(len(missing))
    for node in other_targets:
        includes[node], origins[node] = (target,), bytes(1)
    made_up = [(source, node) for node in other_sources] + [(n, target) for n in other_targets]
    return replace(graph, includes=includes, origins=origins), frozenset(made_up)


def trust_in_why(graph: Graph, source: int, target: int, progress: Progress = no_progress) -> Trust:
    needed = Known.ALL if graph.is_external(target) else Known.FILES
    below = depths(graph.includes, [source], progress=progress)
    between = leading_to(graph, source, target, progress) if graph.likely_edges else {}
    lacking = [node for node in below if node != target and graph.known[node] < needed]
    choices = choices_below(graph, [source], below.keys() - {target})
    forcings = forcings_between(graph, [source], {target})
    return Trust(
        not (lacking or choices or forcings),
        any(a in between and b in between for a, b in graph.likely_edges),
        causes_of_gaps(graph, lacking, choices, forcings, below),
    )


def find_other_way(
    graph: Graph, edge: Edge, roots: Collection[int], progress: Progress = no_progress
) -> OtherWay | None:
    """How the target still arrives without this include, for the files that had it this way."""
    source, target = edge
    rest = graph.without([edge]) if graph.has_edge(edge) else graph
    if chain := chain_to_any(rest.includes, source, target.__eq__, progress):
        return OtherWay(graph.ids[chain[1]], graph.labels[chain[1]], for_all=True)
    affected = [
        node for node in depths(rest.included_by, [source], progress=progress) if node in roots
    ]
    onward = list(rest.includes)
    onward[target] = ()
    reached = depths(onward, affected, progress=progress)
    through = (node for node in rest.included_by[target] if node in reached and node != target)
    return next(
        (OtherWay(graph.ids[node], graph.labels[node], for_all=False) for node in through), None
    )
