"""The graph round one file, in layer rows: as its source drew it, or in rows of our own.

A view's *items* are box indexes in the first case and nodes in the second.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from incmap_tui.analysis.compiled import as_compiled
from incmap_tui.analysis.reach import depths, layer_rows
from incmap_tui.model.drawing import Box, Drawing
from incmap_tui.model.errors import InputError
from incmap_tui.model.evidence import Origin
from incmap_tui.model.graph import Adjacency, Direction, Edge, Graph
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import DrawingRef
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.sources.registry import drawn_nodes, open_drawing

_INCLUDERS_EXAMINED = 64


@dataclass(eq=False, kw_only=True)
class GraphView:
    graph: Graph
    direction: Direction
    root: int
    below: Adjacency  # one step away from the root
    above: Adjacency
    rows: list[list[int]]
    row_of: dict[int, int]  # of every item that is shown
    depth_of: dict[int, int]
    drawing: Drawing | None = None
    ref: DrawingRef | None = None
    has_added_row: bool = False  # the last, with the files that the drawing left out

    def box(self, item: int) -> Box:
        return self.drawing.boxes[item] if self.drawing else Box(item, self.graph.names[item])

    def node(self, item: int) -> int | None:
        return self.drawing.boxes[item].node if self.drawing else item

    def item(self, node: int) -> int | None:
        item = self._box_of.get(node) if self.drawing else node
        return item if item in self.row_of else None

    @cached_property
    def _box_of(self) -> dict[int | None, int]:
        return {node: box for box, node in enumerate(self.drawing.nodes if self.drawing else ())}

    @cached_property
    def has_likely_edges(self) -> bool:
        if self.drawing:
            return any(origin.is_likely for origin in self.drawing.edges.values())
        return bool(self.graph.likely_edges)

    def is_unnamed(self, item: int) -> bool:
        return bool(self.drawing) and item != self.root and self.box(item).name is None

    def is_foreign(self, item: int) -> bool:
        """Unnamed or external."""
        if item == self.root:
            return False
        node = self.node(item)
        if node is not None:
            return self.graph.is_external(node)
        return self.is_unnamed(item) or not self.box(item).links_to_file

    def label(self, item: int) -> str:
        node, name = self.node(item), self.box(item).name
        if node is not None:
            return self.graph.labels[node]
        if name is None:
            return "(unnamed)"
        return f"<{name}>" if self.is_foreign(item) else name

    def origin(self, parent: int, child: int) -> Origin:
        edge = self.direction.edge(parent, child)
        return self.drawing.edges[edge] if self.drawing else self.graph.origin(edge)

    def has_step(self, parent: int, child: int) -> bool:
        # From the includer's side, whose list is short even where a header has thousands.
        return parent in self.above[child] if self.direction else child in self.below[parent]

    def edges(self) -> Iterator[tuple[Edge, Origin]]:
        """Between the items that are shown, from includer to included."""
        for parent in self.row_of:
            for child in self.below[parent]:
                yield self.direction.edge(parent, child), self.origin(parent, child)

    def graph_edge(self, parent: int, child: int) -> Edge | None:
        """The project's edge behind a step, if it has one."""
        above, below = self.node(parent), self.node(child)
        if above is None or below is None:
            return None
        edge = self.direction.edge(above, below)
        return edge if self.graph.has_edge(edge) else None

    def parent(self, item: int) -> int | None:
        """The step before it on a shortest way from the root."""
        wanted = self.depth_of.get(item, 0) - 1
        nearer = (other for other in self.above[item] if self.depth_of.get(other) == wanted)
        if self.drawing:
            return min(nearer, key=lambda other: self.origin(other, item), default=None)
        return next(nearer, None)

    def chain_to(self, item: int, longest: int) -> list[int]:
        """The last steps of a shortest way from the root, ending with the item."""
        chain = [item]
        while len(chain) < longest and (parent := self.parent(chain[-1])) is not None:
            chain.append(parent)
        return chain[::-1]

    def is_likely(self, item: int) -> bool:
        """Whether its name is likely, or only likely edges tie it to the rest."""
        if (origin := self.box(item).name_origin) and origin.is_likely:
            return True
        if item == self.root or not self.has_likely_edges:
            return False
        parents = [n for n in self.above[item][:_INCLUDERS_EXAMINED] if n in self.row_of]
        return bool(parents) and all(self.origin(parent, item).is_likely for parent in parents)


class OpenedDrawing(NamedTuple):
    view: GraphView | None  # None where there is a picture with no boxes to read, or an error
    error: InputError | None = None


def _row_numbers(rows: list[list[int]], progress: Progress) -> dict[int, int]:
    row_of: dict[int, int] = {}
    for number, row in enumerate(with_progress(rows, "Laying out rows", progress)):
        row_of.update(dict.fromkeys(row, number))
    return row_of


def view_drawing(scope: Scope, index: int) -> OpenedDrawing:
    try:
        drawing = open_drawing(scope.project, index)
    except InputError as error:
        return OpenedDrawing(None, error)
    if drawing is None:
        return OpenedDrawing(None)
    return OpenedDrawing(view_of(scope, drawing, scope.project.drawings[index]))


def view_of(scope: Scope, drawing: Drawing, ref: DrawingRef) -> GraphView:
    graph, nodes = scope.graph, drawing.nodes

    def without_excluded(boxes: list[int]) -> list[int]:
        return [box for box in boxes if box == 0 or nodes[box] not in graph.excluded]

    all_below = drawing.neighbours(drawing.direction)
    below = list(map(without_excluded, all_below))
    rows = list(map(without_excluded, drawing.rows or layer_rows(all_below, 0)))
    return GraphView(
        graph=graph,
        direction=drawing.direction,
        root=0,
        below=below,
        above=drawing.neighbours(drawing.direction.flipped),
        rows=rows,
        row_of=_row_numbers(rows, scope.progress),
        depth_of=depths(below, [0]),
        drawing=drawing,
        ref=ref,
    )


def view_full_graph(scope: Scope, graph: Graph, root: int, direction: Direction) -> GraphView:
    graph = as_compiled(graph, [root], direction)
    below = graph.neighbours(direction)
    rows = layer_rows(below, root, scope.progress)
    return GraphView(
        graph=graph,
        direction=direction,
        root=root,
        below=below,
        above=graph.neighbours(direction.flipped),
        rows=rows,
        row_of=_row_numbers(rows, scope.progress),
        depth_of=depths(below, [root], progress=scope.progress),
    )


@project_wide
def find_holders(scope: Scope) -> dict[int, list[int]]:
    """For each node, the drawings that have a box for it. This reads every drawing."""
    project = scope.project
    holders: dict[int, list[int]] = {}
    for index in with_progress(range(len(project.drawings)), "Reading maps", scope.progress):
        for node in drawn_nodes(project, index):
            holders.setdefault(node, []).append(index)
    return holders
