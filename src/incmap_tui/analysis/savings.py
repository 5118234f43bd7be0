"""The fall in the total when one include alone is removed, or one file."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from incmap_tui.analysis.costs import (
    Weighting,
    compiled_roots,
    counted_graph,
    groups_of,
    shares_one_graph,
)
from incmap_tui.analysis.dominators import DominatorTree
from incmap_tui.model.graph import Adjacency, Edge, Graph
from incmap_tui.model.progress import Progress, no_progress, with_progress


class Falls(NamedTuple):
    saves: Counter[Edge]
    added: list[int]  # for each node, what leaves the total with it


def _add_root(
    includes: Adjacency, weights: Sequence[int], root: int, times: int, falls: Falls
) -> int:
    """Add what each include saves this root, `times` over. Returns the root's cost."""
    tree = DominatorTree(includes, root)
    nodes, behind = tree.nodes, tree.sums(weights)
    for above, number in tree.only_ways_in():
        falls.saves[nodes[above], nodes[number]] += behind[number] * times
    for node, weight in zip(nodes, behind, strict=True):
        falls.added[node] += weight * times
    return behind[0]


def all_falls(graph: Graph, weighting: Weighting, progress: Progress = no_progress) -> Falls:
    """From a dominator tree for each root."""
    saves, added = falls = Falls(Counter(), [0] * len(graph))
    if graph.compilations:
        for nodes, own_includes, own_weights in compiled_roots(graph, weighting, progress):
            own = Falls(Counter(), [0] * len(nodes))
            _add_root(own_includes, own_weights, 0, 1, own)
            for (source, target), saving in own.saves.items():
                saves[nodes[source], nodes[target]] += saving
            for node, weight in zip(nodes, own.added, strict=True):
                added[node] += weight
        return falls
    if not shares_one_graph(graph, weighting):
        for group in groups_of(graph, weighting):
            for root in with_progress(group.roots, "Weighing includes", progress):
                _add_root(group.includes, group.weights, root, 1, falls)
        return falls
    graph = counted_graph(graph, weighting)
    includes, weights = graph.includes, weighting.weights
    times = Counter(weighting.roots)
    # A root with one include, which cannot lead back to it, costs what that include does and
    # saves the same. So it is folded into it, which keeps a long chain of headers linear.
    folded = [node for node in times if len(includes[node]) == 1 and not graph.included_by[node]]
    pending: dict[int, int] = {}
    for node in folded:
        (child,) = includes[node]
        times[child] += times[node]
        pending[child] = pending.get(child, len(graph.included_by[child])) - 1
        if not pending[child] and len(includes[child]) == 1:
            folded.append(child)
    cost = {}
    for root in with_progress(sorted(times.keys() - set(folded)), "Weighing includes", progress):
        cost[root] = _add_root(includes, weights, root, times[root], falls)
    for node in reversed(folded):
        (child,) = includes[node]
        cost[node] = weights[node] + cost[child]
        saves[node, child] += times[node] * cost[child]
        added[node] += times[node] * cost[node]
    return falls


def all_savings(
    graph: Graph, weighting: Weighting, progress: Progress = no_progress
) -> Counter[Edge]:
    return all_falls(graph, weighting, progress).saves


def ranked(saves: Counter[Edge]) -> list[tuple[Edge, int]]:
    return sorted(sorted((+saves).items()), key=lambda entry: -entry[1])
