"""Opening one drawing of a site, with all the names and edges that the site can add."""

import os
from contextlib import suppress
from weakref import WeakKeyDictionary

from incmap_tui.model.drawing import Box, Drawing
from incmap_tui.model.errors import FormatError, InputError
from incmap_tui.model.evidence import Origin
from incmap_tui.model.graph import Direction, Edge, Known
from incmap_tui.model.project import NO_NODE, DrawingRef, Project
from incmap_tui.model.text import base_name
from incmap_tui.sources.doxygen import origins, stems
from incmap_tui.sources.doxygen.inference import single_map
from incmap_tui.sources.doxygen.inference.box_names import replay
from incmap_tui.sources.doxygen.parsers import content_type
from incmap_tui.sources.doxygen.parsers.markup import read_markup
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedBox, ParsedGraph
from incmap_tui.sources.interface import external_key

_DEFAULT_MAX_BOXES = 50

# A file of many maps is parsed once for a project, not once for each map.
_last_file_of_many: WeakKeyDictionary[Project, dict[str, list[ParsedGraph]]] = WeakKeyDictionary()


def _parse(project: Project, ref: DrawingRef) -> ParsedGraph | None:
    path = os.path.join(project.folders[ref.folder].path, ref.file)
    try:
        if ref.position:
            graphs = _last_file_of_many.get(project, {}).get(path)
            graphs = graphs or content_type.parse_graphs(read_markup(path))
            _last_file_of_many[project] = {path: graphs}
            if ref.position < len(graphs):
                return graphs[ref.position]
        return content_type.parse_one_graph(read_markup(path), ref.position, ref.embedded_as)
    except FormatError as error:
        raise InputError(path, error.cause) from error


def _twin_ref(ref: DrawingRef) -> DrawingRef:
    return ref._replace(file=ref.twin, twin="", position=0, embedded_as="")


def _with_twin(project: Project, ref: DrawingRef, parsed: ParsedGraph) -> ParsedGraph:
    """Take labels, colours and arrows from the SVG or dot file, if it is the same graph."""
    twin = None
    with suppress(InputError):  # the map is still good without it
        twin = _parse(project, _twin_ref(ref))
    if twin is None or twin.arrows is None or twin.damaged:
        return parsed
    if not parsed.root_drawn and twin.rows and project.folders[ref.folder].browsed:
        return twin  # it also has the boxes that such an old map leaves out
    by_number = {box.number: index for index, box in enumerate(parsed.boxes)}
    partner = {
        i: by_number[box.number] for i, box in enumerate(twin.boxes) if box.number in by_number
    }
    if len(partner) != len(parsed.boxes) or any(
        twin.boxes[theirs].stem != parsed.boxes[ours].stem for theirs, ours in partner.items()
    ):
        return parsed
    for theirs, ours in partner.items():
        parsed.boxes[ours].label = twin.boxes[theirs].label
        parsed.boxes[ours].cut_off = twin.boxes[theirs].cut_off
    parsed.arrows = [
        (partner[a], partner[b]) for a, b in twin.arrows if a in partner and b in partner
    ]
    parsed.origin = twin.origin
    return parsed


def _parse_with_twin(project: Project, ref: DrawingRef) -> ParsedGraph | None:
    try:
        parsed = _parse(project, ref)
    except InputError:
        if not ref.twin:
            raise
        return _parse(project, _twin_ref(ref))
    return _with_twin(project, ref, parsed) if parsed and ref.twin else parsed


def _node_of(project: Project, ref: DrawingRef, box: ParsedBox) -> int | None:
    graph = project.graph
    if box.stem is None:
        name = box.external_name
        return graph.by_key.get(external_key(name)) if name else None
    node = graph.by_key.get(project.folders[ref.folder].key + box.stem)
    if node is not None and ref.stale and stems.is_short(box.stem):
        # Serial numbers are dealt anew in each run: only a label can vouch for an old one.
        return node if base_name(box.label) == graph.names[node] else None
    return node


def _name_of(project: Project, box: ParsedBox, node: int | None) -> str | None:
    if node is not None:
        return project.graph.names[node]
    if box.label:
        return base_name(box.label) if box.stem else box.label
    if box.link is None:
        return None
    return base_name(stems.decode_start(box.link.stem) or "") or None


def open_drawing(project: Project, index: int) -> Drawing | None:
    """None where a page shows a picture with no map. Raises `InputError` for a bad file."""
    ref = project.drawings[index]
    parsed = _parse_with_twin(project, ref)
    if parsed is None:
        return None
    direction = Direction(ref.direction)
    nodes = [None if ref.root == NO_NODE else ref.root]
    nodes += [_node_of(project, ref, box) for box in parsed.boxes[1:]]
    if None in nodes and direction == Direction.INCLUDES:
        version = project.folders[ref.folder].version
        nodes = list(replay(project.graph, parsed, nodes, version) or nodes)
    boxes = [
        Box(
            node=node,
            name=_name_of(project, box, node),
            number=box.number,
            href=box.href,
            rect=box.rect,
            links_to_file=box.stem is not None,
        )
        for box, node in zip(parsed.boxes, nodes, strict=True)
    ]
    if nodes[0] is None:
        boxes[0] = boxes[0]._replace(name=base_name(parsed.title) or None)
    boxes_before_cut = max(parsed.highest_number, len(boxes) + 1) if parsed.proves_cut_off else 0
    return Drawing(
        title=parsed.title,
        direction=direction,
        boxes=boxes,
        edges=_edges(project, ref, parsed, nodes),
        rows=parsed.rows,
        root_drawn=parsed.root_drawn,
        sideways=parsed.sideways,
        problems=tuple(parsed.problems),
        boxes_before_cut=boxes_before_cut,
        at_usual_limit=len(boxes) == _DEFAULT_MAX_BOXES,
    )


def _edges(
    project: Project, ref: DrawingRef, parsed: ParsedGraph, nodes: list[int | None]
) -> dict[Edge, Origin]:
    graph, direction = project.graph, Direction(ref.direction)
    if parsed.arrows is not None:
        origin = origins.DIRECTION_GUESS if ref.direction_guessed else parsed.origin
        return {direction.edge(*arrow): origin for arrow in parsed.arrows}
    box_of = {} if ref.stale else {node: box for box, node in enumerate(nodes) if node is not None}
    edges = {
        (box, box_of[target]): origin
        for node, box in box_of.items()
        for target, origin in graph.includes_with_origins(node)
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

    layout = single_map.Layout.of(parsed)
    reached = {direction.edge(*edge)[1] for edge in edges}
    for arrow in single_map.arrows(layout, single_map.candidates(layout, allowed)):
        origin = origins.LAYOUT if arrow.deduced else origins.LAYOUT_GUESS
        edge = direction.edge(arrow.parent, arrow.child)
        if allowed(arrow.parent, arrow.child) and (arrow.deduced or arrow.child not in reached):
            origin = origins.DIRECTION_GUESS if ref.direction_guessed else origin
            edges[edge] = min(origin, edges.get(edge, origin))
    return edges


def drawn_nodes(project: Project, index: int) -> set[int]:
    ref = project.drawings[index]
    nodes: set[int | None] = {ref.root}
    with suppress(InputError):  # opening that map will say why
        if parsed := _parse(project, ref):
            nodes.update(_node_of(project, ref, box) for box in parsed.boxes[1:])
    return {node for node in nodes if node is not None and node != NO_NODE}
