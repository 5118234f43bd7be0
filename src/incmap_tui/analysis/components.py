"""Strongly connected components.

Every whole-site answer starts from these, and copying a large graph into networkx takes longer
than the answer does. The tests hold this to networkx's result.
"""

from collections.abc import Iterable, Sequence

from incmap_tui.model.progress import Progress, no_progress


def strong_components(
    neighbours: Sequence[Iterable[int]], progress: Progress = no_progress
) -> list[list[int]]:
    """Leaves first: a component comes after every one that it leads to. (Tarjan, iterative.)"""
    count = len(neighbours)
    placed = count + 1  # above every visiting order, so finished nodes never lower a `low`
    order, low = [0] * count, [0] * count
    components: list[list[int]] = []
    open_nodes: list[int] = []
    visited = 0
    for start in range(count):
        stack = [] if order[start] else [(start, iter(neighbours[start]))]
        while stack:
            node, remaining = stack[-1]
            if not order[node]:
                visited += 1
                order[node] = low[node] = visited
                open_nodes.append(node)
                if visited % 256 == 0:
                    progress("Looking for cycles", visited, count)
            for other in remaining:
                if not order[other]:
                    stack.append((other, iter(neighbours[other])))
                    break
                if order[other] < low[node]:
                    low[node] = order[other]
            else:
                stack.pop()
                if low[node] == order[node]:
                    component: list[int] = []
                    while not component or component[-1] != node:
                        component.append(open_nodes.pop())
                        order[component[-1]] = placed
                    components.append(component)
                elif low[node] < low[stack[-1][0]]:
                    low[stack[-1][0]] = low[node]
    return components
