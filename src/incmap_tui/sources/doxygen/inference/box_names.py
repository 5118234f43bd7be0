"""Names for unlinked boxes: draw the graph again as Doxygen would, and see whether it fits."""

import re
from collections.abc import Callable, Sequence

from incmap_tui.model.graph import Graph, Known
from incmap_tui.sources.doxygen.origins import CHECKOUT_ORIGINS
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedGraph


def _preorder(graph: Graph, root: int, visible: Callable[[int], bool]) -> dict[int, int]:
    numbers: dict[int, int] = {}
    stack = [root]
    while stack:
        node = stack.pop()
        if node not in numbers:
            numbers[node] = len(numbers) + 1
            stack.extend(n for n in reversed(graph.includes[node]) if visible(n))
    return numbers


def _admitted(graph: Graph, root: int, limit: int) -> set[int]:
    queue, seen = [root], {root}
    for node in queue:
        for child in graph.includes[node]:
            if child not in seen and len(queue) < limit:
                seen.add(child)
                queue.append(child)
    return seen


def _draws_unlisted_includes(version: str) -> bool:
    """Up to 1.8.18, a graph credits a file with includes that its page does not list."""
    parts = [int(part) for part in re.findall(r"[0-9]{1,4}", version)[:3]]
    return bool(parts) and parts < [1, 8, 19]


def replay(
    graph: Graph, parsed: ParsedGraph, nodes: Sequence[int | None], version: str
) -> list[int] | None:
    """The node of every box of an include map, or None unless all that is known agrees.

    `nodes` holds the root's and the linked boxes' nodes.
    """
    root = nodes[0]
    if root is None or parsed.damaged or not parsed.root_drawn:
        return None
    admitted = _admitted(graph, root, len(nodes))
    # Doxygen draws nothing rather than leave out a direct include.
    if len(admitted) != len(nodes) or not admitted.issuperset(graph.includes[root]):
        return None
    # If the boxes are exactly what the root reaches, the count shows that nothing is missing.
    closed = all(admitted.issuperset(graph.includes[node]) for node in admitted)
    if any(graph.known[node] < (Known.FILES if closed else Known.ALL) for node in admitted):
        return None
    # An include that a checkout added does not stand in its `#include` order.
    found = (origin for node in admitted for _, origin in graph.includes_with_origins(node))
    if any(origin in CHECKOUT_ORIGINS.values() for origin in found):
        return None
    if not closed and _draws_unlisted_includes(version):
        return None
    visible = _preorder(graph, root, admitted.__contains__)
    written = {root: None}
    for parent in visible:
        children = (child for child in graph.includes[parent] if child in admitted)
        written.update(dict.fromkeys(sorted(children, key=visible.__getitem__)))
    numbers = visible
    if parsed.numbered_before_cut and parsed.proves_cut_off:
        numbers = _preorder(graph, root, lambda node: True)
    order = list(written)
    for box, known, replayed in zip(parsed.boxes, nodes, order, strict=True):
        if box.number not in (None, numbers[replayed]):
            return None
        if known != replayed and (known is not None or not graph.is_external(replayed)):
            return None
    if parsed.arrows is not None and not all(
        graph.has_edge((order[parent], order[child])) for parent, child in parsed.arrows
    ):
        return None
    return order
