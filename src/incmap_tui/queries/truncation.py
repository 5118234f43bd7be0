"""How much of the real graph does a drawing show, and what does it leave out?"""

from dataclasses import replace
from typing import NamedTuple

from incmap_tui.analysis.reach import reach
from incmap_tui.model.drawing import Box, Drawing
from incmap_tui.model.graph import Known
from incmap_tui.model.progress import with_progress
from incmap_tui.model.project import DrawingRef
from incmap_tui.queries.graph_view import GraphView, view_of
from incmap_tui.queries.scope import Scope


class Truncation(NamedTuple):
    shown: int
    total: int  # above `shown` only if the drawing is known to be cut off
    total_is_exact: bool = False
    suspected: bool = (
        False  # nothing proves it, but it has the most boxes that are drawn by default
    )
    absent: tuple[int, ...] = ()  # the nodes that surely have no box, the nearest first

    @property
    def is_proven(self) -> bool:
        return self.total > self.shown

    def __str__(self) -> str:
        """Such as "50 of 67 shown"; "" if nothing shows that the drawing was cut off."""
        if self.is_proven:
            at_least = "" if self.total_is_exact else "at least "
            return f"{self.shown:,} of {at_least}{self.total:,} shown"
        return "perhaps cut off at the default 50 boxes" if self.suspected else ""


def find_truncation(scope: Scope, drawing: Drawing, ref: DrawingRef) -> Truncation:
    graph, nodes = scope.graph.folded, drawing.nodes
    root = nodes[0]
    shown = sum(node not in graph.excluded for node in nodes)
    missing, complete = 0, False
    absent: list[int] = []
    # Loose maps may come from different builds, so one cannot prove another short.
    if root is not None and (graph.known[root] > Known.SOME or not ref.renamed) and not ref.stale:
        found = reach(graph.certain, [root], drawing.direction, progress=scope.progress)
        drawn = set(nodes)
        absent = [node for node in found.depth_of if node not in drawn]
        externals = sum(map(graph.is_external, absent))
        unnamed = nodes.count(None) if drawing.root_drawn else externals
        missing = len(absent) - min(externals, unnamed)
        if unnamed:
            absent = [node for node in absent if not graph.is_external(node)]
        complete = found.trust.complete and not graph.likely_edges
    if missing or complete:
        return Truncation(shown, shown + missing, total_is_exact=complete, absent=tuple(absent))
    if drawing.boxes_before_cut:
        return Truncation(shown, drawing.boxes_before_cut)
    return Truncation(shown, shown, suspected=drawing.at_usual_limit)


def complete_drawing(scope: Scope, view: GraphView) -> GraphView:
    """The drawing's rows, and one more with the files that it left out."""
    drawing, graph = view.drawing, scope.graph.folded
    assert drawing is not None
    assert view.ref is not None
    absent = find_truncation(scope, drawing, view.ref).absent
    if not absent:
        return view
    boxes = [*drawing.boxes, *(Box(node, graph.names[node]) for node in absent)]
    added = range(len(drawing.boxes), len(boxes))
    box_of = {box.node: index for index, box in enumerate(boxes) if box.node is not None}
    edges = dict(drawing.edges)
    for node, index in with_progress(box_of.items(), "Following includes", scope.progress):
        for target, origin in graph.includes_with_origins(node):
            if target in box_of and (index in added or box_of[target] in added):
                edges[index, box_of[target]] = origin
    rows = [*view.rows, list(added)]
    whole = replace(drawing, boxes=boxes, edges=edges, rows=rows, at_usual_limit=False)
    return replace(view_of(scope, whole, view.ref), has_added_row=True)
