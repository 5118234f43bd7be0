"""What a file pulls in, what pulls it in, and how far the answer can be trusted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from incmap_tui.analysis.gaps import (
    all_forcings,
    causes_of_gaps,
    choices_above,
    choices_below,
    forcings_above,
    forcings_below,
)
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import WHOLE_PROJECT, Adjacency, Direction, Graph, Known
from incmap_tui.model.progress import Progress, no_progress

_NODES_A_REPORT = 64


class Neighbours(Protocol):
    def __getitem__(self, node: int, /) -> Sequence[int]: ...


def depths(
    neighbours: Neighbours,
    starts: Iterable[int],
    limit: int | None = None,
    progress: Progress = no_progress,
) -> dict[int, int]:
    """The fewest steps to each node, in breadth-first order. The starts are at 0."""
    depth_of = dict.fromkeys(starts, 0)
    queue = list(depth_of)
    for done, node in enumerate(queue, 1):
        depth = depth_of[node] + 1
        if limit is not None and depth > limit:
            break
        if done % _NODES_A_REPORT == 0:
            progress("Following includes", done, 0)
        for other in neighbours[node]:
            if other not in depth_of:
                depth_of[other] = depth
                queue.append(other)
    return depth_of


def trust_in_whole(graph: Graph) -> Trust:
    lacking, forcings = [WHOLE_PROJECT, *graph.nodes()] if graph.gaps else [], all_forcings(graph)
    causes = causes_of_gaps(graph, lacking, graph.open_choices, forcings)
    is_complete = graph.least_known == Known.ALL and not (graph.open_choices or forcings)
    return Trust(is_complete, bool(graph.likely_edges), causes)


def knows_all_includers(graph: Graph, node: int) -> bool:
    needed = Known.ALL if graph.is_external(node) else Known.FILES
    return graph.least_known >= needed and node not in graph.lost_choices


def knows_all_neighbours(graph: Graph, node: int, direction: Direction) -> bool:
    if direction == Direction.INCLUDES:
        return graph.known[node] == Known.ALL
    may_be_forced = forcings_above(graph, [node], graph.included_by[node])
    return knows_all_includers(graph, node) and not may_be_forced


@dataclass(frozen=True)
class Reach:
    depth_of: dict[int, int]
    others: int  # how many nodes besides the starts
    trust: Trust

    def nodes(self) -> list[int]:
        return sorted(node for node, depth in self.depth_of.items() if depth)


def reach(
    graph: Graph,
    starts: list[int],
    direction: Direction,
    limit: int | None = None,
    progress: Progress = no_progress,
) -> Reach:
    depth_of = depths(graph.neighbours(direction), starts, limit, progress)
    followed = {node for node, depth in depth_of.items() if depth != limit}
    if direction == Direction.INCLUDED_BY:
        complete = all(knows_all_includers(graph, start) for start in starts)
        lacking = (
            [] if complete else [WHOLE_PROJECT, *(n for n in graph.gaps if n not in graph.excluded)]
        )
        choices = choices_above(graph, followed)
        forcings = forcings_above(graph, followed, depth_of)
    else:
        lacking = [node for node in followed if graph.known[node] != Known.ALL]
        complete, choices = not lacking, choices_below(graph, starts, followed)
        forcings = forcings_below(graph, starts, depth_of)
    likely = bool(graph.likely_edges) and len(depth_of) != len(
        depths(graph.certain.neighbours(direction), starts, limit, progress)
    )
    read = followed if direction == Direction.INCLUDES else ()
    causes = causes_of_gaps(graph, lacking, choices, forcings, read)
    trust = Trust(complete and not (choices or forcings), likely, causes)
    return Reach(depth_of, len(depth_of) - len(set(starts)), trust)


def layer_rows(
    neighbours: Adjacency, root: int, progress: Progress = no_progress
) -> list[list[int]]:
    """Rows as Doxygen would draw them: each file below all that lead to it, cycles aside."""
    finished: list[int] = []
    seen = {root}
    stack = [(root, iter(neighbours[root]))]
    while stack:
        node, remaining = stack[-1]
        for other in remaining:
            if other not in seen:
                seen.add(other)
                stack.append((other, iter(neighbours[other])))
                break
        else:
            stack.pop()
            finished.append(node)
            if len(finished) % _NODES_A_REPORT == 0:
                progress("Laying out rows", len(finished), 0)
    row_of = dict.fromkeys(finished, 0)
    rows: list[list[int]] = []
    for node in reversed(finished):
        row = row_of.pop(node)
        if row == len(rows):
            rows.append([])
        rows[row].append(node)
        if len(row_of) % _NODES_A_REPORT == _NODES_A_REPORT - 1:
            progress("Laying out rows", len(finished), 0)
        for other in neighbours[node]:
            if row_of.get(other, row + 1) <= row:
                row_of[other] = row + 1
    return rows


class TreeLine(NamedTuple):
    node: int
    parent: int | None
    depth: int
    last: bool  # among its siblings
    mark: Literal["", "repeat", "cycle"]
    first: bool = False  # the one place where the node's own includes follow


def spanning_tree(
    neighbours: Neighbours, root: int, limit: int | None = None
) -> Iterator[TreeLine]:
    """Every edge once. A file's own includes are listed at one of its shallowest places."""
    depth_of = depths(neighbours, [root], limit)
    expanded: set[int] = set()
    path: dict[int, None] = {}
    stack: list[tuple[int, int | None, int, bool]] = [(root, None, 0, True)]
    while stack:
        node, parent, depth, last = stack.pop()
        while len(path) > depth:
            path.popitem()
        if node in path:
            yield TreeLine(node, parent, depth, last, "cycle")
        elif node in expanded or depth > depth_of[node]:
            yield TreeLine(node, parent, depth, last, "repeat" if neighbours[node] else "")
        else:
            yield TreeLine(node, parent, depth, last, "", first=True)
            expanded.add(node)
            path[node] = None
            if depth != limit:
                children = enumerate(reversed(neighbours[node]))
                stack += [(child, node, depth + 1, place == 0) for place, child in children]
