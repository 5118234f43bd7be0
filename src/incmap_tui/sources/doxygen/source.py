"""Doxygen behind the `Source` interface.

Each reader is imported when it is used, as they bring lxml with them.
"""

import os
from contextlib import suppress

from incmap_tui.c_text.lines import SourceLine
from incmap_tui.model.drawing import Drawing
from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Direction
from incmap_tui.model.project import Folder, Project
from incmap_tui.sources.doxygen.discovery import find_map_beside, may_hold_docs
from incmap_tui.sources.interface import Loading, Source
from incmap_tui.sources.source_folders import has_sources


class DoxygenSource(Source):
    def load(self, loading: Loading) -> None:
        given = loading.left
        if not given or loading.is_scan:
            return
        # Folders with source files and no docs are left for the scan.
        paths = [entry.path for entry in given]
        are_folders = all(map(os.path.isdir, paths))
        if are_folders and not any(map(may_hold_docs, paths)) and any(map(has_sources, paths)):
            return
        from incmap_tui.sources.doxygen.load import load_docs

        loading.project = load_docs(loading)
        if are_folders and loading.project.is_empty and any(map(has_sources, paths)):
            loading.left, loading.records, loading.project = given, [], None

    def describe(self, project: Project, folder: Folder) -> str:
        return f"Doxygen {folder.version}" if folder.version else ""

    def with_checkout(self, loading: Loading, project: Project, folder: str) -> Project:
        from incmap_tui.sources.doxygen.load import with_checkout

        return with_checkout(loading, project, folder)

    def open_drawing(self, project: Project, index: int) -> Drawing | None:
        from incmap_tui.sources.doxygen.drawings import open_drawing

        return open_drawing(project, index)

    def drawn_nodes(self, project: Project, index: int) -> set[int]:
        from incmap_tui.sources.doxygen.drawings import drawn_nodes

        return drawn_nodes(project, index)

    def find_unloaded_drawing(
        self, project: Project, node: int, direction: Direction
    ) -> str | None:
        folder, stem = project.folder_of(node), project.graph.source_ids[node]
        if folder.browsed or not stem or project.own_drawing(node, direction) is not None:
            return None
        return find_map_beside(folder.path, stem, direction)

    def read_listing(self, project: Project, node: int) -> list[SourceLine]:
        from incmap_tui.sources.doxygen.parsers.listings import listing_lines
        from incmap_tui.sources.doxygen.parsers.markup import read_markup

        if listing := project.listings[node]:
            with suppress(InputError):
                path = os.path.join(project.folder_of(node).path, listing)
                return listing_lines(read_markup(path))
        return []
