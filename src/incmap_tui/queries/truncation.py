"""How much of the real graph does a drawing show?"""

from typing import NamedTuple

from incmap_tui.analysis.reach import reach
from incmap_tui.model.drawing import Drawing
from incmap_tui.model.graph import Known
from incmap_tui.model.project import DrawingRef
from incmap_tui.queries.scope import Scope


class Truncation(NamedTuple):
    shown: int
    total: int  # above `shown` only if the drawing is known to be cut off
    total_is_exact: bool = False
    suspected: bool = (
        False  # nothing proves it, but it has the most boxes that are drawn by default
    )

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
    # Loose maps may come from different builds, so one cannot prove another short.
    if root is not None and (graph.known[root] > Known.SOME or not ref.renamed) and not ref.stale:
        found = reach(graph.certain, [root], drawing.direction, progress=scope.progress)
        absent = found.depth_of.keys() - set(nodes)
        externals = sum(map(graph.is_external, absent))
        unnamed = nodes.count(None) if drawing.root_drawn else externals
        missing = len(absent) - min(externals, unnamed)
        complete = found.trust.complete and not graph.likely_edges
    if missing or complete:
        return Truncation(shown, shown + missing, total_is_exact=complete)
    if drawing.boxes_before_cut:
        return Truncation(shown, drawing.boxes_before_cut)
    return Truncation(shown, shown, suspected=drawing.at_usual_limit)
