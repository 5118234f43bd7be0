"""Opening one drawing of a site, with all the names and edges that the site can add."""

import os
from contextlib import suppress
from functools import lru_cache

from incmap_tui.loading.files import read_file
from incmap_tui.loading.readers import sniff
from incmap_tui.loading.recovery import writers
from incmap_tui.loading.recovery.replay import replay
from incmap_tui.model import stems
from incmap_tui.model.drawing import Box, Drawing, Picture
from incmap_tui.model.errors import FormatError, InputError
from incmap_tui.model.graph import Direction, Edge, Known, Origin
from incmap_tui.model.progress import Progress, reporting
from incmap_tui.model.site import DrawingRef, Site
from incmap_tui.model.text import base_name


@lru_cache(maxsize=1)
def _all_drawings(site: Site, path: str) -> list[Drawing]:
    """A file of many maps is parsed once for a site, not once for each map."""
    return sniff.read_drawings(read_file(path))


def _read(site: Site, ref: DrawingRef, file: str, part: str) -> Drawing | None:
    path = os.path.join(site.folders[ref.folder].path, file)
    try:
        if part.isdigit() and int(part) and int(part) < len(drawings := _all_drawings(site, path)):
            return drawings[int(part)]
        return sniff.read_part(read_file(path), part)
    except FormatError as error:
        raise InputError(path, str(error)) from error


def _with_twin(site: Site, ref: DrawingRef, drawing: Drawing) -> Drawing:
    """Take labels, colours and arrows from the SVG or dot file, if it is the same graph."""
    twin = None
    with suppress(InputError):  # the map is still good without it
        twin = _read(site, ref, ref.twin, "")
    if twin is None or twin.arrows is None or twin.problems:
        return drawing
    if not drawing.root_drawn and twin.rows and site.folders[ref.folder].browsed:
        return twin  # it also has the boxes that such an old map leaves out
    by_number = {box.number: index for index, box in enumerate(drawing.boxes)}
    partner = {
        i: by_number[box.number] for i, box in enumerate(twin.boxes) if box.number in by_number
    }
    if len(partner) != len(drawing.boxes) or any(
        twin.boxes[theirs].stem != drawing.boxes[ours].stem for theirs, ours in partner.items()
    ):
        return drawing
    for theirs, ours in partner.items():
        drawing.boxes[ours].label = twin.boxes[theirs].label
        drawing.boxes[ours].cut_off = twin.boxes[theirs].cut_off
    drawing.arrows = [
        (partner[a], partner[b]) for a, b in twin.arrows if a in partner and b in partner
    ]
    drawing.origin = twin.origin
    return drawing


def _node_of(site: Site, ref: DrawingRef, box: Box) -> int | None:
    if box.stem is None:
        name = box.external_name
        return site.graph.by_key.get(f"<{name}>") if name else None
    node = site.node_of(ref.folder, box.stem)
    if node is not None and ref.stale and stems.is_short(box.stem):
        # Serial numbers are dealt anew in each run: only a label can vouch for an old one.
        return node if base_name(box.label) == site.graph.names[node] else None
    return node


def _name_of(site: Site, box: Box, node: int | None) -> str | None:
    if node is not None:
        return site.graph.names[node]
    if box.label:
        return base_name(box.label) if box.stem else box.label
    link = box.link
    return base_name(stems.decode_start(link.stem) or "") or None if link else None


def open_picture(site: Site, index: int) -> Picture | None:
    """None where a page shows a picture with no map. Raises `InputError` for a bad file."""
    ref = site.drawings[index]
    try:
        drawing = _read(site, ref, ref.file, ref.part)
    except InputError:
        if not ref.twin:
            raise
        ref = ref._replace(file=ref.twin, twin="")
        drawing = _read(site, ref, ref.file, "")
    if drawing is None:
        return None
    if ref.twin:
        drawing = _with_twin(site, ref, drawing)
    direction = Direction(ref.direction)
    nodes = [ref.root if ref.root >= 0 else None]
    nodes += [_node_of(site, ref, box) for box in drawing.boxes[1:]]
    if None in nodes and direction == Direction.INCLUDES:
        nodes = list(replay(site.graph, drawing, nodes, site.folders[ref.folder].version) or nodes)
    names = [_name_of(site, box, node) for box, node in zip(drawing.boxes, nodes, strict=True)]
    if nodes[0] is None:
        names[0] = base_name(drawing.title) or None
    return Picture(drawing, direction, nodes, names, _edges(site, ref, drawing, nodes))


def _edges(
    site: Site, ref: DrawingRef, drawing: Drawing, nodes: list[int | None]
) -> dict[Edge, Origin]:
    graph, direction = site.graph, Direction(ref.direction)
    if drawing.arrows is not None:
        origin = Origin.DIRECTION_GUESS if ref.direction_guessed else drawing.origin
        return {direction.edge(*arrow): origin for arrow in drawing.arrows}
    box_of = {} if ref.stale else {node: box for box, node in enumerate(nodes) if node is not None}
    edges = {
        (box, box_of[target]): Origin(origin)
        for node, box in box_of.items()
        for target, origin in zip(graph.includes[node], graph.origins[node], strict=True)
        if target in box_of
    }
    if len(box_of) == len(nodes) and all(graph.known[node] >= Known.FILES for node in box_of):
        return edges

    def allowed(parent: int, child: int) -> bool:
        edge = direction.edge(parent, child)
        includer, included = nodes[edge[0]], nodes[edge[1]]
        if ref.stale or includer is None or included is None:
            return True
        return edge in edges or graph.known[includer] == Known.SOME

    layout = writers.Layout.of(drawing)
    reached = {direction.edge(*edge)[1] for edge in edges}
    for arrow in writers.arrows(layout, writers.candidates(layout, allowed)):
        origin = Origin.LAYOUT if arrow.deduced else Origin.LAYOUT_GUESS
        edge = direction.edge(arrow.parent, arrow.child)
        if allowed(arrow.parent, arrow.child) and (arrow.deduced or arrow.child not in reached):
            origin = Origin.DIRECTION_GUESS if ref.direction_guessed else origin
            edges[edge] = min(origin, edges.get(edge, origin))
    return edges


def drawings_holding(site: Site, progress: Progress) -> dict[int, list[int]]:
    """For each file, the drawings that have a box for it. This reads every drawing."""
    holders: dict[int, list[int]] = {}
    for index, ref in reporting(list(enumerate(site.drawings)), "Reading maps", progress, every=1):
        nodes = {ref.root}
        with suppress(InputError):  # opening that map will say why
            drawing = _read(site, ref, ref.file, ref.part)
            found = (_node_of(site, ref, box) for box in (drawing.boxes[1:] if drawing else ()))
            nodes.update(node for node in found if node is not None)
        for node in nodes:
            holders.setdefault(node, []).append(index)
    return holders
