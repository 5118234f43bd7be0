"""A file dominates another if every way from the start to that other leads through it."""

from collections.abc import Iterator, Mapping, Sequence

Steps = Sequence[Sequence[int]] | Mapping[int, Sequence[int]]


def _search(includes: Steps, root: int) -> tuple[list[int], list[int], dict[int, list[int]]]:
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


class DominatorTree:
    """Its lists go by depth-first number, so a dominator comes before what it dominates."""

    def __init__(self, steps: Steps, start: int) -> None:
        self.nodes, self._parents, self._other_ways = _search(steps, start)
        self.dominator = _dominators(self._parents, self._other_ways)

    def sums(self, weights: Sequence[int]) -> list[int]:
        """Adds up, for each number, the weights of all that it dominates, its own too."""
        behind = [weights[node] for node in self.nodes]
        for number in range(len(behind) - 1, 0, -1):
            behind[self.dominator[number]] += behind[number]
        return behind

    def only_ways_in(self) -> Iterator[tuple[int, int]]:
        """Yields the steps without which their ends are not reached, as pairs of numbers."""
        dominator, parents, other_ways = self.dominator, self._parents, self._other_ways
        for number in range(1, len(dominator)):
            if dominator[number] != parents[number]:
                continue
            # It is the only way in if every other way starts behind it, round a cycle.
            for other in other_ways.get(number, ()):
                while other > number:
                    other = dominator[other]
                if other != number:
                    break
            else:
                yield parents[number], number

    def spans(self) -> dict[int, range]:
        """Gives each node a range, which holds the start of the range of all that it dominates."""
        sizes = [1] * len(self.nodes)
        for number in range(len(sizes) - 1, 0, -1):
            sizes[self.dominator[number]] += sizes[number]
        spans, free = {self.nodes[0]: range(sizes[0])}, [1] * len(sizes)
        for number in range(1, len(sizes)):
            start = free[self.dominator[number]]
            free[self.dominator[number]] += sizes[number]
            free[number] = start + 1
            spans[self.nodes[number]] = range(start, start + sizes[number])
        return spans
