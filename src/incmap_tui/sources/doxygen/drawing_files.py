"""Parsing the files of one drawing, and finding the nodes of its linked boxes."""

import os
from contextlib import suppress
from weakref import WeakKeyDictionary

from incmap_tui.model.errors import FormatError, InputError
from incmap_tui.model.project import NO_NODE, DrawingRef, Project
from incmap_tui.model.text import base_name
from incmap_tui.sources.doxygen import stems
from incmap_tui.sources.doxygen.parsers import content_type
from incmap_tui.sources.doxygen.parsers.markup import read_markup
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedBox, ParsedGraph
from incmap_tui.sources.interface import external_key

# A file of many maps is parsed once for a project, not once for each map.
_last_file_of_many: WeakKeyDictionary[Project, dict[str, list[ParsedGraph]]] = WeakKeyDictionary()


def parse_drawing(project: Project, ref: DrawingRef) -> ParsedGraph | None:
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
        twin = parse_drawing(project, _twin_ref(ref))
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


def parse_with_twin(project: Project, ref: DrawingRef) -> ParsedGraph | None:
    try:
        parsed = parse_drawing(project, ref)
    except InputError:
        if not ref.twin:
            raise
        return parse_drawing(project, _twin_ref(ref))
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


def linked_nodes(project: Project, ref: DrawingRef, parsed: ParsedGraph) -> list[int | None]:
    """For each box, the node that its link or its label names."""
    root = None if ref.root == NO_NODE else ref.root
    return [root, *(_node_of(project, ref, box) for box in parsed.boxes[1:])]
