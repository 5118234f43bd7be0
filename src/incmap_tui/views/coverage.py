"""Saying how much of the real graph one of Doxygen's drawings shows."""

from incmap_tui.analysis.reach import reach
from incmap_tui.model.drawing import Picture
from incmap_tui.model.graph import Graph, Known
from incmap_tui.model.progress import Progress, silent
from incmap_tui.model.site import DrawingRef

_DEFAULT_LIMIT = 50


def cut_off_note(
    graph: Graph, picture: Picture, ref: DrawingRef, progress: Progress = silent
) -> str:
    """Such as "50 of 67 shown"; "" if nothing shows that the drawing was cut off."""
    drawing, root = picture.drawing, picture.nodes[0]
    shown = sum(node not in graph.excluded for node in picture.nodes)
    missing, complete = 0, False
    # Loose maps may come from different builds, so one cannot prove another short.
    same_build = root is not None and (graph.known[root] > Known.SOME or "__incl." in ref.file)
    if root is not None and same_build and not ref.stale:
        found = reach(graph.certain, [root], picture.direction, progress=progress)
        absent = found.depth_of.keys() - set(picture.nodes)
        externals = sum(map(graph.is_external, absent))
        unnamed = picture.nodes.count(None) if drawing.root_drawn else externals
        missing = len(absent) - min(externals, unnamed)
        complete = found.trust.complete and not graph.likely_edges
    if missing:
        return f"{shown:,} of {'' if complete else 'at least '}{shown + missing:,} shown"
    if complete:
        return ""
    if drawing.proves_cut_off:
        highest = max(box.number or 0 for box in drawing.boxes)
        return f"{shown:,} of at least {max(highest, shown + 1):,} shown"
    return "perhaps cut off at the default 50 boxes" if len(drawing.boxes) == _DEFAULT_LIMIT else ""
