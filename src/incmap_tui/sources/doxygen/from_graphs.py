"""Edges and names from the graphs, for what the written sources leave open."""

from collections import defaultdict

from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import Direction, Known
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.text import base_name
from incmap_tui.sources.doxygen import origins, stems
from incmap_tui.sources.doxygen.graph_scans import (
    linked_stems,
    may_confirm,
    may_settle,
    shows_unknown_file,
)
from incmap_tui.sources.doxygen.inference import cross_map, single_map
from incmap_tui.sources.doxygen.parsers import content_type
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedBox, ParsedGraph
from incmap_tui.sources.doxygen.parsers.svg_edges import scan_svg
from incmap_tui.sources.doxygen.site_builder import FileRecord, GraphFile, InputKind, SiteBuilder
from incmap_tui.sources.interface import external_key

_KINDS = {
    origins.EDGE_AREA: InputKind.MAP,
    origins.SVG: InputKind.SVG,
    origins.DOT: InputKind.DOT,
    origins.XML: InputKind.XML_GRAPH,
}


def own_include_graphs(site: SiteBuilder) -> dict[str, GraphFile]:
    return {
        s.root: s
        for s in site.graph_files
        if s.root and not s.stale and s.direction == Direction.INCLUDES
    }


def probe_for_pageless(site: SiteBuilder) -> None:
    """A list does not link to an undocumented file, but the map does: try one map a spelling."""
    own = own_include_graphs(site)
    probes = {include.spelling: own[file.key] for file, include in site.unlinked if file.key in own}
    for spelling, graph_file in probes.items():
        for stem in linked_stems(site, graph_file) or ():
            if base_name(stems.decode(stem) or "") == base_name(spelling):
                site.file(stem)


def read_graphs(site: SiteBuilder, progress: Progress) -> list[cross_map.BareMap]:
    """Take what the graphs state. Returns those that state no edges."""
    unsettled = {key for key, file in site.files.items() if not file.listed}
    unsettled.update(
        s.root for s in site.graph_files if s.root and not s.stale and s.root not in site.files
    )
    if site.partly_saved:  # only the graphs show the includers that were not saved
        unsettled.update(site.files)
    bare_maps: list[cross_map.BareMap] = []
    graph_files = [
        s
        for s in site.graph_files
        if not s.stale and (unsettled or s.parsed or s.file in site.inputs.named)
    ]
    graph_files.sort(key=lambda graph_file: graph_file.direction)
    passed_over = []
    for graph_file in with_progress(graph_files, "Reading graphs", progress):
        wanted = (
            graph_file.parsed
            or site.partly_saved
            or graph_file.root in unsettled
            or graph_file.file in site.inputs.named
        )
        # With no pages, a file that includes others may be known from this one graph alone.
        if not (wanted or site.has_lists):
            wanted = shows_unknown_file(site, graph_file)
        if wanted or (unsettled and may_settle(site, graph_file, unsettled)):
            _add_graph(site, graph_file, unsettled, bare_maps)
        else:
            passed_over.append(graph_file)
    # Only now, as most of what these could confirm has been settled since.
    for graph_file in with_progress(passed_over, "Confirming includes", progress):
        if may_confirm(site, graph_file, unsettled):
            _add_graph(site, graph_file, unsettled, bare_maps)
    return bare_maps


def _add_graph(
    site: SiteBuilder,
    graph_file: GraphFile,
    unsettled: set[str],
    bare_maps: list[cross_map.BareMap],
) -> None:
    parsed = _read(site, graph_file)
    if parsed is None:
        return
    files = _add_boxes(site, graph_file, parsed)
    if parsed.arrows is None and len(files) > 1:
        keys = [file.key if file else None for file in files]
        intact = not parsed.damaged and not graph_file.direction_guessed
        bare = cross_map.BareMap(
            layout=single_map.MapLayout.of(parsed),
            stems=keys,
            direction=graph_file.direction,
            intact=intact,
            draws_externals=parsed.root_drawn,
        )
        if graph_file.direction_guessed:
            _add_guesses(site, bare)
        else:
            bare_maps.append(bare)
    else:
        _add_arrows(graph_file, parsed, files)
    unsettled.update(file.key for file in files if file and not file.listed)
    unsettled.difference_update(file.key for file in files if file and file.listed)


def _read(site: SiteBuilder, graph_file: GraphFile) -> ParsedGraph | None:
    """The twin if there is one and it reads, as it states more than the map."""
    parsed, graph_file.parsed = graph_file.parsed, None
    if parsed is None and (not graph_file.twin or graph_file.file in site.inputs.named):
        parsed = _read_file(site, graph_file, graph_file.file)
    if graph_file.twin:
        parsed = (
            _read_file(site, graph_file, graph_file.twin)
            or parsed
            or _read_file(site, graph_file, graph_file.file)
        )
    if parsed is None:
        graph_file.can_be_shown = False
        return None
    for problem in parsed.problems:
        site.warn(
            graph_file.twin if parsed.labelled and graph_file.twin else graph_file.file, problem
        )
    site.read[InputKind.INLINE_MAP if graph_file.embedded_as else _KINDS[parsed.origin]] += 1
    graph_file.boxes = len(parsed.boxes)
    graph_file.title = parsed.title
    if graph_file.direction_guessed and parsed.direction is not None:
        graph_file.direction, graph_file.direction_guessed = parsed.direction, False
    return parsed


def _read_file(site: SiteBuilder, graph_file: GraphFile, file: str) -> ParsedGraph | None:
    with site.noting_errors(file):
        data = site.content(file)
        # Old versions of Doxygen do leave empty maps.
        if not data and file.endswith((".svg", ".dot")):
            raise FormatError("an empty file")
        # Only the layout shows which way a graph points.
        needs_layout = graph_file.direction_guessed
        if file.endswith(".svg") and not needs_layout and (parsed := scan_svg(data)):
            return parsed
        if file == graph_file.twin:
            return content_type.parse_one_graph(data)
        return content_type.parse_one_graph(data, graph_file.position, graph_file.embedded_as)
    return None


def _add_boxes(
    site: SiteBuilder, graph_file: GraphFile, parsed: ParsedGraph
) -> list[FileRecord | None]:
    root = site.file(graph_file.root) if graph_file.root else None
    if root:
        root.learn_path(parsed.title)
    files = [root, *(site.file(box.stem) if box.stem else None for box in parsed.boxes[1:])]
    for file, box in zip(files, parsed.boxes, strict=True):
        if file is None or file.documented:
            continue
        file.href = file.href or (box.href or "").removeprefix("$")
        if graph_file.direction == Direction.INCLUDED_BY:
            file.learn_path(box.label)  # here a label is a path; in an include graph, a spelling
        if box.label and file.lacks_full_name:
            file.name = file.shown = base_name(box.label)
        # Doxygen 1.7 and 1.8 put the name where there is no brief.
        if not file.brief and base_name(box.brief) != file.name:
            file.brief = box.brief
    return files


def _key_of(box: ParsedBox, file: FileRecord | None) -> str | None:
    if file:
        return file.key
    return external_key(box.external_name) if box.external_name else None


def _add_arrows(graph_file: GraphFile, parsed: ParsedGraph, files: list[FileRecord | None]) -> None:
    targets = [_key_of(box, file) for box, file in zip(parsed.boxes, files, strict=True)]
    stated: dict[int, list[int]] = defaultdict(list)
    for arrow in parsed.arrows or ():
        includer, included = graph_file.direction.edge(*arrow)
        stated[includer].append(included)
    origin = origins.DIRECTION_GUESS if graph_file.direction_guessed else parsed.origin
    trusted = graph_file.direction == Direction.INCLUDES and not (
        parsed.damaged or parsed.arrows_missing or graph_file.direction_guessed
    )
    for index, file in enumerate(files):
        if file is None or file.listed:
            continue
        found = [targets[included] for included in stated.get(index, ())]
        # All the root's neighbours are drawn, and so are those of a box known not to be red.
        all_drawn = trusted and (
            index == 0 or (parsed.labelled and not parsed.boxes[index].cut_off)
        )
        if all_drawn and parsed.root_drawn:
            if None not in found:
                file.includes.clear()
                file.known, file.listed = Known.ALL, True
            file.known = max(file.known, Known.FILES)
        for target in filter(None, found):
            file.add_include(target, origin)


def _add_guesses(site: SiteBuilder, bare: cross_map.BareMap) -> None:
    for arrow in single_map.arrows(bare.layout, single_map.candidates(bare.layout)):
        pair = bare.pair(arrow.parent, arrow.child)
        if pair and not site.files[pair[0]].listed:
            site.files[pair[0]].add_include(pair[1], origins.DIRECTION_GUESS)


def recover_edges(
    site: SiteBuilder, bare_maps: list[cross_map.BareMap], progress: Progress
) -> None:
    def stated(pair: cross_map.Pair) -> bool | None:
        file = site.files[pair[0]]
        origin = file.includes.get(pair[1])
        if origin is None:
            return False if file.listed else None
        return True if not origin.is_likely else None

    recovered = cross_map.recover(bare_maps, stated, progress)
    for pairs, origin in (
        (recovered.deduced, origins.LAYOUT),
        (recovered.likely, origins.LAYOUT_GUESS),
    ):
        for includer, included in pairs:
            site.files[includer].add_include(included, origin)
    for key, has_unnamed in recovered.settled.items():
        file = site.files[key]
        file.known = max(file.known, Known.FILES if has_unnamed else Known.ALL)
