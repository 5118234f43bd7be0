"""Doxygen behind the `Source` interface.

The explorer imports this before its first paint, so each reader is imported when it is used.
"""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from incmap_tui.model.drawing import Drawing
from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Direction
from incmap_tui.model.project import Project
from incmap_tui.sources.doxygen.discovery import find_map_beside

if TYPE_CHECKING:
    from incmap_tui.sources.directives import SourceLine


class DoxygenSource:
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
