"""Naming the unlinked boxes of a project's maps from a checkout."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from incmap_tui.model.drawing import BoxNames
from incmap_tui.model.errors import InputError
from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.graph import Direction, Graph, Known
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import NO_NODE, DrawingRef, Note, Project
from incmap_tui.model.text import count_of, differing_starts
from incmap_tui.sources.amendments import Amendments, amend
from incmap_tui.sources.checkout import Checkout
from incmap_tui.sources.doxygen import SOURCE_NAME, origins
from incmap_tui.sources.doxygen.drawing_files import linked_nodes, parse_with_twin
from incmap_tui.sources.doxygen.naming.one_map import MapNaming, name_map
from incmap_tui.sources.doxygen.origins import CHECKOUT_ORIGINS
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedGraph
from incmap_tui.sources.interface import external_key


def name_drawing(
    project: Project, checkout: Checkout, parsed: ParsedGraph, nodes: list[int | None]
) -> MapNaming | None:
    graph = project.graph
    paths = [None if n is None or graph.is_external(n) else graph.location(n) for n in nodes]
    paths[0] = paths[0] or parsed.title
    return name_map(checkout, parsed, paths)


def _adds_to_graph(project: Project, ref: DrawingRef) -> bool:
    """Where a page lists the root's includes, the boxes are named only when they are shown."""
    is_usable = ref.direction == Direction.INCLUDES and ref.root != NO_NODE and not ref.stale
    return (
        is_usable
        and project.folders[ref.folder].source == SOURCE_NAME
        and (project.graph.known[ref.root] < Known.ALL or not project.has_lists)
    )


def _add_includes(
    graph: Graph,
    amendments: Amendments,
    naming: MapNaming,
    parsed: ParsedGraph,
    nodes: list[int | None],
) -> None:
    keys = {box: graph.keys[node] for box, node in enumerate(nodes) if node is not None}
    keys |= {box: external_key(name) for box, name in naming.names.items()}
    origin: Origin = CHECKOUT_ORIGINS[naming.evidence]
    explained = {nodes[box] for boxes in naming.includes.values() for box in boxes}
    for includer, boxes in naming.includes.items():
        node = nodes[includer]
        if node is None or graph.known[node] == Known.ALL:
            continue
        for box in boxes:
            if box in keys and (box in naming.names or parsed.arrows is None):
                amendments.add_include(node, keys[box], origin)
        # A guess from the layout gives way where the checkout shows another includer.
        for target, guessed in graph.includes_with_origins(node):
            if guessed == origins.LAYOUT_GUESS and target in explained:
                amendments.removed.add((node, target))


def _paths_as_the_docs_have_them(graph: Graph, files: dict[int, str]) -> dict[int, str]:
    """The docs may show more or fewer leading folders than the checkout has."""
    starts = Counter(
        differing_starts(file, graph.paths[node])
        for node, file in files.items()
        if "/" in graph.paths[node]
    )
    own, shown = starts.most_common(1)[0][0] if starts else ("", "")
    return {
        node: shown + file.removeprefix(own) if file.startswith(own) else file
        for node, file in files.items()
        if "/" not in graph.paths[node]
    }


def _notes(checkout: Checkout, namings: list[MapNaming | None]) -> list[Note]:
    causes = []
    misfits = namings.count(None)
    if misfits:
        maps = "these maps" if misfits == len(namings) else count_of(misfits, "map")
        maps = "this map" if len(namings) == 1 else maps
        causes.append(f"does not fit {maps}: it lacks most of the files, so it names no box there")
    if unknown := sum(naming is not None and not naming.knows_font for naming in namings):
        causes.append(f"cannot name the boxes of {count_of(unknown, 'map')}: the font is unknown")
    return [Note("warning", checkout.folder, cause) for cause in causes]


def name_boxes(project: Project, checkout: Checkout, progress: Progress) -> Project:
    """The project has no `checkout` afterwards if that fits none of its maps."""
    graph, amendments = project.graph, Amendments()
    wanted = [i for i, ref in enumerate(project.drawings) if _adds_to_graph(project, ref)]
    namings: list[MapNaming | None] = []
    box_names: dict[int, BoxNames] = {}
    files: dict[int, str] = {}
    for index in with_progress(wanted, "Naming boxes from the checkout", progress):
        ref, parsed = project.drawings[index], None
        with suppress(InputError):  # loading has reported it
            parsed = parse_with_twin(project, ref)
        if parsed is None:
            continue
        nodes = linked_nodes(project, ref, parsed)
        naming = name_drawing(project, checkout, parsed, nodes)
        if naming and None not in nodes:
            naming = naming._replace(knows_font=True)  # it has no box to name
        namings.append(naming)
        if naming:
            box_names[index] = BoxNames(naming.names, naming.evidence)
            files |= {
                n: file for box, file in naming.files.items() if (n := nodes[box]) is not None
            }
            _add_includes(graph, amendments, naming, parsed, nodes)
    notes = [*project.notes, *_notes(checkout, namings)]
    if namings and not box_names:
        return replace(project, notes=notes)
    amendments.paths = _paths_as_the_docs_have_them(graph, files)
    named = amend(project, amendments) if box_names else project
    counts = Counter(
        names.evidence == Evidence.DEDUCED for names in box_names.values() for _ in names.spellings
    )
    read = {
        "boxes named from the checkout, deduced": counts[True],
        "boxes named from the checkout, likely": counts[False],
    }
    return replace(
        named,
        checkout=checkout.folder,
        box_names=box_names,
        notes=notes,
        read=project.read | {what: count for what, count in read.items() if count},
    )
