"""Opening one drawing of a site, with all the names and edges that the site can add."""

from contextlib import suppress
from weakref import WeakKeyDictionary

from incmap_tui.model.drawing import Box, BoxNames, Drawing
from incmap_tui.model.errors import InputError
from incmap_tui.model.evidence import Origin
from incmap_tui.model.graph import Direction, Edge, Known
from incmap_tui.model.project import NO_NODE, DrawingRef, Project
from incmap_tui.model.text import base_name
from incmap_tui.sources.checkout import Checkout
from incmap_tui.sources.doxygen import origins, stems
from incmap_tui.sources.doxygen.drawing_files import linked_nodes, parse_drawing, parse_with_twin
from incmap_tui.sources.doxygen.inference import single_map
from incmap_tui.sources.doxygen.inference.box_names import replay
from incmap_tui.sources.doxygen.naming.fonts import font_of
from incmap_tui.sources.doxygen.naming.standard_headers import headers_that_fit
from incmap_tui.sources.doxygen.origins import CHECKOUT_ORIGINS
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedBox, ParsedGraph
from incmap_tui.sources.interface import external_key

_DEFAULT_MAX_BOXES = 50

_checkouts: WeakKeyDictionary[Project, Checkout] = WeakKeyDictionary()


def _name_of(project: Project, box: ParsedBox, node: int | None) -> str | None:
    if node is not None:
        return project.graph.names[node]
    if box.label:
        return base_name(box.label) if box.stem else box.label
    if box.link is None:
        return None
    return base_name(stems.decode_start(box.link.stem) or "") or None


def _names_from_checkout(
    project: Project, index: int, parsed: ParsedGraph, nodes: list[int | None]
) -> BoxNames | None:
    if index in project.box_names or not project.checkout:
        return project.box_names.get(index)
    from incmap_tui.sources.doxygen.from_checkout import name_drawing  # bare maps need none of it

    checkout = _checkouts.setdefault(project, Checkout(project.checkout))
    naming = name_drawing(project, checkout, parsed, nodes)
    return BoxNames(naming.names, naming.evidence) if naming else None


def _name_unlinked(project: Project, index: int, parsed: ParsedGraph, boxes: list[Box]) -> None:
    """From the checkout; what stays unnamed gets the standard headers of its size."""
    names = _names_from_checkout(project, index, parsed, [box.node for box in boxes])
    spellings = names.spellings if names else {}
    for place, spelling in spellings.items():
        if names and place < len(boxes) and boxes[place].name is None:
            boxes[place] = boxes[place]._replace(
                node=project.graph.by_key.get(external_key(spelling)),
                name=spelling,
                name_origin=CHECKOUT_ORIGINS[names.evidence],
            )
    unnamed = [i for i, box in enumerate(boxes) if i and not (box.name or box.href)]
    font = font_of(parsed) if unnamed else []
    is_c = parsed.title.endswith(".c")
    for place in unnamed if font else ():
        if rect := boxes[place].rect:
            fits = headers_that_fit(font, rect, is_c=is_c)
            fits.sort(key=lambda name: name in spellings.values())  # a name is drawn only once
            boxes[place] = boxes[place]._replace(fits=tuple(fits))


def open_drawing(project: Project, index: int) -> Drawing | None:
    """None where a page shows a picture with no map. Raises `InputError` for a bad file."""
    ref = project.drawings[index]
    parsed = parse_with_twin(project, ref)
    if parsed is None:
        return None
    direction = Direction(ref.direction)
    nodes = linked_nodes(project, ref, parsed)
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
    if None in nodes and direction == Direction.INCLUDES:
        _name_unlinked(project, index, parsed, boxes)
    if nodes[0] is None:
        boxes[0] = boxes[0]._replace(name=base_name(parsed.title) or None)
    edges = _edges(project, ref, parsed, [box.node for box in boxes])
    for edge, origin in edges.items():  # an include is no surer than the name at its end
        edges[edge] = max(origin, boxes[edge[1]].name_origin or origin)
    boxes_before_cut = max(parsed.highest_number, len(boxes) + 1) if parsed.proves_cut_off else 0
    return Drawing(
        title=parsed.title,
        direction=direction,
        boxes=boxes,
        edges=edges,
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

    layout = single_map.MapLayout.of(parsed)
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
        if parsed := parse_drawing(project, ref):
            nodes.update(linked_nodes(project, ref, parsed))
    if names := project.box_names.get(index):
        nodes.update(project.graph.by_key.get(external_key(s)) for s in names.spellings.values())
    return {node for node in nodes if node is not None and node != NO_NODE}
