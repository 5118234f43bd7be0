"""The order in which one site's files are read: the cheap kinds first."""

from incmap_tui.model.file_types import is_source
from incmap_tui.model.progress import Progress
from incmap_tui.model.project import NO_NODE, DrawingRef, Folder
from incmap_tui.model.text import base_name, clean
from incmap_tui.sources.doxygen import (
    SOURCE_NAME,
    from_file_list,
    from_graphs,
    from_listings,
    from_pages,
    graph_files,
    imports,
    mirrors,
    self_includes,
    spellings,
)
from incmap_tui.sources.doxygen.site_builder import GraphFile, InputKind, SiteBuilder
from incmap_tui.sources.doxygen.site_files import SiteFiles
from incmap_tui.sources.interface import DrawingRecord, FolderRecord


def read_site(inputs: SiteFiles, progress: Progress) -> FolderRecord:
    site = SiteBuilder(inputs)
    from_pages.sort_by_content(site, progress)
    listed_names = from_file_list.read_names(site)
    from_listings.sort_out_pages(site, listed_names)
    from_pages.read_pages(site, listed_names, progress)
    from_file_list.apply_names(site, listed_names)
    from_pages.read_xml(site, progress)
    from_listings.read_listings(site, listed_names, progress)
    graph_files.list_graph_files(site, progress)
    if not (listed_names or inputs.listings):
        from_graphs.probe_for_pageless(site)
    may_be_partial = not listed_names and site.read[InputKind.PAGE] > 0
    if may_be_partial and mirrors.draws_unsaved_includers(site):
        site.partly_saved = True
    bare_maps = from_graphs.read_graphs(site, progress)
    if not inputs.browsed:
        from_pages.name_from_neighbours(site)
    spellings.resolve_unlinked(site)
    from_graphs.recover_edges(site, bare_maps, progress)
    if may_be_partial and mirrors.lacks_includers(site):
        site.partly_saved = True
    imports.resolve_modules(site, progress)
    imports.resolve_java(site)
    self_includes.unbind_wrappers(site)
    if inputs.other_graphs:
        site.read[InputKind.OTHER_GRAPH] = inputs.other_graphs
    return _to_record(site)


def _has_every_file(site: SiteBuilder) -> bool:
    if not site.inputs.browsed or site.partly_saved:
        return False
    warned_of = {note.path for note in site.notes if note.level == "warning"}
    unread_pages = (path for stem, path in site.inputs.pages.items() if stem not in site.files)
    if warned_of and any(site.full_path(path) in warned_of for path in unread_pages):
        return False
    if any(file.documented for file in site.files.values()):
        return True
    # By default only headers have listings, so listings alone may lack every source file.
    return any(
        file.listed and file.key in site.inputs.listings and is_source(file.name)
        for file in site.files.values()
    )


def _to_drawing_record(graph: GraphFile) -> DrawingRecord:
    ref = DrawingRef(
        folder=0,
        root=NO_NODE,
        file=graph.file,
        position=graph.position,
        embedded_as=graph.embedded_as,
        twin=graph.twin,
        title=base_name(graph.title) or clean(base_name(graph.file)),
        direction=int(graph.direction),
        boxes=graph.boxes,
        stale=graph.stale,
        direction_guessed=graph.direction_guessed,
        renamed="__incl." not in graph.file,
    )
    return DrawingRecord(graph.root, ref)


def _to_record(site: SiteBuilder) -> FolderRecord:
    inputs = site.inputs
    for stem, listing in inputs.listings.items():
        site.file(stem).listing = listing
    for stem, file in site.files.items():
        file.href = clean(inputs.pages.get(stem) or file.href or file.listing)
    graphs = sorted(site.graph_files, key=lambda graph: graph.stale)
    folder = Folder(
        source=SOURCE_NAME, path=inputs.path, label="", browsed=inputs.browsed, version=site.version
    )
    return FolderRecord(
        folder=folder,
        nodes=site.files,
        drawings=[_to_drawing_record(graph) for graph in graphs if graph.can_be_shown],
        read={kind.value: count for kind, count in site.read.items()},
        notes=site.notes,
        has_lists=site.has_lists,
        whole=_has_every_file(site),
    )
