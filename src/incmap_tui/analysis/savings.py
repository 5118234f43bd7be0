"""What each include saves: the fall in the total when it alone is removed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from incmap_tui.analysis.costs import Weighting
from incmap_tui.analysis.reach import depths
from incmap_tui.model.graph import Adjacency, Edge, Graph
from incmap_tui.model.progress import Progress, no_progress, with_progress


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
    includes: Adjacency, weights: Sequence[int], root: int, times: int, saves: Counter[Edge]
) -> int:
    """Add what each include saves this root, `times` over. Returns the root's cost."""
    nodes, parents, other_includers = _search(includes, root)
    dominator = _dominators(parents, other_includers)
    behind = [weights[node] for node in nodes]
    for number in range(len(nodes) - 1, 0, -1):
        above = dominator[number]
        behind[above] += behind[number]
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
    return behind[0]


def _add_roots(
    graph: Graph,
    weighting: Weighting,
    roots: Collection[int],
    sign: int,
    saves: Counter[Edge],
    progress: Progress,
) -> int:
    """Add, or with a negative sign take away, these roots' savings. Returns their total."""
    includes, weights = graph.includes, weighting.weights
    times = Counter(roots)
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
    for root in with_progress(
        sorted(times.keys() - set(folded)), "Weighing includes", progress, every=1
    ):
        cost[root] = _add_root(includes, weights, root, sign * times[root], saves)
    for node in reversed(folded):
        (child,) = includes[node]
        cost[node] = weights[node] + cost[child]
        saves[node, child] += sign * times[node] * cost[child]
    return sign * sum(cost[root] for root in roots)


@dataclass(frozen=True, eq=False)
class Savings:
    graph: Graph
    weighting: Weighting
    saves: Counter[Edge]
    total: int

    @classmethod
    def of(cls, graph: Graph, weighting: Weighting, progress: Progress = no_progress) -> Savings:
        saves: Counter[Edge] = Counter()
        total = _add_roots(graph, weighting, weighting.roots, 1, saves, progress)
        return cls(graph, weighting, saves, total)

    def after_cut(self, edge: Edge, progress: Progress = no_progress) -> Savings:
        """Savings do not add up, so the roots that reach the includer are worked out again."""
        above = depths(self.graph.included_by, [edge[0]], progress=progress)
        affected = [root for root in self.weighting.roots if root in above]
        graph, saves = self.graph.without([edge]), self.saves.copy()
        total = self.total + _add_roots(self.graph, self.weighting, affected, -1, saves, progress)
        total += _add_roots(graph, self.weighting, affected, 1, saves, progress)
        return Savings(graph, self.weighting, saves, total)

    def ranked(self, keep: Collection[Edge] = ()) -> list[Edge]:
        edges = sorted(edge for edge, saved in self.saves.items() if saved and edge not in keep)
        return sorted(edges, key=self.saves.__getitem__, reverse=True)
