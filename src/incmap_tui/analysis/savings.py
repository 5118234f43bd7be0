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
from incmap_tui.model.graph import Adjacency, Edge, Graph
from incmap_tui.model.progress import Progress, no_progress, with_progress


class Falls(NamedTuple):
    saves: Counter[Edge]
    added: list[int]  # for each node, what leaves the total with it


def _search(includes: Adjacency, root: int) -> tuple[list[int], list[int], dict[int, list[int]]]:
    """Depth first from the root: the nodes, their parents and their other includers, by number."""
    number = {root: 0}
    nodes, parents = [root], [0]
    other_includers: dict[int, list[int]] = {}
    stack = [(0, iter(includes[root]))]
    while stack:
        current, remaining = stack[-1]
        for node in remaining:
            if node in number:
                other_includers.setdefault(number[node], []).append(current)
                continue
            number[node] = fresh = len(nodes)
            nodes.append(node)
            parents.append(current)
            if includes[node]:
                stack.append((fresh, iter(includes[node])))
                break
        else:
            stack.pop()
    return nodes, parents, other_includers


def _dominators(parents: list[int], other_includers: dict[int, list[int]]) -> list[int]:
    """Immediate dominators by the Semi-NCA method, on depth-first numbers."""
    semi, best, ancestor = list(parents), list(parents), list(parents)
    for node in sorted(other_includers, reverse=True):
        lowest = semi[node]
        for includer in other_includers[node]:
            if includer > node:
                path = []
                step = includer
                while ancestor[step] > node:
                    path.append(step)
                    step = ancestor[step]
                for below in reversed(path):
                    if best[step] < best[below]:
                        best[below] = best[step]
                    ancestor[below] = ancestor[step]
                    step = below
                includer = best[includer]
            if includer < lowest:
                lowest = includer
        semi[node] = best[node] = lowest
    dominator = list(parents)
    for node in sorted(other_includers):
        candidate = parents[node]
        while candidate > semi[node]:
            candidate = dominator[candidate]
        dominator[node] = candidate
    return dominator


def _add_root(
    includes: Adjacency, weights: Sequence[int], root: int, times: int, falls: Falls
) -> int:
    """Add what each include saves this root, `times` over. Returns the root's cost."""
    nodes, parents, other_includers = _search(includes, root)
    dominator = _dominators(parents, other_includers)
    behind = [weights[node] for node in nodes]
    saves, added = falls
    for number in range(len(nodes) - 1, 0, -1):
        above = dominator[number]
        behind[above] += behind[number]
        added[nodes[number]] += behind[number] * times
        if above != parents[number]:
            continue
        # It is the only way in if every other includer lies behind it, round a cycle.
        for includer in other_includers.get(number, ()):
            while includer > number:
                includer = dominator[includer]
            if includer != number:
                break
        else:
            saves[nodes[above], nodes[number]] += behind[number] * times
    added[root] += behind[0] * times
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
